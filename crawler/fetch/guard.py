"""Keeps addresses from feeds, redirects and the web app away from the operator's own network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# IPv6 ranges whose last 32 bits are the IPv4 address that is really reached.
_CARRY_IPV4 = [ip_network(prefix) for prefix in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


class PrivateAddress(Exception):
    """The host is not public. This is no OSError, which the HTTP library would retry or wrap."""


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRY_IPV4):
            address = IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local:
            return False
        else:
            address = address.sixtofour or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def connect(host: str, port: int, *, timeout: float, may_be_private: bool) -> socket.socket:
    """Resolve once and connect to the very address that was checked."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    if not may_be_private and not all(is_public(str(entry[4][0])) for entry in found):
        raise PrivateAddress(host)
    failure = OSError(f"{host} has no address")
    for *_kind, address in found[:4]:
        try:
            return socket.create_connection((str(address[0]), port), timeout)
        except OSError as error:
            failure = error
    raise failure
