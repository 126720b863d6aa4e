"""Taking pairs and labelling them. The labelling screen uses these same routes."""

from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from annotator.api.dependencies import Page, Paging, calling
from annotator.operations import labelling
from annotator.operations.base import Call
from annotator.operations.labelling import TICKET, QueueRequest, SentLabels, Stored, Taken
from annotator.operations.lookups.own import coarse_kappa, own_history, own_sources
from corpus.agreement.coarse import CoarseKappa
from corpus.labelling.tasks import Task
from corpus.pairs.sources import Source

router = APIRouter(tags=["labelling"])
OwnCall = Annotated[Call, calling(labelling.take_tasks)]


class Sources(BaseModel):
    sources: list[Source | None]
    hidden: bool = Field(
        default=False, description="The round shows none, to keep its gold pairs unseen."
    )


# These two are async, since FastAPI would go to a thread a second time to check their replies.
@router.post("/queue")
async def take(call: OwnCall, request: QueueRequest | None = None) -> Taken:
    """Lease pairs to label, those that you already hold first, and renew your leases."""
    return await run_in_threadpool(labelling.take_tasks, call, request)


@router.get("/queue/{ticket}/sources")
def sources(call: OwnCall, ticket: Annotated[str, Path(pattern=TICKET)]) -> Sources:
    """The paragraphs in which the two sentences were published."""
    found = own_sources(call, ticket)
    return Sources(sources=found or [None, None], hidden=found is None)


@router.post("/labels")
async def label(call: OwnCall, labels: SentLabels) -> Stored:
    """Give, revise or undo answers, in order. They are committed before the receipts return."""
    return await run_in_threadpool(labelling.give_labels, call, labels)


@router.get("/labels")
def history(call: OwnCall, paging: Paging) -> Page[Task]:
    """Your own answers in the open rounds, newest first."""
    tasks, more = own_history(call, paging.limit, paging.after)
    return Page(items=tasks, next=more)


@router.get("/agreement/own")
def own_agreement(call: OwnCall) -> CoarseKappa | None:
    """Your kappa with the others, in steps that reveal no single label. Null at first."""
    return coarse_kappa(call)
