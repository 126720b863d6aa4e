"""Retrain every so many final labels."""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from corpus.errors import UserError
from corpus.jobs import list_jobs
from corpus.language import N_
from corpus.records import Progress
from corpus.tally import tally
from corpus.workspace import Workspace
from model.selection.settings import ActiveSettings

TITLE = N_("Retrain")
API_FIELDS: set[str] = set()


class Params(BaseModel):
    automatic: bool = False


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from model.datasets import check_trainable
    from model.retraining import retrain, training_pairs

    seen = {"labels": tally(workspace).labelled}
    if params.automatic:
        try:
            check_trainable(training_pairs(workspace))
        except UserError as error:  # nobody asked, so it is no failure
            return seen | {"skipped": str(error)}
    return seen | asdict(retrain(workspace, progress=progress))


def due(workspace: Workspace) -> Params | None:
    every = ActiveSettings.load(workspace).retrain_every
    done = list_jobs(workspace, kinds=["retrain"], states=["done"], limit=1)
    before = (done[0].result or {})["labels"] if done else 0
    return Params(automatic=True) if every and tally(workspace).labelled >= before + every else None
