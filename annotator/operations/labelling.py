"""What an annotator does: taking pairs, answering them, and following their own progress."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from annotator.operations.base import Call, operation
from annotator.operations.outbox import Sent, SentAnswer
from corpus.labelling.guidelines import latest_version
from corpus.labelling.labels import Submission, record_labels
from corpus.labelling.progress import OwnRound, own_progress
from corpus.labelling.queue import MOST_HELD, take_pairs
from corpus.labelling.receipts import Receipt
from corpus.labelling.tasks import Answer, Task, withdrawn_tickets
from corpus.relations import Tag
from corpus.writing.tasks import has_writing

TICKET = r"^[0-9a-f]{1,64}$"
Ticket = Annotated[str, Field(pattern=TICKET)]
OnScreen = Annotated[list[Ticket], Field(max_length=1000, description="Tickets that you hold.")]
Withdrawn = Annotated[
    list[str], Field(description="The tickets in `have` whose text was removed or corrected.")
]


class QueueRequest(Sent):
    count: int = Field(default=10, ge=0, le=MOST_HELD, description="How many pairs, beside `have`.")
    have: list[Ticket] = Field([], max_length=1000, description="Tickets not to be sent again.")


class Taken(BaseModel):
    pairs: list[Task]
    gone: list[str] = Field(description="The tickets in `have` that are no longer leased to you.")
    progress: list[OwnRound]
    guideline: int = Field(description="The guideline's current version.")
    withdrawn: Withdrawn
    writing_waits: bool = Field(description="No pair is left for you, but a writing task is.")


@operation(role="annotator", reveals_labels=False)
def take_tasks(call: Call, params: QueueRequest) -> Taken:
    """Lease pairs to label, those that the caller already holds first, and renew their leases."""
    params.check_sender(call.caller)
    workspace, person_id = call.workspace, call.caller.id
    handout = take_pairs(workspace, person_id, count=params.count, have=set(params.have))
    progress, version = own_progress(workspace, person_id), latest_version(workspace)
    is_idle = not handout.pairs and len(handout.gone) == len(set(params.have))
    return Taken(
        pairs=handout.pairs,
        gone=handout.gone,
        progress=progress,
        guideline=version,
        withdrawn=withdrawn_tickets(workspace, person_id, handout.gone),
        writing_waits=is_idle and has_writing(workspace, person_id),
    )


class SentLabel(SentAnswer):
    ticket: Ticket
    answer: Literal[Answer, "undo"]
    tags: list[Tag] = Field(default=[], max_length=4)


class SentLabels(Sent):
    answers: list[SentLabel] = Field(max_length=200)
    have: OnScreen = Field(default=[])


class Stored(BaseModel):
    receipts: list[Receipt]
    progress: list[OwnRound]
    withdrawn: Withdrawn


@operation(role="annotator", reveals_labels=False)
def give_labels(call: Call, params: SentLabels) -> Stored:
    """Give, revise or undo answers, in order. They are committed before the receipts return."""
    params.check_sender(call.caller)
    submissions = [Submission(**answer.model_dump()) for answer in params.answers]
    workspace, person_id = call.workspace, call.caller.id
    return Stored(
        receipts=record_labels(workspace, person_id, submissions),
        progress=own_progress(workspace, person_id),
        withdrawn=withdrawn_tickets(workspace, person_id, params.have),
    )
