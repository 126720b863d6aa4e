"""Opening and closing rounds."""

from typing import Annotated

from fastapi import APIRouter

from annotator.api.dependencies import Page, Paging, PathId, calling
from annotator.operations.base import Call
from annotator.operations.following import FollowedRound, follow_rounds
from annotator.operations.rounds import NewRound, OpenedRound, close_round, open_round
from corpus.labelling.rounds import Round

router = APIRouter(tags=["rounds"])
LeadsCall = Annotated[Call, calling(open_round)]


@router.get("/rounds")
def rounds(call: LeadsCall, paging: Paging) -> Page[FollowedRound]:
    """The oldest first, each with its pace or its practice scores."""
    later = [one for one in follow_rounds(call) if one.id > (paging.after or 0)]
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
