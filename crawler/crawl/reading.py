"""Reading a download as an article or as a list of links. It needs no workspace."""

import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from crawler import reasons
from crawler.articles.article import Article
from crawler.crawl.filters import Filters
from crawler.crawl.frontier import Address
from crawler.crawl.redirects import new_home, publisher
from crawler.discover.listings import READERS, Link, kind_of, read_robots, readable_xml
from crawler.discover.sections import advertised_feeds, article_links, looks_like_article
from crawler.extract.page import article_in, charset_in, is_too_large, parse_html
from crawler.fetch.transport import Response
from crawler.outlets.addresses import is_under
from crawler.outlets.catalogue import Outlet

_ERROR_PATH = re.compile(
    r"/(?:404|not-?found|error)(?:\.\w+|/)?$|^/(?:index\.\w+)?$", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Listing:
    """The links in a source. An index is not `cacheable`: its sitemaps change while it does not."""

    links: list[Link]
    cacheable: bool = True


def read_response(
    address: Address, response: Response, outlets: dict[str, Outlet], filters: Filters
) -> Article | Listing | str:
    """Return the article, the links, or the reason why the response has neither."""
    outcome = _read(address, response, outlets)
    if isinstance(outcome, Article):
        article = replace(
            outcome,
            published=outcome.published or address.published_at,
            outlet=publisher(address.outlet, address.url, response.url, outlets),
        )
        return filters.rejection(article) or article
    home = new_home(address.outlet, address.url, response.url, outlets)
    if home and isinstance(outcome, Listing):
        links = [
            replace(link, outlet=address.outlet) if is_under(link.url, home) else link
            for link in outcome.links
        ]
        return replace(outcome, links=links)
    return outcome


def _read(
    address: Address, response: Response, outlets: dict[str, Outlet]
) -> Article | Listing | str:
    content, url = response.content, response.url
    if response.status == 304:
        return Listing([]) if address.is_source else reasons.REFUSED
    if url.endswith("/robots.txt"):
        return Listing(list(read_robots(content, url)), cacheable=False)
    kind = kind_of(xml := readable_xml(content))
    if kind != "sitemap" and is_too_large(content):
        return reasons.TOO_LARGE
    if kind in READERS:
        return _listing(list(READERS[kind](xml, url))) if address.is_source else reasons.NOT_HTML
    # A removed article, or feed, leads to the home page or an error page.
    if _is_error_address(url) and not _is_error_address(address.url):
        return reasons.LEADS_HOME if address.is_source and address.depth else reasons.NOT_FOUND
    soup = parse_html(content, charset=charset_in(response.headers.get("Content-Type", "")))
    article = article_in(soup, url=url, outlets=outlets)
    is_small_section = article == reasons.NO_TEXT and not looks_like_article(url)
    if address.depth == 0 and (article == reasons.SECTION_PAGE or is_small_section):
        links = [Link(link) for link in article_links(soup, url)]
        if urlsplit(address.url).path == "/":
            links += [Link(feed, is_source=True) for feed in advertised_feeds(soup, url)]
        if links:
            return _listing(links)
    return article


def _listing(links: list[Link]) -> Listing | str:
    if not links:
        return reasons.NO_LINKS
    return Listing(links, cacheable=not any(link.is_source for link in links))


def _is_error_address(url: str) -> bool:
    parts = urlsplit(url)
    names_a_page = re.search(r"(?:^|&)(?:p|\w*id)=", parts.query)
    return bool(_ERROR_PATH.search(parts.path)) and not names_a_page
