"""From what a person names (outlets, addresses, lists) to the addresses where a crawl starts."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from corpus.errors import UserError
from corpus.language import _
from crawler.outlets.addresses import origin_of, typed_url
from crawler.outlets.catalogue import Outlet, credited_outlet, outlet_named

MAX_TARGETS = 200_000

_ADDRESS = re.compile(r"https?://[^\s\"<>]+", re.IGNORECASE)
_NEXT_COLUMN = re.compile(r"[,;](?=$|[^\w/]|\d{1,4}[-/.]\d|[^/=&.]*$|https?:).*")


def starting_points(
    targets: Iterable[str], outlets: dict[str, Outlet], *, archive: bool = False
) -> list[str]:
    """Return the addresses where a crawl of these targets starts.

    No target means every outlet. `archive` adds the sitemaps that robots.txt names.
    """
    starts: list[str] = []
    for target in list(targets) or outlets:
        url = typed_url(target)
        if url and url != f"{origin_of(url)}/":
            starts.append(url)
        else:
            outlet = outlet_for(target, outlets)
            starts += addresses_of(outlet, archive=archive or outlet.host not in outlets)
    return list(dict.fromkeys(starts))


def outlet_for(target: str, outlets: dict[str, Outlet]) -> Outlet:
    """Return the known outlet with this name or address, or a bare entry for an unknown site."""
    if url := typed_url(target):
        return outlets.get(credited_outlet(url, outlets)) or Outlet(site=url)
    if named := outlet_named(target, outlets):
        return named
    raise UserError(
        _(
            "“{text}” is neither a known outlet nor a web address. Name an outlet such as "
            "vnexpress.net (`sanh outlets` lists them), or give an address with https://",
            text=target[:100],
        )
    )


def named_hosts(targets: Iterable[str], outlets: dict[str, Outlet]) -> set[str]:
    """Return the hosts that an operator vouches for by typing these targets."""
    # The last starting point of an outlet is its robots.txt, which is on its own host.
    urls = [starting_points([target], outlets, archive=True)[-1] for target in targets]
    return {host for url in urls if (host := urlsplit(url).hostname)}


def addresses_in(content: bytes) -> list[str]:
    """Read a list of addresses, typed one a line or saved from a spreadsheet."""
    found: list[str] = []
    for line in content.decode("utf-8-sig", errors="replace").splitlines():
        if line.lstrip().startswith("#"):
            continue
        whole = [_NEXT_COLUMN.sub("", url) for url in _ADDRESS.findall(line)]
        found += whole or [cell for cell in re.split(r"[\s,;\"]+", line) if _is_bare_address(cell)]
    if not found:
        raise UserError(_("The list holds no web address. Write one a line, and save it as UTF-8."))
    if len(found) > MAX_TARGETS:
        raise UserError(_("A list may hold {count:,} addresses. Split it.", count=MAX_TARGETS))
    return found


def addresses_of(outlet: Outlet, *, archive: bool = False) -> list[str]:
    """Return the outlet's feeds, sitemaps and sections."""
    # The home page keeps an outlet working after its feed has moved.
    sections = outlet.sections or [outlet.moved_to or outlet.site]
    paths = [*outlet.feeds, *outlet.sitemaps, *sections]
    return outlet.addresses(paths + ["/robots.txt"] * archive)


def _is_bare_address(text: str) -> bool:
    return bool(re.match(r"(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/|$)", text) and typed_url(text))
