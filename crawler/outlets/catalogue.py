"""Outlets as data: those that ship in outlets.toml, and a workspace's own."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from corpus.language import _
from crawler.outlets.addresses import clean_url, is_under, outlet_of, typed_url, url_key
from vietnamese.spelling import without_diacritics


class Selectors(NamedTuple):
    """CSS selectors. Where one is empty or finds nothing, the page's own shape decides."""

    body: str = ""
    lead: str = ""
    drop: str = ""


class Outlet(BaseModel):
    """A news site. Its feeds, sitemaps and sections are paths on `site`, or whole addresses."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    site: str
    name: str = Field(default="", max_length=100)
    feeds: list[str] = []
    sitemaps: list[str] = []
    sections: list[str] = []
    body: str = Field(default="", max_length=500)
    lead: str = Field(default="", max_length=500)
    drop: str = Field(default="", max_length=500)
    # Where its articles are now, if it has moved to a part of another site.
    moved_to: str = ""
    # The host of a shipped outlet whose address this entry changes.
    replaces: str = ""

    @property
    def host(self) -> str:
        return outlet_of(self.site)

    @property
    def selectors(self) -> Selectors:
        return Selectors(self.body, self.lead, self.drop)

    def addresses(self, paths: Iterable[str]) -> list[str]:
        urls = (
            clean_url(path, base=self.site) if path.startswith("/") else typed_url(path)
            for path in paths
        )
        return [url for url in urls if url]

    @field_validator("site", "moved_to")
    @classmethod
    def _is_a_site(cls, site: str, field: ValidationInfo) -> str:
        if not site and field.field_name == "moved_to":
            return site
        if url := typed_url(site):
            return url
        raise _invalid(_("“{text}” is no web address. Write it as https://example.vn", text=site))

    @field_validator("feeds", "sitemaps", "sections")
    @classmethod
    def _are_addresses(cls, paths: list[str]) -> list[str]:
        for path in paths:
            if not path.startswith("/") and not typed_url(path):
                raise _invalid(
                    _("“{text}” is neither a web address nor a path that starts with /", text=path)
                )
        return paths

    @field_validator("body", "lead", "drop")
    @classmethod
    def _is_css(cls, selector: str) -> str:
        import soupsieve

        try:
            soupsieve.compile(selector or "*")
        except (soupsieve.SelectorSyntaxError, NotImplementedError):
            raise _invalid(
                _("“{text}” is no CSS selector. Write it as div.content", text=selector)
            ) from None
        return selector


def _invalid(message: str) -> PydanticCustomError:
    return PydanticCustomError("outlet", "{message}", {"message": message})


@cache
def shipped_outlets() -> tuple[Outlet, ...]:
    text = Path(__file__).with_name("outlets.toml").read_text(encoding="utf-8")
    return tuple(Outlet(**entry) for entry in tomllib.loads(text)["outlets"])


def outlets_by_host(own: Sequence[Outlet] = ()) -> dict[str, Outlet]:
    """Return the outlets. A workspace's own entry replaces the shipped one for the same host."""
    replaced = {outlet.replaces for outlet in own}
    shipped = (outlet for outlet in shipped_outlets() if outlet.host not in replaced)
    return {outlet.host: outlet for outlet in (*shipped, *own)}


def outlet_named(name: str, outlets: dict[str, Outlet]) -> Outlet | None:
    """Find an outlet by its name or its host's first part, such as "Tuổi Trẻ" or "tuoitre"."""
    by_name = {_plain(outlet.name): outlet for outlet in outlets.values() if outlet.name}
    by_name |= {_plain(host.partition(".")[0]): outlet for host, outlet in outlets.items()}
    return by_name.get(_plain(name))


def _plain(name: str) -> str:
    return re.sub(r"\W", "", without_diacritics(name))


def credited_outlet(url: str, outlets: dict[str, Outlet]) -> str:
    """Return the host under which a page is credited: its own, or that of a moved outlet."""
    moved = (host for host, one in outlets.items() if one.moved_to and is_under(url, one.moved_to))
    return next(moved, outlet_of(url))


def addresses_since_moving(url: str, outlets: dict[str, Outlet]) -> list[str]:
    """Return a page's address before and after its outlet moved, given either."""
    outlet = outlets.get(credited_outlet(url, outlets))
    if outlet is None or not outlet.moved_to:
        return [url]
    home = outlet.moved_to if is_under(url, outlet.moved_to) else outlet.site
    page = (url_key(url) or "").removeprefix(url_key(home) or "")
    return [outlet.site.rstrip("/") + page, outlet.moved_to.rstrip("/") + page]


def selectors_for(url: str | None, outlets: dict[str, Outlet]) -> Selectors:
    """Return the selectors of the page's outlet, or of the nearest domain above it."""
    host = credited_outlet(url or "", outlets)
    while host and host not in outlets:
        host = host.partition(".")[2]
    return outlets[host].selectors if host else Selectors()
