"""Collecting articles, and mining pairs from them."""

import time
from dataclasses import asdict, replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.language import N_, _
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from crawler.articles import store
from crawler.articles.article import article_sentences
from crawler.articles.columns import Field as ArticleField
from crawler.crawl.filters import Filters
from crawler.discover.targets import addresses_in, named_hosts
from crawler.outlets.addresses import typed_url
from crawler.outlets.settings import CrawlSettings, change_settings, known_outlets
from vietnamese.timestamps import iso_time

if TYPE_CHECKING:
    from crawler.articles.files import ArticleFile


class FilterParams(Params):
    since: date | None = None
    until: date | None = None
    keywords: list[str] = Field(default_factory=list, max_length=200)

    def filters(self) -> Filters:
        return Filters(self.since, self.until, tuple(self.keywords))


class CrawlParams(FilterParams):
    targets: list[str] = Field(default_factory=list, max_length=200_000)
    limit: int | None = Field(default=None, ge=1)
    archive: bool = False
    # Only the command gives these. Its user vouches for the targets, even for a private address.
    vouched: bool = Field(default=False, exclude=True)
    urls: Path | None = Field(default=None, exclude=True)
    delay: float | None = Field(default=None, exclude=True)


# What a repeated crawl keeps of the first, each under `repeat_…` in the settings.
_REPEATED = ("targets", "keywords", "limit", "since", "until", "archive")
_CRAWLS_LOOKED_AT = 50


def _crawl_due(workspace: Workspace) -> CrawlParams | None:
    """Return the repeated crawl, unless its targets were crawled within its interval."""
    settings = CrawlSettings.load(workspace)
    if not settings.repeat_minutes:
        return None
    since = time.time() - 60 * settings.repeat_minutes
    for job in list_jobs(workspace, kinds=["crawl"], limit=_CRAWLS_LOOKED_AT):
        crawled, wanted = set(job.params.get("targets", ())), set(settings.repeat_targets)
        covers = crawled >= wanted if wanted else not crawled
        if covers and (not job.finished or (job.ended_at or 0) > since):
            return None
    return CrawlParams(**{name: getattr(settings, f"repeat_{name}") for name in _REPEATED})


class RepeatParams(CrawlParams):
    minutes: int = Field(ge=0)


@operation(role="administrator", reveals_labels=False)
def repeat_crawl(call: Call, params: RepeatParams) -> None:
    """Have this crawl start again every so many minutes. With 0 minutes, stop repeating."""
    kept = {f"repeat_{name}": getattr(params, name) for name in _REPEATED}
    change_settings(call.workspace, repeat_minutes=params.minutes, **kept)


@operation(
    role="administrator",
    reveals_labels=False,
    job=AsJob(
        N_("Crawl"),
        api_fields={"targets", "limit", "since", "until", "keywords", "archive"},
        due=_crawl_due,
        then="mine",
    ),
)
def crawl(call: Call, params: CrawlParams) -> dict[str, Any]:
    """Collect articles from outlets, feeds, sitemaps, section pages or article pages."""
    from crawler.crawl.run import crawl as run_crawl

    filters, outlets = params.filters(), known_outlets(Workspace.at(call.home))
    trusted = named_hosts(params.targets, outlets) if params.vouched else ()
    targets = params.targets + (addresses_in(params.urls.read_bytes()) if params.urls else [])
    options = {name: getattr(params, name) for name in ("limit", "delay", "archive")}
    workspace = call.created_workspace()
    return asdict(run_crawl(workspace, targets, filters, trusted, call.progress, **options))


class ExtractParams(Params):
    page: Path
    url: str | None = None
    generic: bool = False


@operation(role="administrator", reveals_labels=False)
def extract(call: Call, params: ExtractParams) -> dict[str, Any]:
    """Return what the crawler would take from a saved page, or why it is `rejected`."""
    from crawler.crawl.saved_pages import read_page

    page = read_page(params.page)
    if params.url and not (page := replace(page, url=typed_url(params.url))).url:
        raise UserError(
            _("“{text}” is no web address. Write it as https://example.vn", text=params.url)
        )
    article = page.article({} if params.generic else known_outlets(Workspace.at(call.home)))
    if isinstance(article, str):
        return {"rejected": article}
    published, sentences = iso_time(article.published), article_sentences(article)
    return {"title": article.title, "published": published, "sentences": sentences}


@operation(role="administrator", reveals_labels=False, job=AsJob(N_("Load the demo")))
def demo(call: Call, params: Params) -> dict[str, Any]:
    """Import and mine a few invented articles."""
    from crawler.mining.demo import load_demo

    return asdict(load_demo(call.created_workspace(), progress=call.progress))


class ImportArticlesParams(Params):
    paths: list[Path] = Field(min_length=1)
    encoding: str | None = None
    sheet: str | None = None
    # The columns that the lead has named for `text`, `url` and so on. "" leaves a field unread.
    columns: dict[ArticleField, str] = Field(default_factory=dict)

    def read(self) -> list["ArticleFile"]:
        from crawler.articles.files import read_articles

        options = ReadOptions(encoding=self.encoding, sheet=self.sheet)
        return [read_articles(path, options, self.columns) for path in self.paths]


@operation(role="administrator", reveals_labels=False)
def article_columns(call: Call, params: ImportArticlesParams) -> dict[str, ArticleField | None]:
    """Return what an import would read each column as, or None. Stores nothing."""
    return _uses(params.read())


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Import articles"), then="mine")
)
def import_articles(call: Call, params: ImportArticlesParams) -> dict[str, Any]:
    """Import the articles in some files, all of them or none."""
    files, outlets = params.read(), known_outlets(Workspace.at(call.home))
    items, warnings = zip(*(file.articles(outlets) for file in files), strict=True)
    result = store.import_articles(
        call.created_workspace(), chain(*items), source=files[0].name, progress=call.progress
    )
    return asdict(result) | {"warnings": list(chain(*warnings)), "columns": _uses(files)}


def _uses(files: list["ArticleFile"]) -> dict[str, ArticleField | None]:
    uses = [use for file in files for use in file.uses().items()]
    return dict(uses) | {column: field for column, field in uses if field}


class ImportPagesParams(FilterParams):
    paths: list[Path] = Field(min_length=1)


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Import saved pages"), then="mine")
)
def import_pages(call: Call, params: ImportPagesParams) -> dict[str, Any]:
    """Import the articles in saved pages and WARC archives, all of them or none."""
    from crawler.crawl import saved_pages

    files, filters = saved_pages.page_files(params.paths), params.filters()
    return asdict(saved_pages.import_pages(call.created_workspace(), files, filters, call.progress))


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Mine candidate pairs"), api_fields=())
)
def mine(call: Call, params: Params) -> dict[str, Any]:
    """Mine the new articles. The job `score` then finds by itself that it is due."""
    from crawler.mining.run import mine as run_mine

    return asdict(run_mine(call.workspace, progress=call.progress))


class ExportArticlesParams(Params):
    out: Path


@operation(role="administrator", reveals_labels=False)
def export_articles(call: Call, params: ExportArticlesParams) -> int:
    """Write the articles as JSON Lines, and return how many there are."""
    from crawler.mining.article_export import write_articles

    return write_articles(call.workspace, params.out)
