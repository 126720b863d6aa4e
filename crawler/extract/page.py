"""Extracting the article from a page, or the reason why it has none."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from email.message import Message
from functools import partial
from itertools import chain
from typing import TypeVar
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, UnusualUsageWarning

from corpus.compute.parallel import chunked_by_weight, map_chunks
from crawler import reasons
from crawler.articles.article import Article
from crawler.articles.store import MAX_ARTICLE_CHARACTERS
from crawler.discover.sections import article_links, looks_like_article
from crawler.extract.layout import TooDeep
from crawler.extract.metadata import Metadata, read_metadata
from crawler.extract.story import Story, find_story
from crawler.fetch.challenges import is_challenge
from crawler.outlets.addresses import clean_url, outlet_of
from crawler.outlets.catalogue import Outlet, credited_outlet, selectors_for
from crawler.text.paragraphs import clean_paragraphs
from vietnamese.spelling import fold
from vietnamese.timestamps import local_time, parse_date, start_of_day

MAX_PAGE_BYTES = 10_000_000
# A crowded home page has some 10,000 tags, and each costs memory.
MAX_TAGS = 200_000
# Up to these lengths a body may be a stray notice, or the blurb under a video.
MIN_LENGTH = 80
SHORT_BODY = 400
# A chunk takes a second or two to extract. Each page costs a fixed amount beside its size.
_BYTES_PER_CHUNK = 5_000_000
_OVERHEAD_BYTES = 10_000

Page = TypeVar("Page")
Result = TypeVar("Result")

_MISSING = re.compile(
    r"\b404\b|not found|(?:không|ko) (?:tìm thấy|tồn tại|còn tồn tại)|đã bị (?:xóa|gỡ)"
)
_MISSING_PAGE = re.compile(
    rf"^(?:lỗi |error )?404\b(?! [^\W\d]+ [^\W\d]+ [^\W\d]+)|page not found"
    rf"|(?:trang|bài viết|nội dung|đường dẫn|liên kết)\b.{{0,40}}(?:{_MISSING.pattern})"
    r"|không tìm thấy (?:trang|bài viết|nội dung|đường dẫn)"
)
_VIDEO_ADDRESS = re.compile(r"(?:^|/)(?:videos?|clips?|podcasts?|tv|truyen-hinh|media)[/.-]")
_VIETNAMESE_LETTER = re.compile("[đĐơƠưƯ\u1ea0-\u1ef9]")
_SITE_NAME = re.compile(r"\s+\|.*|\s+[-–]\s+(?:Báo |Tạp chí |VnExpress|\S+\.\w+$|.*Online$).*")


def map_pages(
    read: Callable[[Page], Result], pages: Iterable[Page], *, size: Callable[[Page], int]
) -> Iterator[Result]:
    """Yield `read(page)` for each page, in other processes if there are many. See `map_chunks`."""
    chunks = chunked_by_weight(pages, lambda page: size(page) + _OVERHEAD_BYTES, _BYTES_PER_CHUNK)
    return chain.from_iterable(map_chunks(partial(_read_each, read), chunks))


def _read_each(read: Callable[[Page], Result], pages: list[Page]) -> list[Result]:
    return [read(page) for page in pages]


def is_too_large(content: bytes) -> bool:
    return len(content) > MAX_PAGE_BYTES or content.count(b"<") > MAX_TAGS


def charset_in(content_type: str) -> str | None:
    header = Message()
    header["Content-Type"] = content_type
    return header.get_content_charset()


def parse_html(content: bytes, *, charset: str | None = None) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        # A page whose tags can be read as ASCII is not UTF-16, whatever it declares.
        wrong = ["utf-16"] if b"\0" not in content[:100] else []
        return BeautifulSoup(content, "lxml", from_encoding=charset, exclude_encodings=wrong)


def extract_article(
    content: bytes, *, url: str | None, outlets: dict[str, Outlet], charset: str | None = None
) -> Article | str:
    """Return the page's article, or the reason why it has none."""
    if is_too_large(content):
        return reasons.TOO_LARGE
    if is_challenge(content):
        return reasons.BLOCKED
    return article_in(parse_html(content, charset=charset), url=url, outlets=outlets)


