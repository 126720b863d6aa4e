"""One request to one server, within limits of time and size. No cookies, proxies or redirects."""

import socket
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from threading import Event, Timer
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from crawler import reasons
from crawler.fetch import guard

ROBOT_NAME = "SanhBot"
CONNECT_SECONDS = 10
_GZIP = b"\x1f\x8b"
_NEVER_TEXT = ("image/", "video/", "audio/", "font/", "application/pdf", "application/zip")


class FetchFailed(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Response:
    """A reply, with its `content` decompressed, and cut off at the limit if it is `too_large`."""

    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes
    too_large: bool


def user_agent(contact: str) -> str:
    about = "; ".join(filter(None, ["Vietnamese paraphrase corpus research", contact]))
    return f"{ROBOT_NAME}/{version('sanh')} ({about})"


def _gunzipped(content: bytes, limit: int) -> bytes:
    """Unpack gzip. Sitemaps come as .gz files, and some outlets compress without saying so."""
    if not content.startswith(_GZIP):
        return content
    return zlib.decompressobj(wbits=31).decompress(content, limit + 1)


class Transport(HTTPAdapter):
    """The connection to one server, which the caller uses for one request at a time."""

    def __init__(self, *, may_be_private: bool, seconds: float) -> None:
        super().__init__(pool_connections=1, pool_maxsize=1)
        self.may_be_private = may_be_private
        self.seconds = seconds
        self._watchdog_socket: socket.socket | None = None

    def get(self, url: str, headers: Mapping[str, str], *, limit: int) -> Response:
        # A socket's own timeout starts again with every byte, so a trickle would never end.
        late = Event()
        watchdog = Timer(self.seconds, self._hang_up, [late])
        watchdog.daemon = True
        watchdog.start()
        try:
            response = self._get(url, headers, limit)
        except guard.PrivateAddress:
            raise FetchFailed(reasons.PRIVATE_ADDRESS) from None
        except (OSError, ValueError, zlib.error, urllib3.exceptions.HTTPError) as error:
            raise FetchFailed(reasons.TIMED_OUT if late.is_set() else _reason(error)) from error
        finally:
            watchdog.cancel()
        if late.is_set():
            raise FetchFailed(reasons.TIMED_OUT)
        return response

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        """Make every connection go through the guard against private addresses."""
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        transport = self

        class Guarded(type(pool).ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                return transport._connect(self.host, self.port)

        pool.ConnectionCls = Guarded
        return pool

    def close(self) -> None:
        super().close()
        self._set_watchdog_socket(None)

    def _get(self, url: str, headers: Mapping[str, str], limit: int) -> Response:
        request = requests.Request("GET", url, headers=dict(headers)).prepare()
        with self.send(request, stream=True, timeout=self.seconds + 1) as reply:
            if reply.ok and reply.headers.get("Content-Type", "").startswith(_NEVER_TEXT):
                raise FetchFailed(reasons.NOT_HTML)
            received = bytearray()
            for part in reply.iter_content(65536):
                received += part
                if len(received) > limit:
                    break
        content = _gunzipped(bytes(received), limit)
        too_large = max(len(received), len(content)) > limit
        return Response(url, reply.status_code, reply.headers, content[:limit], too_large)

    def _connect(self, host: str, port: int) -> socket.socket:
        connection = guard.connect(
            host, port, timeout=CONNECT_SECONDS, may_be_private=self.may_be_private
        )
        # TLS takes the socket over, so the watchdog needs a handle of its own.
        self._set_watchdog_socket(connection.dup())
        return connection

    def _set_watchdog_socket(self, handle: socket.socket | None) -> None:
        if self._watchdog_socket is not None:
            self._watchdog_socket.close()
        self._watchdog_socket = handle

    def _hang_up(self, late: Event) -> None:
        late.set()
        if self._watchdog_socket is not None:
            with suppress(OSError):
                self._watchdog_socket.shutdown(socket.SHUT_RDWR)


def _reason(error: Exception) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return reasons.BAD_CERTIFICATE
    if isinstance(error, requests.Timeout):
        return reasons.TIMED_OUT
    if isinstance(error, requests.exceptions.ContentDecodingError | zlib.error):
        return reasons.DAMAGED
    return reasons.UNREACHABLE
