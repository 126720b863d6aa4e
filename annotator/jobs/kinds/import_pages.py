"""Import saved pages and WARC archives, then mine and score what is new."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from annotator.jobs.queue import start_job
from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Import saved pages")


class Params(BaseModel):
    paths: list[Path] = Field(min_length=1)


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from crawler.crawl.saved_pages import import_pages, page_files

    result = import_pages(workspace, page_files(params.paths), progress=progress)
    start_job(workspace, "mine")
    return asdict(result)
