"""The answers that did not count: listing them, and storing again those that a fault kept out."""

from typing import Annotated

from pydantic import Field

from annotator.operations.base import Call, Params, operation
from annotator.operations.outbox import OperationId, Sent
from corpus.accounts.people import get_person
from corpus.adjudication.rulings import Decision, record_rulings
from corpus.labelling import set_aside
from corpus.labelling.labels import Submission, record_labels
from corpus.labelling.receipts import Receipt
from corpus.labelling.set_aside import MOST_LISTED, SetAside, Work
from corpus.language import _, speaking
from corpus.writing.storing import Writing, record_writing


@operation(role="annotator", reveals_labels=False)
def own_set_aside(call: Call, params: Params) -> list[SetAside]:
    """List the caller's answers that did not count, and that they have not given again."""
    return set_aside.list_set_aside(call.workspace, call.caller.id)


@operation(role="administrator", reveals_labels=False)
def all_set_aside(call: Call, params: Params) -> list[SetAside]:
    """List everyone's answers that did not count, without what they say."""
    return set_aside.list_set_aside(call.workspace)


class Read(Params):
    ids: list[int] = Field(max_length=MOST_LISTED)


@operation(role="annotator", reveals_labels=False)
def dismiss_own_set_aside(call: Call, params: Read) -> None:
    """Take these answers off the caller's own list."""
    set_aside.mark_read(call.workspace, params.ids, call.caller.id)


@operation(role="administrator", reveals_labels=False)
def dismiss_set_aside(call: Call, params: Read) -> None:
    """Take these answers off the lead's list."""
    set_aside.mark_read(call.workspace, params.ids)


class Unreadable(Sent):
    work: Work
    op_id: OperationId
    task: str = Field(pattern="^[0-9a-f]{0,64}$", description="Its ticket, or its pair's number.")
    problem: Annotated[str, Field(max_length=500, description="What the server said of it.")]


@operation(role="annotator", reveals_labels=False)
def set_unreadable_aside(call: Call, params: Unreadable) -> Receipt:
    """Record an answer for which a whole request is refused, so that its sender can go on."""
    params.check_sender(call.caller)
    detail = _(
        "The server could not read one answer, and has set it aside ({problem}). Answer it again.",
        problem=params.problem,
    )
    sent = {"op_id": params.op_id, "ticket": params.task}
    set_aside.keep(call.workspace, call.caller.id, params.work, sent, "malformed", detail)
    return Receipt(params.op_id, "refused", detail)


@operation(role="administrator", reveals_labels=False)
def retry_set_aside(call: Call, params: Params) -> int:
    """Store the answers that a fault kept out, as their authors', and count those that went in."""
    workspace, receipts = call.workspace, []
    for person_id, work, sent in set_aside.failed_answers(workspace):
        with speaking(get_person(workspace, person_id).language):
            if work == "label":
                receipts += record_labels(workspace, person_id, [Submission(**sent)])
            elif work == "writing":
                receipts += record_writing(workspace, person_id, [Writing(**sent)])
            else:
                receipts += record_rulings(workspace, person_id, [Decision(**sent)])
    return sum(receipt.status == "saved" for receipt in receipts)
