"""Taking the pairs that need a decision, and deciding them."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from annotator.operations.base import Call, Params, operation
from annotator.operations.outbox import Sent, SentAnswer
from corpus.adjudication import cases, rulings
from corpus.adjudication.piles import Pile
from corpus.labelling.receipts import Receipt
from corpus.pairs.sources import Source
from model.entailment.explanation import explain_pair

PairId = Annotated[int, Field(ge=1, lt=2**31)]


class CaseRequest(Sent):
    pile: Pile = "unsettled"
    pair: PairId | None = Field(default=None, description="Take this one pair, and no pile.")
    count: int = Field(default=10, ge=0, le=50, description="How many cases, beside `have`.")
    have: list[PairId] = Field(default=[], max_length=1000, description="Pairs not to send again.")
    release: list[PairId] = Field(
        default=[], max_length=10_000, description="Pairs to leave to others, and not to send."
    )


class OneCase(Params):
    pair: PairId


class Ruling(SentAnswer):
    pair: PairId
    answer: Literal["yes", "no", "discard", "undo"]
    correction: int | None = Field(
        default=None, ge=0, description="The case's. This is refused if the text has changed since."
    )


class Rulings(Sent):
    answers: list[Ruling] = Field(max_length=200)
    have: list[PairId] = Field(default=[], max_length=1000, description="Cases that you hold.")


class Ruled(BaseModel):
    receipts: list[Receipt]
    withdrawn: list[int] = Field(description="The pairs in `have` that were removed or corrected.")


@operation(role="adjudicator", reveals_labels=True)
def take_cases(call: Call, params: CaseRequest) -> cases.Cases:
    """Hand out pairs to decide, with their labels and what the rules and models find in them."""
    params.check_sender(call.caller)
    asked = params.model_dump(exclude={"person"})
    taken = cases.take_cases(call.workspace, call.caller.id, **asked)
    taken.cases = [replace(c, findings=explain_pair(call.workspace, c.pair)) for c in taken.cases]
    return taken


@operation(role="adjudicator", reveals_labels=False)
def case_sources(call: Call, params: OneCase) -> list[Source | None]:
    """Return the paragraphs in which the two sentences of a case were published."""
    return cases.case_sources(call.workspace, call.caller.id, params.pair)


@operation(role="adjudicator", reveals_labels=False)
def decide_pairs(call: Call, params: Rulings) -> Ruled:
    """Decide any pairs, or undo one's own decisions, in order."""
    params.check_sender(call.caller)
    decisions = [rulings.Decision(**answer.model_dump()) for answer in params.answers]
    return Ruled(
        receipts=rulings.record_rulings(call.workspace, call.caller.id, decisions),
        withdrawn=cases.withdrawn_cases(call.workspace, call.caller.id, params.have),
    )
