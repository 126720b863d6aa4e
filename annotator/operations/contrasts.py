"""Pairs made by rule."""

from pydantic import Field

from annotator.operations.base import Call, Params, operation
from corpus.labelling.rounds import Round
from model.contrast import sending
from model.contrast.pairs import Contrast


class ContrastParams(Params):
    count: int = Field(default=20, ge=1, le=sending.MOST_AT_ONCE)


@operation(role="administrator", reveals_labels=True)
def propose_contrasts(call: Call, params: ContrastParams) -> list[Contrast]:
    """Show what the rules would make, each pair with its rule. Nothing is stored."""
    return sending.propose_contrasts(call.workspace, params.count)


@operation(role="administrator", reveals_labels=True)
def send_contrasts(call: Call, params: ContrastParams) -> Round:
    """Store pairs made by rule, and open a round on them."""
    return sending.send_contrasts(call.workspace, params.count)
