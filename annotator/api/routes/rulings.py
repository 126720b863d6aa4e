"""Adjudication."""

from dataclasses import dataclass, fields
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from annotator.api.dependencies import (
    LARGEST_ID,
    Adjudicator,
    CurrentWorkspace,
    PathId,
    RevealsLabels,
)
from annotator.api.routes.labels import Sources
from annotator.operations.outbox import Sent, SentAnswer
from corpus.adjudication.cases import Case, Pile, case_sources, take_cases
from corpus.adjudication.rulings import Decision, record_rulings
from corpus.labelling.labels import Receipt
from model.entailment.explanation import explain_pair

router = APIRouter(tags=["adjudication"])

PairId = Annotated[int, Field(ge=1, le=LARGEST_ID)]


class CaseWish(Sent):
    pile: Pile = "unsettled"
    count: int = Field(default=10, ge=0, le=50, description="How many cases, beside `have`.")
    have: list[PairId] = Field(
        default=[], max_length=1000, description="Pairs not to be sent again."
    )


@dataclass(frozen=True, slots=True)
class ExplainedCase(Case):
    findings: list[str]


class Cases(BaseModel):
    pairs: list[ExplainedCase]
    gone: list[int] = Field(description="The pairs in `have` that have left the pile.")
    waiting: int = Field(description="The size of the pile.")


class Ruling(SentAnswer):
    pair: PairId
    answer: Literal["yes", "no", "discard", "undo"]


class Rulings(Sent):
    answers: list[Ruling] = Field(max_length=200)


class Ruled(BaseModel):
    receipts: list[Receipt]


@router.post("/cases", dependencies=[RevealsLabels])
def take(workspace: CurrentWorkspace, person: Adjudicator, wish: CaseWish | None = None) -> Cases:
    """Pairs to decide, with their labels. You will never be given one of them to label."""
    wish = wish or CaseWish()
    wish.check_sender(person)
    docket = take_cases(workspace, person.id, pile=wish.pile, count=wish.count, have=wish.have)
    explained = [
        ExplainedCase(
            **{field.name: getattr(case, field.name) for field in fields(case)},
            findings=explain_pair(workspace, case.pair),
        )
        for case in docket.cases
    ]
    return Cases(pairs=explained, gone=docket.gone, waiting=docket.waiting)


@router.get("/cases/{pair}/sources")
def sources(
    workspace: CurrentWorkspace,
    person: Adjudicator,
    pair: PathId,
) -> Sources:
    """The paragraphs in which the two sentences of a case were published."""
    return Sources(sources=case_sources(workspace, person.id, pair))


@router.post("/rulings")
def rule(workspace: CurrentWorkspace, person: Adjudicator, rulings: Rulings) -> Ruled:
    """Decide pairs, or undo your decisions, in order."""
    rulings.check_sender(person)
    decisions = [Decision(**answer.model_dump()) for answer in rulings.answers]
    return Ruled(receipts=record_rulings(workspace, person.id, decisions))
