"""Import files of articles, then mine and score what is new."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from annotator.jobs.queue import start_job
from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Import articles")


class Params(BaseModel):
    paths: list[Path] = Field(min_length=1)


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from crawler.articles.files import read_articles
    from crawler.articles.store import import_articles

    files = [read_articles(path) for path in params.paths]
    items = [item for file in files for item in file.items]
    result = import_articles(workspace, items, source=params.paths[0].name, progress=progress)
    start_job(workspace, "mine")
    return asdict(result) | {"warnings": [warning for file in files for warning in file.warnings]}
