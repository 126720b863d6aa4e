"""Taking pairs and labelling them. The labelling screen uses these same routes."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field

from annotator.api.dependencies import Annotator, CurrentWorkspace, Page, Paging
from annotator.operations.outbox import Sent, SentAnswer
from corpus.labelling.guidelines import latest_version
from corpus.labelling.labels import Operation, Receipt, record_labels
from corpus.labelling.queue import MOST_HELD, take_pairs
from corpus.labelling.tasks import (
    Answer,
    OwnRound,
    Tag,
    Task,
    own_history,
    own_progress,
    own_sources,
)
from corpus.pairs.sources import Source

router = APIRouter(tags=["labelling"])

_TICKET = r"^[0-9a-f]{1,64}$"
Ticket = Annotated[str, Field(pattern=_TICKET)]


class Wish(Sent):
    count: int = Field(default=10, ge=0, le=MOST_HELD, description="How many pairs, beside `have`.")
    have: list[Ticket] = Field(
        default=[], max_length=1000, description="Tickets not to be sent again."
    )


class Taken(BaseModel):
    pairs: list[Task]
    gone: list[str] = Field(description="The tickets in `have` that are no longer leased to you.")
    progress: list[OwnRound]
    guideline: int = Field(description="The guideline's current version.")


class Label(SentAnswer):
    ticket: Ticket
    answer: Literal[Answer, "undo"]
    tags: list[Tag] = Field(default=[], max_length=4)


class Labels(Sent):
    answers: list[Label] = Field(max_length=200)


class Stored(BaseModel):
    receipts: list[Receipt]
    progress: list[OwnRound]


class Sources(BaseModel):
    sources: list[Source | None]


@router.post("/queue")
def take(workspace: CurrentWorkspace, person: Annotator, wish: Wish | None = None) -> Taken:
    """Lease pairs to label, those that you already hold first, and renew your leases."""
    wish = wish or Wish()
    wish.check_sender(person)
    handout = take_pairs(workspace, person.id, count=wish.count, have=set(wish.have))
    return Taken(
        pairs=handout.pairs,
        gone=handout.gone,
        progress=own_progress(workspace, person.id),
        guideline=latest_version(workspace),
    )


@router.get("/queue/{ticket}/sources")
def sources(
    workspace: CurrentWorkspace, person: Annotator, ticket: Annotated[str, Path(pattern=_TICKET)]
) -> Sources:
    """The paragraphs in which the two sentences were published."""
    return Sources(sources=own_sources(workspace, person.id, ticket))


@router.post("/labels")
def label(workspace: CurrentWorkspace, person: Annotator, labels: Labels) -> Stored:
    """Give, revise or undo answers, in order. They are committed before the receipts return."""
    labels.check_sender(person)
    operations = [Operation(**answer.model_dump()) for answer in labels.answers]
    receipts = record_labels(workspace, person.id, operations)
    return Stored(receipts=receipts, progress=own_progress(workspace, person.id))


@router.get("/labels")
def history(workspace: CurrentWorkspace, person: Annotator, paging: Paging) -> Page[Task]:
    """Your own answers in the open rounds, newest first."""
    tasks, more = own_history(workspace, person.id, limit=paging.limit, after=paging.after)
    return Page(items=tasks, next=more)
