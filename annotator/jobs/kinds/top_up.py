"""Add pairs to the rounds that run low, chosen by the newest scores."""

import time
from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from model.selection.filling import running_low, top_up_rounds

TITLE = N_("Add pairs to the open rounds")
# After a run that found no candidate left.
PAUSE_SECONDS = 600


class Params(BaseModel):
    """It has no options."""


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    return {"added": top_up_rounds(workspace)}


def due(workspace: Workspace) -> Params | None:
    for last in list_jobs(workspace, kinds=["top_up"], limit=1):
        if last.result == {"added": 0} and time.time() < last.created_at + PAUSE_SECONDS:
            return None
    return Params() if running_low(workspace) else None
