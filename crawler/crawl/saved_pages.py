"""Pages that are on disk already: saved from a browser, or in a WARC archive."""

import email
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from corpus.compute.isolation import attempt
from corpus.errors import UserError
from corpus.language import _
from corpus.records import Progress
from corpus.workspace import Workspace
from crawler import reasons
from crawler.articles.article import Article
from crawler.articles.records import ARTICLE_SUFFIXES
from crawler.articles.store import Imported, import_articles
from crawler.crawl.filters import Filters
from crawler.extract.page import MAX_PAGE_BYTES, charset_in, extract_article, map_pages
from crawler.outlets.catalogue import Outlet
from crawler.outlets.settings import known_outlets

PAGE_SUFFIXES = (".html", ".htm", ".mhtml", ".mht")
WARC_SUFFIXES = (".warc", ".warc.gz")


@dataclass(frozen=True, slots=True)
class SavedPage:
    """A page's bytes. Without a `url`, its own canonical address is used."""

    content: bytes
    url: str | None = None
    charset: str | None = None
    file: str | None = None

    def article(self, outlets: dict[str, Outlet]) -> Article | str:
        read = partial(
            extract_article, self.content, url=self.url, outlets=outlets, charset=self.charset
        )
        return attempt(read, self.content, self.url or self.file) or reasons.UNREADABLE


def import_pages(
    workspace: Workspace, files: list[Path], filters: Filters, progress: Progress
) -> Imported:
    """Store the articles of all the files, or none."""
    pages = (page for file in files for page in _pages_in(file))
    extract = partial(_extract, outlets=known_outlets(workspace), filters=filters)
    articles = map_pages(extract, pages, size=lambda p: 0 if isinstance(p, str) else len(p.content))
    source = files[0].name if len(files) == 1 else files[0].parent.name
    return import_articles(workspace, articles, source=source, progress=progress)


def page_files(paths: Iterable[Path]) -> list[Path]:
    """Return the files themselves, and the pages and archives in the folders."""
    files = []
    for path in paths:
        if path.suffix.lower() in ARTICLE_SUFFIXES and path.is_file():
            raise UserError(_("{path} is no saved page. Use `sanh import articles`.", path=path))
        found = [path] if path.is_file() else sorted(filter(_is_page_file, path.rglob("*")))
        if not found:
            raise UserError(
                _("{path} holds no .html, .mhtml or .warc file. Check the path.", path=path)
            )
        files += found
    return files


def read_page(path: Path) -> SavedPage:
    with path.open("rb") as file:
        if path.suffix.lower() not in (".mhtml", ".mht"):
            return SavedPage(file.read(MAX_PAGE_BYTES + 1), file=path.name)
        # The page comes first, and its pictures after it.
        archive = email.message_from_bytes(file.read(4 * MAX_PAGE_BYTES))
    for part in archive.walk():
        content = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(content, bytes):
            return SavedPage(
                content, str(part.get("Content-Location", "")), part.get_content_charset()
            )
    return SavedPage(b"")


def _is_page_file(path: Path) -> bool:
    # Browsers put a page's frames and pictures in a folder beside it.
    is_accessory = path.parent.name.endswith("_files")
    return path.name.lower().endswith(PAGE_SUFFIXES + WARC_SUFFIXES) and not is_accessory


def _pages_in(path: Path) -> Iterator[SavedPage | str]:
    if not path.name.lower().endswith((*WARC_SUFFIXES, ".gz")):
        yield read_page(path)
        return
    with path.open("rb") as file:
        try:
            yield from (_page_of(r) for r in ArchiveIterator(file) if r.rec_type == "response")
        # warcio raises the second where a record's header ends before its address.
        except (ArchiveLoadFailed, AttributeError):
            raise UserError(
                _(
                    "{name} is damaged, or is no WARC file. Download it again; if you compressed "
                    "it yourself, unpack it first. Nothing was stored.",
                    name=path.name,
                )
            ) from None


def _page_of(record: ArcWarcRecord) -> SavedPage | str:
    headers = record.http_headers
    content_type = headers.get_header("Content-Type", "text/html") if headers else ""
    if "html" not in content_type.lower():
        return reasons.NOT_HTML
    if headers.get_statuscode() != "200":
        return reasons.NOT_FOUND if headers.get_statuscode() == "404" else reasons.REFUSED
    content = record.content_stream().read(MAX_PAGE_BYTES + 1)
    is_cut_off = record.raw_stream.limit > 0 and not record.raw_stream.read(1)
    if is_cut_off or record.rec_headers.get_header("WARC-Truncated"):
        return reasons.DAMAGED
    url = record.rec_headers.get_header("WARC-Target-URI")
    return SavedPage(content, url, charset_in(content_type))


def _extract(
    page: SavedPage | str, *, outlets: dict[str, Outlet], filters: Filters
) -> Article | str:
    found = page if isinstance(page, str) else page.article(outlets)
    return found if isinstance(found, str) else filters.rejection(found) or found
