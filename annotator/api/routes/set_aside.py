"""The answers that did not count."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel

from annotator.api.dependencies import calling
from annotator.operations.base import Call
from annotator.operations.set_aside import (
    Unreadable,
    all_set_aside,
    own_set_aside,
    set_unreadable_aside,
)
from corpus.labelling.receipts import Receipt
from corpus.labelling.set_aside import SetAside

router = APIRouter(tags=["labelling"])
OwnCall = Annotated[Call, calling(own_set_aside)]


class Listed(BaseModel):
    answers: list[SetAside]


@router.get("/set-aside")
def everyones(call: Annotated[Call, calling(all_set_aside)]) -> Listed:
    """Everyone's answers that did not count, the newest first, without what they say."""
    return Listed(answers=all_set_aside(call))


@router.get("/set-aside/own")
def own(call: OwnCall) -> Listed:
    """Your answers that did not count, and that you have not given again."""
    return Listed(answers=own_set_aside(call))


@router.post("/set-aside/own")
def unreadable(call: OwnCall, answer: Unreadable) -> Receipt:
    """Tell the lead of an answer that you give up, because the server calls it malformed."""
    return set_unreadable_aside(call, answer)
