"""Whose page it is after a redirect. An outlet that has moved keeps its own name."""

from urllib.parse import urlsplit

from crawler.outlets.addresses import origin_of, outlet_of, url_key
from crawler.outlets.catalogue import Outlet, credited_outlet


def publisher(outlet: str, asked: str, reached: str, outlets: dict[str, Outlet]) -> str:
    """Return the outlet to credit, given the one that was `asked` and the address `reached`.

    A link shortener is no outlet. It is not a known one, and it does not keep the page's name.
    """
    credited = credited_outlet(reached, outlets)
    if credited != outlet_of(reached):
        return credited
    page_name = (url_key(asked) or "").partition("/")[2].rpartition("/")[2]
    return outlet if outlet in outlets or page_name in (url_key(reached) or "") else credited


def new_home(outlet: str, asked: str, reached: str, outlets: dict[str, Outlet]) -> str | None:
    """Return the part of another site that an outlet's feed or section has moved to, if any."""
    if outlet == outlet_of(reached) or publisher(outlet, asked, reached, outlets) != outlet:
        return None
    old, new = urlsplit(asked).path.rstrip("/"), urlsplit(reached).path.rstrip("/")
    is_shared = outlet_of(reached) in outlets
    if new.endswith(old):
        folder = new.removesuffix(old)
    else:
        folder = "/".join(new.split("/")[:-1][:2]) if is_shared else ""
    # The whole of a known outlet's site is that outlet's own.
    return None if is_shared and not folder else f"{origin_of(reached)}{folder}/"
