"""Retrain every so many final labels."""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.reports.tally import tally
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from model.active_settings import ActiveSettings

TITLE = N_("Retrain")
API_FIELDS: set[str] = set()


class Params(BaseModel):
    automatic: bool = False


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from model.datasets import TooFewLabels
    from model.training.retraining import retrain

    seen = {"labels": tally(workspace).labelled}
    try:
        return seen | asdict(retrain(workspace, progress=progress))
    except TooFewLabels as error:
        if not params.automatic:
            raise
        return seen | {"skipped": str(error)}  # nobody asked, so it is no failure


def due(workspace: Workspace) -> Params | None:
    every = ActiveSettings.load(workspace).retrain_every
    done = list_jobs(workspace, kinds=["retrain"], states=["done"], limit=1)
    before = (done[0].result or {})["labels"] if done else 0
    return Params(automatic=True) if every and tally(workspace).labelled >= before + every else None
