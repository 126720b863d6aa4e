"""Searching the candidates for hard pairs, and using what was found."""

from dataclasses import asdict, astuple
from pathlib import Path
from random import Random
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.errors import UserError
from corpus.exports.downloads import download_folder
from corpus.exports.writing import Exported, write_table
from corpus.formats.grid import Table
from corpus.formats.registry import format_to_write
from corpus.labelling.rounds import Round, open_round
from corpus.language import N_, _
from corpus.records import Pick
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from corpus.workspace.jobs import Job, list_jobs
from model.search import readiness
from model.search.findings import Findings, hard_negatives, hard_paraphrases, search_findings
from model.search.settings import SearchSettings

MOST_MINUTES = 7 * 24 * 60
MOST_LISTED = 100_000
# A search that starts by itself is short, so that one which a person starts never waits long.
AUTOMATIC_MINUTES = 5
# So many readings without a find show that these candidates have little more to give.
_FRUITLESS_READINGS = 100
_COLUMNS = {"id": int, "sentence1": str, "sentence2": str, "wor": float, "score": float}


class FunnelParams(Params):
    minutes: float = Field(default=30, gt=0, le=MOST_MINUTES, allow_inf_nan=False)


class FindingsParams(Params):
    top: int = Field(default=20, ge=0, le=MOST_LISTED)


class SaveFindsParams(Params):
    # None prepares a spreadsheet for download.
    out: Path | None = None


class AutomaticParams(Params):
    automatic: bool


def _search_due(workspace: Workspace) -> FunnelParams | None:
    if not readiness.rounds_need_finds(workspace):
        return None
    if any(_ran_dry(workspace, last) for last in list_jobs(workspace, kinds=["funnel"], limit=1)):
        return None
    idle = readiness.search_readiness(workspace).automatic and not readiness.is_searching(workspace)
    return FunnelParams(minutes=AUTOMATIC_MINUTES) if idle else None


def _ran_dry(workspace: Workspace, job: Job) -> bool:
    """Say whether this search found nothing in a fair try, and no pair has come since."""
    run = job.result or {}
    return (
        run.get("found") == 0
        and (run["checked"] >= _FRUITLESS_READINGS or run["seconds"] < 60 * job.params["minutes"])
        and run["newest_pair"] == readiness.newest_pair(workspace)
    )


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Find hard pairs"), api_fields={"minutes"}, due=_search_due),
)
def funnel(call: Call, params: FunnelParams) -> dict[str, Any]:
    """Search the candidates for so many minutes, going on from where the last search stopped."""
    from model.search.run import run_search

    seconds = 60 * params.minutes
    # A job counts its progress in seconds, so after an interruption that is the time spent.
    spent = call.job.done if call.job and call.job.total == round(seconds) else 0
    return asdict(run_search(call.workspace, seconds=seconds, spent=spent, progress=call.progress))


@operation(role="administrator", reveals_labels=True)
def findings(call: Call, params: FindingsParams) -> Findings:
    """Count what the search has looked at, and list its best finds."""
    return search_findings(call.workspace, params.top)


@operation(role="administrator", reveals_labels=True)
def open_round_on_finds(call: Call, params: FindingsParams) -> Round:
    """Open a round on the `top` best finds of each kind that have been in no round yet."""
    kinds = {"hard-paraphrase": hard_paraphrases, "hard-negative": hard_negatives}
    picks = [
        Pick(found.id, strategy)
        for strategy, best in kinds.items()
        for found in best(call.workspace, params.top, unused=True)
    ]
    if not picks:
        raise UserError(_("The search has no find that is not in a round already. Search on."))
    Random().shuffle(picks)
    return open_round(call.workspace, picks)


@operation(role="administrator", reveals_labels=True)
def save_finds(call: Call, params: SaveFindsParams) -> Exported:
    """Write every hard paraphrase and hard negative that the search has found to a file."""
    found = search_findings(call.workspace, MOST_LISTED)
    # Not "relation", which an import would take for somebody's label.
    columns = _COLUMNS | {"model_says": str}
    table = Table(columns, map(astuple, found.top_paraphrases + found.top_negatives))
    if params.out:
        chosen = format_to_write(params.out, None)
        with atomic_file(params.out) as draft:
            return Exported(str(params.out), write_table(chosen, draft, table))
    with download_folder(call.workspace) as folder:
        path = folder / "hard-pairs.xlsx"
        written = write_table(format_to_write(path, None), path, table)
    return Exported(str(path), written, download=folder.name, name=path.name)


@operation(role="administrator", reveals_labels=False)
def set_automatic_search(call: Call, params: AutomaticParams) -> None:
    """Choose whether the search goes on by itself while rounds need pairs."""
    SearchSettings.load(call.workspace).model_copy(update=params.model_dump()).save(call.workspace)
