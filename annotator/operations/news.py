"""Collecting articles, and mining pairs from them."""

import time
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.errors import UserError
from corpus.language import N_, _
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from crawler.articles import store
from crawler.articles.article import article_sentences
from crawler.crawl.filters import Filters
from crawler.crawl.health import Health, outlet_health
from crawler.discover.targets import addresses_in, named_hosts
from crawler.outlets.addresses import typed_url
from crawler.outlets.settings import CrawlSettings, known_outlets
from crawler.text.dates import iso_time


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


def _crawl_due(workspace: Workspace) -> CrawlParams | None:
    settings = CrawlSettings.load(workspace)
    if not settings.repeat_minutes:
        return None
    params = CrawlParams(targets=settings.repeat_targets, keywords=settings.repeat_keywords)
    wanted, since = params.model_dump(mode="json"), time.time() - 60 * settings.repeat_minutes
    for job in list_jobs(workspace, kinds=["crawl"], limit=5):
        if job.params == wanted and (job.ended_at or job.created_at) > since:
            return None
    return params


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


@operation(role="administrator", reveals_labels=False)
def outlets(call: Call, params: Params) -> list[Health]:
    """List the known outlets and every other host met, with how each has been answering."""
    if workspace := call.existing_workspace():
        return outlet_health(workspace)
    return [Health(host, one.name) for host, one in known_outlets(Workspace.at(call.home)).items()]


@operation(role="administrator", reveals_labels=False, job=AsJob(N_("Load the demo")))
def demo(call: Call, params: Params) -> dict[str, Any]:
    """Import and mine a few invented articles."""
    from crawler.mining.demo import load_demo

    return asdict(load_demo(call.created_workspace(), progress=call.progress))


class ImportArticlesParams(Params):
    paths: list[Path] = Field(min_length=1)
    encoding: str | None = None


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Import articles"), then="mine")
)
def import_articles(call: Call, params: ImportArticlesParams) -> dict[str, Any]:
    """Import the articles in some files, all of them or none."""
    from crawler.articles.files import read_articles

    files = [read_articles(path, encoding=params.encoding) for path in params.paths]
    items = [item for file in files for item in file.items]
    result = store.import_articles(
        call.created_workspace(), items, source=params.paths[0].name, progress=call.progress
    )
    return asdict(result) | {"warnings": [warning for file in files for warning in file.warnings]}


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
