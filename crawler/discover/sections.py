"""The articles that a section or home page links to."""

import re
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from crawler.outlets.addresses import clean_url, is_within, outlet_of, url_key

_NOT_ARTICLE = re.compile(
    r"/(?:tags?|tu-khoa|chu-de|topics?|su-kien|dong-su-kien|event|tac-gia|author|tim-kiem|search"
    r"|rss|category|chuyen-muc|page|login|dang-nhap)/|[/-](?:tag|trang-)\d+(?:\.\w+)?$"
    r"|\.(?:jpe?g|png|gif|webp|svg|pdf|docx?|xlsx?|zip|rar|mp[34]|rss|xml|css|js)$",
    re.IGNORECASE,
)
# Every publishing system here numbers its articles, or at least puts the headline in the address.
_NUMBERED = re.compile(r"\d{5,}|/20\d\d/\d\d?/.*[a-z]|[?&](?:id|p|\w+_?id)=\d+", re.IGNORECASE)
_HEADLINE = re.compile(r"(?:[^\W_]+-){5}[^\W_]")
MIN_HEADLINE_WORDS = 5


def looks_like_article(url: str) -> bool:
    parts = urlsplit(url)
    if _NOT_ARTICLE.search(parts.path):
        return False
    return bool(_NUMBERED.search(f"{parts.path}?{parts.query}") or _HEADLINE.search(parts.path))


def article_links(soup: BeautifulSoup, url: str) -> list[str]:
    """Return the outlet's links that have an article's address or a headline's text."""
    site = outlet_of(url)
    base_tag = soup.find("base", href=True)
    base = (clean_url(str(base_tag["href"]), base=url) if base_tag else None) or url
    links = {url_key(url): url}
    for anchor in soup.find_all("a", href=True):
        link = clean_url(str(anchor["href"]), base=base)
        if link is None or not is_within(outlet_of(link), site):
            continue
        path = urlsplit(link).path
        headlined = len(anchor.get_text().split()) >= MIN_HEADLINE_WORDS and path != "/"
        headlined = headlined and not _NOT_ARTICLE.search(path)
        if looks_like_article(link) or (headlined and not anchor.find_parent(("nav", "footer"))):
            links.setdefault(url_key(link), link)
    return list(links.values())[1:]


def advertised_feeds(soup: BeautifulSoup, url: str) -> list[str]:
    tags = soup.find_all("link", href=True, type=re.compile(r"application/(?:rss|atom)\+xml"))
    links = (clean_url(str(tag["href"]), base=url) for tag in tags)
    return [link for link in links if link and "comments" not in link]
