"""Opening, filling and closing rounds."""

import math
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from annotator.operations.following import round_warnings
from corpus.accounts.people import find_person
from corpus.errors import UserError
from corpus.labelling import rounds
from corpus.labelling.recheck import open_recheck
from corpus.labelling.rounds import Round, RoundOptions, RoundSettings
from corpus.language import N_, _
from corpus.records import WritingKind
from corpus.workspace import Workspace
from corpus.workspace.jobs import list_jobs
from corpus.writing.rounds import open_writing_round
from model.search.findings import near_miss_ids, searched
from model.selection.filling import (
    rounds_need_update,
    rounds_running_low,
    start_listed_round,
    start_round,
    top_up_rounds,
)
from model.selection.strategies import STRATEGIES

# After a run that found no candidate left.
PAUSE_SECONDS = 600
# Between two runs for written pairs or new finds, which come one by one.
NEWS_SECONDS = 15


class NewRound(RoundSettings):
    people: list[str] | None = Field(None, max_length=1000, description="Default: all annotators.")
    write: WritingKind | None = Field(None, description="Makes it a round of writing this task.")
    recheck: bool = Field(False, description="Makes it a blind third reading of final labels.")
    corpus: str | None = Field(None, description="The corpus to recheck. Default: the new pairs.")


class OpenRoundParams(NewRound):
    """With the options that the API does not take: a file that lists the pairs, and a seed."""

    pairs: Path | None = None
    seed: int | None = None


@dataclass(frozen=True)
class OpenedRound(Round):
    warnings: list[str] = field(default_factory=list)


def search_warning(workspace: Workspace) -> str | None:
    """Say what it costs to choose pairs before anything has been searched, if that is so."""
    if searched(workspace):
        return None
    return _(
        "Nothing has been searched by meaning, so pairs can be chosen only by their shared words. "
        "In mined news that gives hardly one hard paraphrase in a hundred pairs. Start the search "
        "now: pairs that nobody has been given yet are chosen again as it goes."
    )


@operation(role="administrator", reveals_labels=False)
def open_round(call: Call, params: OpenRoundParams) -> OpenedRound:
    """Open a round of writing, or of labelling the pairs that a strategy or a file names."""
    opened = _open(call, params)
    by_strategy = opened.strategy in STRATEGIES and opened.strategy != "random"
    warning = by_strategy and search_warning(call.workspace)
    how = _("It is on the page Hard pairs, and the command is `sanh funnel`.")
    warnings = [f"{warning} {how}"] if warning else []
    return OpenedRound(
        **asdict(opened), warnings=warnings + round_warnings(call.workspace, opened.id)
    )


def _open(call: Call, params: OpenRoundParams) -> Round:
    if params.pairs and (params.strategy or params.practice):
        raise UserError(_("--pairs names the pairs itself. Leave out --strategy and --practice."))
    members = [find_person(call.workspace, name).id for name in params.people or ()] or None
    settings = params.model_dump(include=set(RoundSettings.model_fields))
    options = RoundOptions(members=members, **settings)
    if params.corpus and not params.recheck:
        raise UserError(_("Only a recheck is opened on a corpus."))
    if params.recheck:
        return _open_recheck(call, params, options)
    if params.write:
        return _open_for_writing(call, params.write, params, options)
    rounds.check_options(options)
    if params.pairs:
        return start_listed_round(call.workspace, options, params.pairs)
    return start_round(call.workspace, options, seed=params.seed)


def _open_recheck(call: Call, params: OpenRoundParams, options: RoundOptions) -> Round:
    if (
        params.pairs
        or params.strategy
        or params.practice
        or params.gold_share
        or params.hints
        or params.write
    ):
        raise UserError(
            _("A recheck is a blind random sample. Give it only a size and its people.")
        )
    rounds.check_options(options)
    return open_recheck(call.workspace, options, corpus=params.corpus, seed=params.seed)


def _open_for_writing(
    call: Call, kind: WritingKind, params: OpenRoundParams, options: RoundOptions
) -> Round:
    if params.pairs or params.strategy or params.practice or params.gold_share or params.hints:
        raise UserError(
            _("A writing round takes no strategy, list of pairs, practice, gold pairs or hints.")
        )
    # One person can write alone. Those who label come in a round of their own.
    rounds.check_options(options.model_copy(update={"members": None}))
    near = near_miss_ids(call.workspace)
    return open_writing_round(call.workspace, kind, options, near_misses=near, seed=params.seed)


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
    last = next(iter(list_jobs(workspace, kinds=["top_up"], limit=1)), None)
    since = time.time() - last.created_at if last else math.inf
    has_run_out = last and last.result == {"added": 0} and since < PAUSE_SECONDS
    if not has_run_out and rounds_running_low(workspace):
        return Params()
    return Params() if since > NEWS_SECONDS and rounds_need_update(workspace) else None


@operation(
    role="administrator",
    reveals_labels=False,
    job=AsJob(N_("Add pairs to the open rounds"), due=_top_up_due),
)
def top_up(call: Call, params: Params) -> dict[str, Any]:
    """Add pairs to the rounds that run low, and choose waiting pairs again by newer finds."""
    return top_up_rounds(call.workspace)
