"""Taking writing tasks and answering them. The writing screen uses these same routes."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel

from annotator.api.dependencies import calling
from annotator.operations import writing
from annotator.operations.base import Call
from annotator.operations.labelling import QueueRequest
from annotator.operations.writing import SentPairs, StoredWriting, TakenWriting
from corpus.writing.report import WriterRecord
from corpus.writing.tasks import WritingTask

router = APIRouter(tags=["writing"])
OwnCall = Annotated[Call, calling(writing.take_writing)]


class Revisable(BaseModel):
    tasks: list[WritingTask]


class Writers(BaseModel):
    writers: list[WriterRecord]


@router.post("/writing/queue")
def take(call: OwnCall, request: QueueRequest | None = None) -> TakenWriting:
    """Lease writing tasks, those that you already hold first, and renew your leases."""
    return writing.take_writing(call, request)


@router.post("/writing")
def write(call: OwnCall, pairs: SentPairs) -> StoredWriting:
    """Store pairs, or revise them by sending a ticket again with a new `op_id`."""
    return writing.write_pairs(call, pairs)


@router.get("/writing")
def revisable(call: OwnCall) -> Revisable:
    """Your newest pairs that nobody has been given yet."""
    return Revisable(tasks=writing.own_writing(call))


@router.get("/writers")
def writers(call: Annotated[Call, calling(writing.writers)]) -> Writers:
    """Each writer's pace, and how many of their pairs the others confirmed."""
    return Writers(writers=writing.writers(call))
