"""Mine the new articles. The job `score` then finds by itself that it is due."""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Mine candidate pairs")
API_FIELDS: set[str] = set()


class Params(BaseModel):
    """It has no options."""


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from crawler.mining.run import mine

    return asdict(mine(workspace, progress=progress))
