from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace
from model.training.prescoring import (
    choose_model,
    count_unscored,
    prescore,
    score_new_candidates,
    scoring_state,
)

TITLE = N_("Score the candidates")
API_FIELDS = {"model", "version"}

# Asked once for each state, so that a cancelled or failed run does not start again at once.
_asked: dict[Path, object] = {}


class Params(BaseModel):
    """Without a model, the pre-scorer catches up on new candidates."""

    model: str | None = None
    version: int | None = None


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    if params.model is None:
        return {"scored": score_new_candidates(workspace, progress=progress)}
    stored = choose_model(workspace, params.model, version=params.version)
    return asdict(prescore(workspace, stored, progress=progress))


def due(workspace: Workspace) -> Params | None:
    state = scoring_state(workspace)
    if _asked.get(workspace.home) == state:
        return None
    _asked[workspace.home] = state
    return Params() if count_unscored(workspace) else None
