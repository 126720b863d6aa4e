from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Train a model")
# Not `options`: some of them name a folder on the server.
API_FIELDS = {"model", "seed", "prescore"}


class Params(BaseModel):
    model: str = "svm"
    data: Path | None = None
    options: dict[str, Any] = {}
    seed: int = Field(default=0, ge=0, lt=2**31)
    prescore: bool = True


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from model.datasets import file_dataset
    from model.training.prescoring import prescore
    from model.training.run import train

    stored = train(
        workspace,
        params.model,
        data=file_dataset(params.data) if params.data else None,
        options=params.options,
        seed=params.seed,
        progress=progress,
    )
    result = {"model": stored.name, "version": stored.version, "metrics": stored.metrics}
    if params.prescore:
        result |= asdict(prescore(workspace, stored, progress=progress))
    return result
