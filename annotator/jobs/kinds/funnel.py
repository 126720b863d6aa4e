from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, Field

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Find hard pairs")
API_FIELDS = {"minutes"}
MOST_MINUTES = 7 * 24 * 60


class Params(BaseModel):
    minutes: float = Field(default=30, gt=0, le=MOST_MINUTES)


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from model.funnel.run import run_funnel

    return asdict(run_funnel(workspace, seconds=60 * params.minutes, progress=progress))
