"""Every answer gets a receipt of its own, and one that fails holds up no other."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeVar

from corpus.errors import Unavailable, UserError
from corpus.labelling import set_aside
from corpus.labelling.set_aside import Cause, Work
from corpus.labelling.tasks import Feedback
from corpus.language import N_, _
from corpus.workspace import Workspace

NEVER_GIVEN = N_("An answer was not saved, because its pair was never given to you.")
Sent = TypeVar("Sent")


@dataclass(frozen=True, slots=True)
class Receipt:
    """The fate of an answer. Gold and surplus labels are `saved`; `late` ones do not count."""

    op_id: str
    status: Literal["saved", "late", "refused"]
    detail: str | None = None
    feedback: Feedback | None = None


def reused_id() -> UserError:
    return UserError(_("This op_id was used for another pair. Give each answer a new one."))


def record_each(
    workspace: Workspace,
    person_id: int,
    work: Work,
    answers: Sequence[Sent],
    record: Callable[[Sent], Receipt],
) -> list[Receipt]:
    """Store the answers in order, and set aside each one that does not count.

    `record` commits one answer or nothing of it. Only a database that cannot be used stops the
    rest, since sending them all again is then right.
    """
    earlier = set_aside.own_rows(workspace, person_id, work) if answers else []
    receipts = []
    for answer in answers:
        sent: dict[str, Any] = asdict(answer)  # type: ignore[call-overload]
        op_id, task = sent["op_id"], set_aside.task_of(sent)
        about_it = [one for one in earlier if one.task == task]
        if overtaken := [one for one in about_it if one.replaced and one.operation_id == op_id]:
            # A later answer has replaced this one, and storing it now would overturn that.
            receipts.append(Receipt(op_id, "refused", overtaken[0].detail))
            continue
        receipt, cause = _attempt(record, answer, op_id)
        receipts.append(receipt)
        if cause:
            set_aside.keep(workspace, person_id, work, sent, cause, receipt.detail or "")
        elif about_it:
            set_aside.note_answered(workspace, person_id, work, op_id, task)
        if cause or about_it:
            earlier = set_aside.own_rows(workspace, person_id, work)
    return receipts


def _attempt(
    record: Callable[[Sent], Receipt], answer: Sent, op_id: str
) -> tuple[Receipt, Cause | None]:
    try:
        receipt = record(answer)
    except Unavailable:
        raise
    except UserError as refusal:
        return Receipt(op_id, "refused", str(refusal)), "refused"
    except Exception:
        logging.getLogger("sanh").exception("The answer %s was set aside", op_id)
        detail = _(
            "The server failed to store one answer, and has set it aside for the lead. Your other "
            "answers are not affected."
        )
        return Receipt(op_id, "refused", detail), "fault"
    return receipt, "late" if receipt.status == "late" else None
