"""Adjudication."""

from typing import Annotated

from fastapi import APIRouter

from annotator.api.dependencies import PathId, calling
from annotator.api.routes.labels import Sources
from annotator.operations.adjudication import (
    CaseRequest,
    Ruled,
    Rulings,
    case_sources,
    decide_pairs,
    take_cases,
)
from annotator.operations.base import Call
from corpus.adjudication.cases import Cases

router = APIRouter(tags=["adjudication"])


@router.post("/cases")
def take(call: Annotated[Call, calling(take_cases)], asked: CaseRequest | None = None) -> Cases:
    """Pairs to decide, with their labels. You will never be given one of them to label."""
    return take_cases(call, asked)


@router.get("/cases/{pair}/sources")
def sources(call: Annotated[Call, calling(case_sources)], pair: PathId) -> Sources:
    """The paragraphs in which the two sentences of a case were published."""
    return Sources(sources=case_sources(call, {"pair": pair}))


@router.post("/rulings")
def rule(call: Annotated[Call, calling(decide_pairs)], sent: Rulings) -> Ruled:
    """Decide pairs, or undo your decisions, in order."""
    return decide_pairs(call, sent)
