"""Answers that did not count, kept for their author and for the lead to see."""

import json
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from corpus.pairs.final_labels import select_pairs, usable
from corpus.retranslation import retranslated
from corpus.workspace import Workspace
from db.tables.labelling import assignments, label_events, set_aside_answers
from db.tables.pairs import pairs
from db.tables.people import people
from db.tables.writing import prompts, writing_events, writing_tasks

Work = Literal["label", "writing", "ruling"]
# The server failed, could not read the answer, refused it, or got it after its round had closed.
Cause = Literal["fault", "malformed", "refused", "late"]
MOST_LISTED = 500

_aside = set_aside_answers.c
_OWN = select(*_aside["operation_id", "task", "detail", "replaced"]).where(
    _aside.person_id == bindparam("person"), _aside.work == bindparam("work")
)


@dataclass(frozen=True, slots=True)
class SetAside:
    """An answer that did not count.

    Only its author is told the `sentences` and the `answer`, and only the lead the `pair`.
    """

    id: int
    person: str
    work: Work
    cause: Cause
    detail: str
    at: float
    pair: int | None = None
    sentences: tuple[str, str] | None = None
    answer: str | None = None


def task_of(sent: Mapping[str, Any]) -> str:
    """Return what an answer is about: its ticket, or for a ruling the pair's number."""
    return str(sent.get("ticket") or sent.get("pair") or "")[:64]


def own_rows(workspace: Workspace, person_id: int, work: Work) -> Sequence[Row[Any]]:
    with workspace.read(snapshot=False) as connection:
        return connection.execute(_OWN, {"person": person_id, "work": work}).all()


def keep(
    workspace: Workspace,
    person_id: int,
    work: Work,
    sent: Mapping[str, Any],
    cause: Cause,
    detail: str,
) -> None:
    """Set an answer aside. Doing so again changes only the cause, so what was read stays read."""
    key = {"person_id": person_id, "work": work, "operation_id": sent["op_id"]}
    # Refused writing is not kept, since it may repeat an article that was taken down.
    keeps_text = work != "writing" or cause == "fault"
    outcome = {"cause": cause, "detail": detail, "sent": json.dumps(sent) if keeps_text else None}
    with workspace.write() as connection:
        task = task_of(sent)
        outcome |= {"task": task, "pair_id": _pair_of(connection, person_id, work, task)}
        again = update(set_aside_answers).filter_by(**key).values(outcome)
        if not connection.execute(again).rowcount:
            connection.execute(insert(set_aside_answers).values(at=time.time(), **key, **outcome))


def _pair_of(connection: Connection, person_id: int, work: Work, task: str) -> Any:
    if work == "ruling":
        number = int(task) if task.isascii() and task.isdecimal() and len(task) < 10 else 0
        return connection.scalar(select(pairs.c.id).where(pairs.c.id == number))
    if work == "label":
        own = select(assignments.c.pair_id).filter_by(ticket=task, person_id=person_id)
        return connection.scalar(own)
    own = select(prompts.c.parent_id).join(writing_tasks)
    return connection.scalar(own.filter_by(ticket=task, person_id=person_id))


def note_answered(workspace: Workspace, person_id: int, work: Work, op_id: str, task: str) -> None:
    """Note that an answer to this task was stored, which replaces those set aside before it."""
    own = (_aside.person_id == person_id, _aside.work == work, _aside.task == task)
    event = (writing_events if work == "writing" else label_events).c
    # An answer that is only sent again replaces none that came after it.
    is_older = exists().where(
        event.person_id == person_id, event.operation_id == op_id, event.at < _aside.at
    )
    with workspace.write() as connection:
        connection.execute(delete(set_aside_answers).where(*own, _aside.operation_id == op_id))
        replaced = update(set_aside_answers).where(*own, ~is_older)
        connection.execute(replaced.values(replaced=True, sent=None))


def list_set_aside(workspace: Workspace, author_id: int | None = None) -> list[SetAside]:
    """Return the answers that their author, or else the lead, has yet to read, the newest first."""
    query = select(set_aside_answers, *people.c["name", "language"]).join(people)
    query = query.where(~_aside.replaced).order_by(_aside.id.desc()).limit(MOST_LISTED)
    with workspace.read() as connection:
        if author_id is None:
            rows = connection.execute(query.where(~_aside.read_by_lead))
            return [SetAside(*_outline(row), pair=row.pair_id) for row in rows]
        own = query.where(_aside.person_id == author_id, ~_aside.read_by_author)
        return [_for_author(connection, row) for row in connection.execute(own).all()]


def _outline(row: Row[Any]) -> tuple[int, str, Work, Cause, str, float]:
    return row.id, row.name, row.work, row.cause, retranslated(row.detail, row.language), row.at


def _for_author(connection: Connection, row: Row[Any]) -> SetAside:
    sent = json.loads(row.sent or "{}")
    pair = connection.execute(select_pairs().where(pairs.c.id == row.pair_id, usable())).first()
    swapped = connection.scalar(select(assignments.c.swapped).filter_by(ticket=row.task))
    texts = pair and (pair.sentence1, pair.sentence2)
    return SetAside(
        *_outline(row),
        sentences=texts[::-1] if texts and swapped else texts,
        answer=None if row.cause == "malformed" else sent.get("relation") or sent.get("answer"),
    )


def mark_read(workspace: Workspace, ids: Collection[int], author_id: int | None = None) -> None:
    """Take these answers off their author's list, or else off the lead's."""
    chosen = update(set_aside_answers).where(_aside.id.in_(ids))
    own = chosen.where(_aside.person_id == author_id).values(read_by_author=True)
    with workspace.write() as connection:
        connection.execute(own if author_id else chosen.values(read_by_lead=True))


def failed_answers(workspace: Workspace) -> list[tuple[int, Work, dict[str, Any]]]:
    """Return (author, work, answer) for each that the server failed to store, the oldest first."""
    failed = select(*_aside["person_id", "work", "sent"]).order_by(_aside.id)
    failed = failed.where(_aside.cause == "fault", _aside.sent.is_not(None))
    with workspace.read() as connection:
        return [(id_, work, json.loads(sent)) for id_, work, sent in connection.execute(failed)]
