"""From what a person names (outlets, addresses, lists) to the addresses where a crawl starts."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from corpus.errors import UserError
from corpus.language import _
from crawler.outlets.addresses import origin_of, outlet_of, typed_url
from crawler.outlets.catalogue import Outlet, outlet_named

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
        named = None if url else outlet_named(target, outlets)
        if named:
            starts += _of_outlet(named, archive)
        elif url is None:
            raise UserError(
                _(
                    "“{text}” is neither a known outlet nor a web address. Name an outlet such as "
                    "vnexpress.net (`sanh outlets` lists them), or give an address with https://",
                    text=target[:100],
                )
            )
        elif url != f"{origin_of(url)}/":
            starts.append(url)
        elif outlet_of(url) in outlets:
            starts += _of_outlet(outlets[outlet_of(url)], archive)
        else:
            starts += _of_outlet(Outlet(site=url), archive=True)
    return list(dict.fromkeys(starts))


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
        raise UserError(_("A list may hold {count} addresses. Split it.", count=MAX_TARGETS))
    return found


def _of_outlet(outlet: Outlet, archive: bool) -> list[str]:
    # The home page keeps an outlet working after its feed has moved.
    paths = [*outlet.feeds, *outlet.sitemaps, *(outlet.sections or [outlet.site])]
    return outlet.addresses(paths + ["/robots.txt"] * archive)


def _is_bare_address(text: str) -> bool:
    return bool(re.match(r"(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/|$)", text) and typed_url(text))
