"""Where the server listens, and the address in the links that people are sent."""

import errno
import ipaddress
import socket
from urllib.parse import urlsplit

import psutil

from corpus.errors import UserError
from corpus.workspace import Workspace
from corpus.workspace.server_settings import ServerSettings

DEFAULT_PORT = 8501
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
COOKIE = "sanh_login"
_EVERY_INTERFACE = ("0.0.0.0", "::")
_LAST_SERVED = "address.txt"


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is in use, perhaps by another `sanh serve`. "
                f"Stop that program, or choose another port with --port {port + 1}."
            ) from error
        raise UserError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from error
    # asyncio sets this only on sockets of its own making. Without it a reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def listening_address(host: str, port: int) -> str:
    if host in _EVERY_INTERFACE:
        host = _name_on_the_network()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def remember_address(workspace: Workspace, address: str) -> None:
    """`sanh user invite` runs in another process, and has to know the port."""
    (workspace.home / _LAST_SERVED).write_text(address, encoding="utf-8")


def public_address(workspace: Workspace) -> str:
    if configured := ServerSettings.load(workspace).url:
        return configured.rstrip("/")
    last = workspace.home / _LAST_SERVED
    if last.exists():
        return last.read_text(encoding="utf-8")
    return listening_address("127.0.0.1", DEFAULT_PORT)


def join_link(workspace: Workspace, token: str) -> str:
    return f"{public_address(workspace)}/join?token={token}"


def allowed_hosts(workspace: Workspace, host: str) -> list[str]:
    """The names to answer to. On a network it is any name, until the settings give one."""
    configured = urlsplit(ServerSettings.load(workspace).url).hostname
    if configured:
        return [configured, host, *LOOPBACK_NAMES]
    return list(LOOPBACK_NAMES) if host in LOOPBACK_NAMES else []


def _name_on_the_network() -> str:
    for interface in psutil.net_if_addrs().values():
        for entry in interface:
            if entry.family == socket.AF_INET:
                address = ipaddress.ip_address(entry.address)
                if not (address.is_loopback or address.is_link_local):
                    return entry.address
    return socket.gethostname()
