"""Opening, filling and closing rounds."""

import time
from pathlib import Path
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.accounts.people import find_person
from corpus.errors import UserError
from corpus.labelling import rounds
from corpus.labelling.rounds import Round, RoundOptions, RoundSettings
from corpus.language import N_, _
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from model.selection.filling import running_low, start_listed_round, start_round, top_up_rounds

# After a run that found no candidate left.
PAUSE_SECONDS = 600


class NewRound(RoundSettings):
    people: list[str] | None = Field(None, max_length=1000, description="Default: all annotators.")


class OpenRoundParams(NewRound):
    """With the options that the API does not take: a file that lists the pairs, and a seed."""

    pairs: Path | None = None
    seed: int | None = None


@operation(role="administrator", reveals_labels=False)
def open_round(call: Call, params: OpenRoundParams) -> Round:
    """Open a round on the pairs that a strategy chooses, or that a file lists."""
    if params.pairs and (params.strategy or params.practice):
        raise UserError(_("--pairs names the pairs itself. Leave out --strategy and --practice."))
    members = [find_person(call.workspace, name).id for name in params.people or ()] or None
    settings = params.model_dump(include=set(RoundSettings.model_fields))
    options = RoundOptions(members=members, **settings)
    rounds.check_options(options)
    if params.pairs:
        return start_listed_round(call.workspace, options, params.pairs)
    return start_round(call.workspace, options, seed=params.seed)


class CloseRoundParams(Params):
    round: int | str | None = Field(None, description="An id or a name; by default the open one.")


@operation(role="administrator", reveals_labels=False)
def close_round(call: Call, params: CloseRoundParams) -> Round:
    """Close a round, so that its labels can no longer change."""
    if isinstance(params.round, int):
        return rounds.close_round(call.workspace, params.round)
    named = [rounds.find_round(call.workspace, params.round)] if params.round else []
    found = named or rounds.list_rounds(call.workspace, open_only=True)
    if not found:
        raise UserError(_("No round is open."))
    if len(found) > 1:
        raise UserError(_("Several rounds are open. Name one of those in `sanh round list`."))
    return rounds.close_round(call.workspace, found[0].id)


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
