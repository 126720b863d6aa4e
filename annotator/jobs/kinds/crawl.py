"""Crawl, then mine and score what is new."""

import time
from dataclasses import asdict
from datetime import date
from typing import Any

from pydantic import BaseModel, Field

from annotator.jobs.queue import start_job
from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from crawler.outlets.settings import CrawlSettings

TITLE = N_("Crawl")
API_FIELDS = {"targets", "limit", "since", "until", "keywords", "archive"}


class Params(BaseModel):
    targets: list[str] = Field(default_factory=list, max_length=200_000)
    limit: int | None = Field(default=None, ge=1)
    since: date | None = None
    until: date | None = None
    keywords: list[str] = Field(default_factory=list, max_length=200)
    archive: bool = False


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from crawler.crawl.filters import Filters
    from crawler.crawl.run import crawl

    result = crawl(
        workspace,
        params.targets,
        limit=params.limit,
        filters=Filters(params.since, params.until, tuple(params.keywords)),
        archive=params.archive,
        progress=progress,
    )
    # Also when this run stored nothing: a killed run before it may have.
    start_job(workspace, "mine")
    return asdict(result)


def due(workspace: Workspace) -> Params | None:
    settings = CrawlSettings.load(workspace)
    if not settings.repeat_minutes:
        return None
    params = Params(targets=settings.repeat_targets, keywords=settings.repeat_keywords)
    wanted, since = params.model_dump(mode="json"), time.time() - 60 * settings.repeat_minutes
    for job in list_jobs(workspace, kinds=["crawl"], limit=5):
        if job.params == wanted and (job.ended_at or job.created_at) > since:
            return None
    return params
