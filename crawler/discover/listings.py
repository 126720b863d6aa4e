"""Feeds (RSS and Atom), sitemaps, their indexes, and plain lists of addresses."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

import feedparser
from lxml import etree
from protego import Protego

from crawler.outlets.addresses import clean_url
from vietnamese.timestamps import parse_date

# The most that the sitemap protocol allows.
MAX_SITEMAP_BYTES = 52_428_800

_WIDE_ENCODING = re.compile(rb"(<\?xml[^>]*=\s*.)(?:utf-?(?:16|32)|unicode)[\w-]*", re.IGNORECASE)
# Some systems escape an emoji as two UTF-16 halves, on which feedparser raises an error.
_ESCAPED_SURROGATE = re.compile(rb"&#(?:xd[89a-f]\w\w|5[5-7]\d{3});", re.IGNORECASE)
_ROOT = re.compile(rb"<(?:\w+:)?(rss|feed|rdf|urlset|sitemapindex|html|body)[\s>]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Link:
    """An address in a listing. `is_source` marks another feed or sitemap."""

    url: str
    published: float | None = None
    # A sitemap's `lastmod`. The page was published no later.
    changed: float | None = None
    is_source: bool = False
    # Set where the address does not show whose page it is.
    outlet: str | None = None


def readable_xml(content: bytes) -> bytes:
    """Return XML that a parser can read. Some outlets declare UTF-16 and send UTF-8."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    return _WIDE_ENCODING.sub(rb"\1utf-8", content[:200], count=1) + content[200:]


def kind_of(content: bytes) -> str:
    """Tell a feed, sitemap, list or page by its content, since content types are often wrong."""
    root = _ROOT.search(content, 0, 4096)
    name = root[1].lower() if root else b""
    if name in (b"rss", b"feed", b"rdf"):
        return "feed"
    if name in (b"urlset", b"sitemapindex"):
        return "sitemap"
    return "list" if re.match(rb"(?:\xef\xbb\xbf)?\s*https?://", content) else "page"


def read_feed(content: bytes, url: str) -> Iterator[Link]:
    # A stream, because feedparser would open a bare string as a file or an address.
    stream = BytesIO(_ESCAPED_SURROGATE.sub(b"", content))
    feed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    for entry in feed.entries:
        address = entry.get("link")
        if address and (link := clean_url(address, base=url)):
            yield Link(link, parse_date(entry.get("published") or entry.get("updated") or ""))


def read_sitemap(content: bytes, url: str) -> Iterator[Link]:
    entries = etree.iterparse(
        BytesIO(content[content.find(b"<") :]),
        tag=("{*}url", "{*}sitemap"),
        recover=True,
        resolve_entities=False,
    )
    for _event, entry in entries:
        address = entry.findtext("{*}loc")
        if address and (link := clean_url(address, base=url)):
            yield Link(
                link,
                published=parse_date(entry.findtext(".//{*}publication_date") or ""),
                changed=parse_date(entry.findtext("{*}lastmod") or ""),
                is_source=entry.tag.endswith("sitemap"),
            )
        entry.clear()


def read_list(content: bytes, url: str) -> Iterator[Link]:
    lines = content.decode("utf-8-sig", errors="replace").splitlines()
    return (Link(link) for link in map(clean_url, lines) if link)


def read_robots(content: bytes, url: str) -> Iterator[Link]:
    named = Protego.parse(content.decode("utf-8-sig", errors="replace")).sitemaps
    links = (clean_url(sitemap, base=url) for sitemap in named)
    return (Link(link, is_source=True) for link in links if link)


READERS = {"feed": read_feed, "sitemap": read_sitemap, "list": read_list}
