"""Pairs made by rule."""

from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_
from model.contrast import sending
from model.contrast.pairs import Contrast
from vietnamese.spelling import sentence_key


class ContrastParams(Params):
    count: int = Field(default=20, ge=1, le=sending.MOST_AT_ONCE)


class SendParams(ContrastParams):
    send: bool = False


class Examples(Params):
    examples: list[tuple[str, str]]


@operation(role="administrator", reveals_labels=True)
def propose_contrasts(call: Call, params: ContrastParams) -> list[Contrast]:
    """Show what the rules would make, each pair with its rule. Nothing is stored."""
    return sending.propose_contrasts(call.workspace, params.count)


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Pairs made by rule")))
def contrast(call: Call, params: SendParams) -> dict[str, Any]:
    """Make pairs by rule, and either open a round on them or name them for `show_contrasts`."""
    if params.send:
        opened = sending.send_contrasts(call.workspace, params.count)
        return {"round": opened.name, "stored": opened.queued}
    # A job's result outlives a takedown, so it holds no news text.
    made = sending.propose_contrasts(call.workspace, params.count)
    return {"examples": [(kind, sentence_key(pair.sentence1).hex()) for pair, kind in made]}


@operation(role="administrator", reveals_labels=True)
def show_contrasts(call: Call, params: Examples) -> list[Contrast]:
    """Return the pairs that `contrast` has named. It is quick, since their words are cached."""
    return sending.remake_contrasts(call.workspace, params.examples)
