"""What a writer does, and how the lead follows it."""

from pydantic import BaseModel, ConfigDict, Field

from annotator.operations.base import Call, Params, operation
from annotator.operations.labelling import OnScreen, QueueRequest, Ticket, Withdrawn
from annotator.operations.outbox import OperationId, Seconds, Sent
from corpus.labelling.receipts import Receipt
from corpus.writing import report, tasks
from corpus.writing.storing import Writing, record_writing
from corpus.writing.tasks import WritingProgress, WritingTask

REVISABLE_SHOWN = 100


class TakenWriting(BaseModel):
    tasks: list[WritingTask]
    gone: list[str] = Field(description="The tickets in `have` that are no longer leased to you.")
    progress: list[WritingProgress]
    withdrawn: Withdrawn


@operation(role="annotator", reveals_labels=False)
def take_writing(call: Call, params: QueueRequest) -> TakenWriting:
    """Lease writing tasks, those that the caller already holds first."""
    params.check_sender(call.caller)
    workspace, person_id = call.workspace, call.caller.id
    taken, gone = tasks.take_writing(workspace, person_id, count=params.count, have=params.have)
    return TakenWriting(
        tasks=taken,
        gone=gone,
        progress=tasks.writing_progress(workspace, person_id),
        withdrawn=tasks.withdrawn_tasks(workspace, person_id, gone),
    )


class SentPair(BaseModel):
    model_config = ConfigDict(extra="forbid")

    op_id: OperationId
    ticket: Ticket
    sentence1: str = ""
    sentence2: str = ""
    skip: bool = Field(False, description="Pass the task on, and withdraw what you wrote for it.")
    seconds: Seconds = None


class SentPairs(Sent):
    answers: list[SentPair] = Field(max_length=200)
    have: OnScreen = Field(default=[])


class StoredWriting(BaseModel):
    receipts: list[Receipt]
    progress: list[WritingProgress]
    withdrawn: Withdrawn


@operation(role="annotator", reveals_labels=False)
def write_pairs(call: Call, params: SentPairs) -> StoredWriting:
    """Store, revise or skip, in order. Pairs are committed before the receipts return."""
    params.check_sender(call.caller)
    workspace, person_id = call.workspace, call.caller.id
    answers = [Writing(**answer.model_dump()) for answer in params.answers]
    receipts = record_writing(workspace, person_id, answers)
    return StoredWriting(
        receipts=receipts,
        progress=tasks.writing_progress(workspace, person_id),
        withdrawn=tasks.withdrawn_tasks(workspace, person_id, params.have),
    )


@operation(role="annotator", reveals_labels=False)
def own_writing(call: Call, params: Params) -> list[WritingTask]:
    """List the caller's newest pairs that nobody has been given yet, and that may be revised."""
    return tasks.revisable_tasks(call.workspace, call.caller.id, limit=REVISABLE_SHOWN)


@operation(role="adjudicator", reveals_labels=True)
def writers(call: Call, params: Params) -> list[report.WriterRecord]:
    """Report each writer's pace, and how often the others confirmed the intended label."""
    return report.writer_records(call.workspace)