def article_in(
    soup: BeautifulSoup, *, url: str | None, outlets: dict[str, Outlet]
) -> Article | str:
    metadata = read_metadata(soup)
    url = _own_address(url, metadata.address)
    try:
        story = find_story(soup, metadata, selectors_for(url, outlets))
    except TooDeep:
        return reasons.TOO_DEEP
    if sum(map(len, story.lead + story.body)) > MAX_ARTICLE_CHARACTERS:
        return reasons.TOO_LARGE
    paragraphs = clean_paragraphs(story.lead + story.body)
    if reason := _rejection(soup, url or "", metadata, story, paragraphs):
        return reason
    if not _is_vietnamese(" ".join(paragraphs)):
        return reasons.NOT_VIETNAMESE
    return Article(
        tuple(paragraphs),
        url=url,
        title=_SITE_NAME.sub("", story.title) if story.title == metadata.title else story.title,
        published=_published(metadata.published, story.dateline),
        outlet=credited_outlet(url, outlets) if url else None,
    )


def _own_address(fetched: str | None, declared: str) -> str | None:
    """Prefer the canonical address if it is believable. Some sites name their home page in all."""
    address = clean_url(fetched or "")
    canonical = clean_url(declared, base=address or "") if declared else None
    if address is None or canonical is None:
        return address or canonical
    believable = outlet_of(canonical) == outlet_of(address) and looks_like_article(canonical)
    return canonical if believable else address


def _is_vietnamese(text: str) -> bool:
    """Judge by the letters that no other language has, normally one character in eight."""
    return len(_VIETNAMESE_LETTER.findall(text)) >= 0.04 * len(text)


def _published(stated: float | None, dateline: list[str]) -> float | None:
    """Choose between the time that the metadata states and the one printed on the page."""
    first_published = sorted(dateline, key=lambda line: fold(line).startswith("cập nhật"))
    printed = next(filter(None, map(parse_date, first_published)), None)
    if stated is None or printed is None:
        return stated or printed
    # Some outlets' metadata has the right clock time under the wrong zone.
    hours_apart, minutes = divmod(abs(stated // 60 - printed // 60), 60)
    shows_time = printed != start_of_day(local_time(printed).date())
    return printed if shows_time and minutes == 0 and hours_apart in (1, 7) else stated


def _rejection(
    soup: BeautifulSoup, url: str, metadata: Metadata, story: Story, paragraphs: list[str]
) -> str | None:
    length = sum(map(len, paragraphs))
    body_length = sum(map(len, paragraphs[1:]))
    is_short = body_length < SHORT_BODY
    titles = fold(story.title), fold(metadata.title)
    if not metadata.declares_article:
        notices = [*titles, *map(fold, paragraphs)] if is_short else []
        if any(map(_MISSING_PAGE.search, notices + [title for title in titles if len(title) < 30])):
            return reasons.NOT_FOUND
        if length < MIN_LENGTH or not looks_like_article(url):
            # A section has an introduction at most, which is little beside its many links.
            links = len(article_links(soup, url))
            if links >= 3 and length < max(MIN_LENGTH, min(40 * links, 1500)):
                return reasons.SECTION_PAGE
    parts = urlsplit(url)
    if is_short and _VIDEO_ADDRESS.search(parts.netloc + parts.path):
        return reasons.VIDEO_ONLY
    if body_length < MIN_LENGTH and (metadata.declares_video or soup.find("video")):
        return reasons.VIDEO_ONLY
    if length < MIN_LENGTH or not story.body:
        return reasons.NOT_FOUND if any(map(_MISSING.search, titles)) else reasons.NO_TEXT
    return None
