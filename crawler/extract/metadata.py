"""What a page says about itself in meta tags and JSON-LD."""

import html
import re
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag

from crawler.extract.layout import names_of
from vietnamese.spelling import display_text
from vietnamese.timestamps import parse_date

# Outlets' JSON-LD is often not valid JSON (raw line breaks, bare quotation marks), so it is
# searched instead of parsed.
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{1,60})"')
_LINKED_ARTICLE = re.compile(r'"@type"\s*:\s*\[?\s*"(?:\w*Article|BlogPosting)"')
_DATE_NAMES = (
    "article:published_time",
    "datepublished",
    "pubdate",
    "publishdate",
    "dc.date.issued",
    "dcterms.issued",
    "dcterms.created",
    "dc.date.created",
    "dc.date",
    "dcterms.date",
)
# A time under such a name is not when the story was published.
_OF_SOMETHING_ELSE = re.compile(r"modif|updat|comment|cmt|binh ?luan|relat|lien ?quan|sidebar")


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    description: str
    published: float | None
    address: str
    declares_article: bool
    declares_video: bool


def read_metadata(soup: BeautifulSoup) -> Metadata:
    meta: dict[str, str] = {}
    linked, title, times = "", "", []
    for tag in soup.find_all(("meta", "link", "script", "title", "time")):
        if tag.name == "meta":
            for key in ("property", "name", "itemprop"):
                if tag.get(key) and tag.get("content"):
                    meta.setdefault(str(tag[key]).lower(), str(tag["content"]))
        elif tag.name == "link" and "canonical" in tag.get_attribute_list("rel"):
            meta.setdefault("canonical", str(tag.get("href", "")))
        elif tag.name == "script" and tag.get("type") == "application/ld+json":
            linked += tag.get_text()
        elif tag.name == "title":
            title = title or tag.get_text()
        elif tag.name == "time" and tag.get("datetime") and _may_be_the_storys(tag):
            times.append(str(tag["datetime"]))
    stated = _LINKED_DATE.findall(linked)[:1] + [meta[n] for n in _DATE_NAMES if n in meta]
    # With several time tags, the first may belong to a teaser.
    dates = map(parse_date, map(html.unescape, stated + (times if len(times) == 1 else [])))
    return Metadata(
        title=_text(meta.get("og:title") or title),
        description=_text(meta.get("og:description") or meta.get("description", "")),
        published=next(filter(None, dates), None),
        address=meta.get("canonical") or meta.get("og:url", ""),
        declares_article=bool(_LINKED_ARTICLE.search(linked)),
        declares_video=meta.get("og:type", "").startswith("video") or '"VideoObject"' in linked,
    )


def _may_be_the_storys(time: Tag) -> bool:
    if "publish" in names_of(time):
        return True
    around = (tag for tag in (time, *time.parents) if tag.name not in ("body", "html"))
    return not any(
        tag.name in ("aside", "nav") or _OF_SOMETHING_ELSE.search(names_of(tag)) for tag in around
    )


def _text(value: str) -> str:
    return display_text(html.unescape(value))[:500]
