"""Polite fetching: robots.txt, one request at a time to an outlet, pauses, retries, redirects."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from threading import Event, Lock
from urllib.parse import urlsplit

from protego import Protego

from crawler import reasons
from crawler.fetch.challenges import is_challenge
from crawler.fetch.transport import ROBOT_NAME, FetchFailed, Response, Transport, user_agent
from crawler.outlets.addresses import clean_url, origin_of, outlet_of
from crawler.outlets.settings import CrawlSettings
from vietnamese.timestamps import parse_date

MAX_REDIRECTS = 5
ATTEMPTS = 3
FIRST_BACKOFF_SECONDS = 1.0
# An outlet that asks for a longer wait is left for a later crawl.
MAX_WAIT_SECONDS = 120
# A longer Crawl-delay is waited out too, for this long in all. The rest waits for a later crawl.
PATIENCE_SECONDS = 1800
MAX_PAUSE_SECONDS = 7 * 86400
# RFC 9309: parse at least 500 KiB, and keep it for at most a day.
ROBOTS_BYTES = 512 * 1024
ROBOTS_SECONDS = 86400

_REDIRECTS = (301, 302, 303, 307, 308)


class Stopped(Exception):
    """The crawl ended while this request waited for its turn."""


class LongPause(FetchFailed):
    """The outlet asks for a longer pause than this crawl will wait."""


@dataclass
class _Pace:
    """When an outlet may next be asked. Its www, mobile, http and https servers share this."""

    delay: float
    turn: Lock = field(default_factory=Lock)
    last_answer: float = float("-inf")
    backoff: float = 0
    # The time spent on pauses longer than MAX_WAIT_SECONDS.
    waited: float = 0
    transports: set[Transport] = field(default_factory=set)

    def wait(self) -> float:
        return max(0, self.last_answer + max(self.delay, self.backoff) - time.monotonic())


class _Robots:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self.rules = Protego.parse(content.decode("utf-8-sig", errors="replace"))


@dataclass
class _Server:
    transport: Transport
    robots: _Robots | FetchFailed | None = None
    robots_read_at: float = 0
    reading_robots: Lock = field(default_factory=Lock)


class Fetcher:
    """Fetches pages for many threads. `trusted` hosts (or host:port) may have private addresses."""

    def __init__(
        self,
        settings: CrawlSettings,
        *,
        trusted: Collection[str],
        patience: float = PATIENCE_SECONDS,
    ) -> None:
        self._delay, self._timeout, self._patience = settings.delay, settings.timeout, patience
        self._trusted = {host.lower() for host in (*trusted, *settings.allowed_hosts)}
        self._headers = {
            "User-Agent": user_agent(settings.contact),
            "Accept": "text/html, application/xml, */*;q=0.5",
            "Accept-Encoding": "gzip, deflate",
            "Accept-Language": "vi",
        }
        self._paces: dict[str, _Pace] = {}
        self._servers: dict[str, _Server] = {}
        self._stopped = Event()

    def fetch(self, url: str, *, limit: int, headers: Mapping[str, str] | None = None) -> Response:
        """Return a response with status 200 or 304, or raise `FetchFailed` with the reason."""
        response = self._follow(url, limit, headers or {}, obey_robots=True)
        if reason := _refusal(response):
            raise FetchFailed(reason)
        return response

    def robots_file(self, url: str) -> Response:
        """Return the server's robots.txt as it was read, empty if there is none."""
        return Response(url, 200, {}, self._robots(url).content, too_large=False)

    def paused_until(self, url: str) -> float | None:
        """Return when the outlet may be asked again, if it wants a long pause."""
        wait = self._pace(url).wait()
        return time.time() + min(wait, MAX_PAUSE_SECONDS) if self._is_long(wait) else None

    def hang_up(self, outlet: str) -> None:
        """Close an outlet's connections, so that a crawl of thousands of hosts keeps few open."""
        if pace := self._paces.get(outlet):
            with pace.turn:
                for transport in list(pace.transports):
                    transport.close()

    def stop(self) -> None:
        self._stopped.set()
        for server in list(self._servers.values()):
            server.transport.close()

    def _follow(
        self, url: str, limit: int, headers: Mapping[str, str], *, obey_robots: bool
    ) -> Response:
        for _hop in range(MAX_REDIRECTS + 1):
            if obey_robots and not self._robots(url).rules.can_fetch(url, ROBOT_NAME):
                raise FetchFailed(reasons.DISALLOWED)
            response = self._ask(url, limit, headers)
            if response.status not in _REDIRECTS:
                return response
            # HTTP headers arrive as Latin-1, but outlets write UTF-8 in them.
            location = response.headers.get("Location", "").encode("latin-1")
            target = clean_url(location.decode(errors="replace"), base=url) if location else None
            if target is None:
                raise FetchFailed(reasons.BAD_REDIRECT)
            url = target
        raise FetchFailed(reasons.TOO_MANY_REDIRECTS)

    def _ask(self, url: str, limit: int, headers: Mapping[str, str]) -> Response:
        pace, transport = self._pace(url), self._server(url).transport
        with pace.turn:
            pace.transports.add(transport)
            for attempt in range(1, ATTEMPTS + 1):
                self._wait_for(pace)
                pace.backoff = max(pace.delay, FIRST_BACKOFF_SECONDS) * 2 ** (attempt - 1)
                pace.backoff = min(pace.backoff, MAX_WAIT_SECONDS)
                try:
                    response = transport.get(url, {**self._headers, **headers}, limit=limit)
                except FetchFailed as failure:
                    if failure.reason == reasons.UNREACHABLE and attempt < ATTEMPTS:
                        continue
                    pace.backoff = 0
                    raise
                finally:
                    pace.last_answer = time.monotonic()
                if _refusal(response) not in (reasons.RATE_LIMITED, reasons.SERVER_ERROR):
                    pace.backoff = 0
                    break
                pace.backoff = max(pace.backoff, _retry_after(response))
        return response

    def _wait_for(self, pace: _Pace) -> None:
        wait = pace.wait()
        if self._is_long(wait):
            pace.waited += wait
            if pace.waited > self._patience or pace.backoff > pace.delay:
                raise LongPause(reasons.RATE_LIMITED)
        if self._stopped.wait(wait):
            raise Stopped

    def _is_long(self, wait: float) -> bool:
        return wait > max(MAX_WAIT_SECONDS, self._delay)

    def _robots(self, url: str) -> _Robots:
        server = self._server(url)
        with server.reading_robots:
            if server.robots is None or time.time() - server.robots_read_at > ROBOTS_SECONDS:
                server.robots, server.robots_read_at = self._read_robots(url), time.time()
                if isinstance(server.robots, _Robots):
                    self._slow_down(self._pace(url), server.robots.rules.crawl_delay(ROBOT_NAME))
            robots = server.robots
        if isinstance(robots, FetchFailed):
            raise type(robots)(robots.reason)
        return robots

    def _slow_down(self, pace: _Pace, crawl_delay: float | None) -> None:
        if crawl_delay and crawl_delay > pace.delay:
            if self._is_long(crawl_delay):
                # A long delay starts after the first page, or a short crawl could fetch none.
                pace.last_answer -= crawl_delay - pace.delay
            pace.delay = crawl_delay

    def _read_robots(self, url: str) -> _Robots | FetchFailed:
        """Read robots.txt. A missing one allows everything, and an unreachable one nothing."""
        try:
            response = self._follow(
                f"{origin_of(url)}/robots.txt", ROBOTS_BYTES, {}, obey_robots=False
            )
        except FetchFailed as failure:
            missing = (reasons.TOO_MANY_REDIRECTS, reasons.BAD_REDIRECT, reasons.NOT_HTML)
            return _Robots(b"") if failure.reason in missing else failure
        if response.status >= 500 or response.status == 429:
            blocked = _refusal(response) == reasons.BLOCKED
            return FetchFailed(reasons.BLOCKED if blocked else reasons.NO_ROBOTS)
        return _Robots(response.content if response.status < 300 else b"")

    def _pace(self, url: str) -> _Pace:
        return self._paces.setdefault(outlet_of(url), _Pace(self._delay))

    def _server(self, url: str) -> _Server:
        origin, parts = origin_of(url), urlsplit(url)
        if origin not in self._servers:
            trusted = not self._trusted.isdisjoint({parts.hostname, parts.netloc})
            transport = Transport(may_be_private=trusted, seconds=self._timeout)
            self._servers.setdefault(origin, _Server(transport))
        return self._servers[origin]


def _refusal(response: Response) -> str | None:
    status = response.status
    if status in (404, 410):
        return reasons.NOT_FOUND
    if status in (401, 403) or response.headers.get("cf-mitigated") == "challenge":
        return reasons.BLOCKED
    if is_challenge(response.content):
        return reasons.BLOCKED
    if status == 429:
        return reasons.RATE_LIMITED
    if status >= 500 or status == 408:
        return reasons.SERVER_ERROR
    if status >= 300 and status != 304:
        return reasons.REFUSED
    return reasons.TOO_LARGE if response.too_large else None


def _retry_after(response: Response) -> float:
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    moment = parse_date(value)
    return moment - time.time() if moment else 0
