"""Outlets as data: those that ship in outlets.toml, and a workspace's own."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic_core import PydanticCustomError

from corpus.language import _
from crawler.outlets.addresses import clean_url, outlet_of, typed_url


class Selectors(NamedTuple):
    """CSS selectors. Where one is empty or finds nothing, the page's own shape decides."""

    body: str = ""
    lead: str = ""
    drop: str = ""


class Outlet(BaseModel):
    """Feeds, sitemaps and sections are paths on `site`, or whole addresses."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    site: str
    name: str = Field(default="", max_length=100)
    feeds: list[str] = []
    sitemaps: list[str] = []
    sections: list[str] = []
    body: str = Field(default="", max_length=500)
    lead: str = Field(default="", max_length=500)
    drop: str = Field(default="", max_length=500)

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

    @field_validator("site")
    @classmethod
    def _is_a_site(cls, site: str) -> str:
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


def outlets_by_host(own: Iterable[Outlet] = ()) -> dict[str, Outlet]:
    """A workspace's own entry replaces the shipped one for the same host."""
    return {outlet.host: outlet for outlet in (*shipped_outlets(), *own)}


def selectors_for(url: str | None, outlets: dict[str, Outlet]) -> Selectors:
    """Those of the address's host, or of the nearest domain above it."""
    host = outlet_of(url or "")
    while host and host not in outlets:
        host = host.partition(".")[2]
    return outlets[host].selectors if host else Selectors()
