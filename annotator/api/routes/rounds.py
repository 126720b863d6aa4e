"""Opening and closing rounds."""

from typing import Annotated

from fastapi import APIRouter

from annotator.api.dependencies import Page, Paging, PathId, calling
from annotator.operations.base import Call
from annotator.operations.rounds import NewRound, OpenedRound, close_round, open_round
from corpus.labelling.rounds import Round, list_rounds

router = APIRouter(tags=["rounds"])
LeadsCall = Annotated[Call, calling(open_round)]


@router.get("/rounds")
def rounds(call: LeadsCall, paging: Paging) -> Page[Round]:
    """Oldest first."""
    later = [one for one in list_rounds(call.workspace) if one.id > (paging.after or 0)]
    page = later[: paging.limit]
    return Page(items=page, next=page[-1].id if len(later) > len(page) else None)


@router.post("/rounds")
def open_one(call: LeadsCall, new: NewRound) -> OpenedRound:
    """As `sanh round open` does."""
    return open_round(call, new.model_dump())


@router.post("/rounds/{round}/close")
def close(call: LeadsCall, round: PathId) -> Round:
    """Its labels can then no longer be changed."""
    return close_round(call, {"round": round})
