"""Collecting articles, mining pairs from them, and removing a source."""

import time
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from crawler.outlets.settings import CrawlSettings


class CrawlParams(Params):
    targets: list[str] = Field(default_factory=list, max_length=200_000)
    limit: int | None = Field(default=None, ge=1)
    since: date | None = None
    until: date | None = None
    keywords: list[str] = Field(default_factory=list, max_length=200)
    archive: bool = False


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
    """Crawl, then mine and score what is new."""
    from crawler.crawl.filters import Filters
    from crawler.crawl.run import crawl as run_crawl

    result = run_crawl(
        call.workspace,
        params.targets,
        limit=params.limit,
        filters=Filters(params.since, params.until, tuple(params.keywords)),
        archive=params.archive,
        progress=call.progress,
    )
    return asdict(result)


@operation(role="administrator", reveals_labels=False, job=AsJob(N_("Load the demo")))
def demo(call: Call, params: Params) -> dict[str, Any]:
    from crawler.mining.demo import load_demo

    return asdict(load_demo(call.workspace, progress=call.progress))


class ImportArticlesParams(Params):
    paths: list[Path] = Field(min_length=1)


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Import articles"), then="mine")
)
def import_articles(call: Call, params: ImportArticlesParams) -> dict[str, Any]:
    """Import files of articles, then mine and score what is new."""
    from crawler.articles.files import read_articles
    from crawler.articles.store import import_articles as run_import_articles

    files = [read_articles(path) for path in params.paths]
    items = [item for file in files for item in file.items]
    result = run_import_articles(
        call.workspace, items, source=params.paths[0].name, progress=call.progress
    )
    return asdict(result) | {"warnings": [warning for file in files for warning in file.warnings]}


class ImportPagesParams(Params):
    paths: list[Path] = Field(min_length=1)


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Import saved pages"), then="mine")
)
def import_pages(call: Call, params: ImportPagesParams) -> dict[str, Any]:
    """Import saved pages and WARC archives, then mine and score what is new."""
    from crawler.crawl import saved_pages

    result = saved_pages.import_pages(
        call.workspace, saved_pages.page_files(params.paths), progress=call.progress
    )
    return asdict(result)


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Mine candidate pairs"), api_fields=())
)
def mine(call: Call, params: Params) -> dict[str, Any]:
    """Mine the new articles. The job `score` then finds by itself that it is due."""
    from crawler.mining.run import mine as run_mine

    return asdict(run_mine(call.workspace, progress=call.progress))


class ExcludeParams(Params):
    outlet: str
    excluded: bool


@operation(
    role="administrator", reveals_labels=False, job=AsJob(N_("Exclude an outlet, or take it back"))
)
def exclude(call: Call, params: ExcludeParams) -> dict[str, Any]:
    from crawler.articles.takedown import set_excluded

    changed = set_excluded(
        call.workspace, params.outlet, excluded=params.excluded, progress=call.progress
    )
    return {"pairs": changed}


class TakedownParams(Params):
    article: str


@operation(role="administrator", reveals_labels=False, job=AsJob(N_("Take an article down")))
def takedown(call: Call, params: TakedownParams) -> dict[str, Any]:
    from crawler.articles.takedown import take_down

    return {"withheld": take_down(call.workspace, params.article, progress=call.progress)}
