"""Opening, filling and closing rounds."""

import time
from typing import Any

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from model.selection.filling import running_low, top_up_rounds

# After a run that found no candidate left.
PAUSE_SECONDS = 600


def _top_up_due(workspace: Workspace) -> Params | None:
    for last in list_jobs(workspace, kinds=["top_up"], limit=1):
        if last.result == {"added": 0} and time.time() < last.created_at + PAUSE_SECONDS:
            return None
    return Params() if running_low(workspace) else None


@operation(
    role="administrator",
    reveals_labels=False,
    job=AsJob(N_("Add pairs to the open rounds"), due=_top_up_due),
)
def top_up(call: Call, params: Params) -> dict[str, Any]:
    """Add pairs to the rounds that run low, chosen by the newest scores."""
    return {"added": top_up_rounds(call.workspace)}
