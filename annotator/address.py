"""Where the server listens, and the address in the links that people are sent."""

import errno
import ipaddress
import re
import socket
from urllib.parse import urlsplit

import psutil

from corpus.errors import UserError
from corpus.workspace import Workspace
from corpus.workspace.server_settings import ServerSettings

DEFAULT_PORT = 8501
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
COOKIE = "sanh_login"
EVERY_INTERFACE = ("0.0.0.0", "::")
_LAST_SERVED = "address.txt"
# Adapters of WSL, virtual machines, containers and VPNs, which other computers cannot reach.
_VIRTUAL_NAME = re.compile(
    r"vethernet|wsl|virtual|vmware|vpn|wireguard|tailscale|zerotier|hamachi|warp|bluetooth"
    r"|^(docker|br-|bridge\d{3}|virbr|veth|vbox|vmnet|u?tun|tap|wg|zt|ppp)",
    re.IGNORECASE,
)
# Windows calls many of them just "Ethernet 2", but their hardware address names their maker.
_VIRTUAL_MAKERS = ("00155d", "005056", "0a0027", "00ff", "00059a", "025041", "00090f")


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
    if host in EVERY_INTERFACE:
        host = next(iter(network_addresses()), None) or socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def remember_address(workspace: Workspace, address: str) -> None:
    """Store the address for `sanh user invite`, which runs in another process."""
    (workspace.home / _LAST_SERVED).write_text(address, encoding="utf-8")


def known_address(workspace: Workspace) -> str | None:
    """Return the address in the settings, else the one last served at, else None."""
    if configured := ServerSettings.load(workspace).url:
        return configured.rstrip("/")
    last = workspace.home / _LAST_SERVED
    return last.read_text(encoding="utf-8") if last.exists() else None


def public_address(workspace: Workspace) -> str:
    return known_address(workspace) or listening_address("127.0.0.1", DEFAULT_PORT)


def join_link(workspace: Workspace, token: str) -> str:
    return f"{public_address(workspace)}/join?token={token}"


def allowed_hosts(workspace: Workspace, host: str) -> list[str]:
    """Return the names to answer to. On a network it is any, until the settings give one."""
    configured = urlsplit(ServerSettings.load(workspace).url).hostname
    if configured:
        return [configured, host, *LOOPBACK_NAMES]
    return list(LOOPBACK_NAMES) if host in LOOPBACK_NAMES else []


def network_addresses() -> list[str]:
    """Return this computer's addresses, those of real network cards first."""
    states, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        hardware = "".join(one.address for one in entries if one.family == psutil.AF_LINK)
        maker = re.sub("[:-]", "", hardware).lower()
        virtual = bool(_VIRTUAL_NAME.search(name)) or not maker or maker.startswith(_VIRTUAL_MAKERS)
        for entry in entries if name in states and states[name].isup else ():
            if entry.family == socket.AF_INET:
                address = ipaddress.ip_address(entry.address)
                if not (address.is_loopback or address.is_link_local):
                    found.append((virtual, entry.address))
    return [address for _virtual, address in sorted(found, key=lambda one: one[0])]
