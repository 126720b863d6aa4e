"""Storing what a person says about a pair: an event for the record, and what it comes to."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import (
    Connection,
    Integer,
    Row,
    and_,
    bindparam,
    exists,
    insert,
    select,
    update,
)

from corpus.labelling.guidelines import version_for
from corpus.labelling.members import count_answer
from corpus.labelling.practice import answer_shipped, find_shipped
from corpus.labelling.slots import LEASE_SECONDS, holds_slot, slot_changed
from corpus.labelling.tasks import Answer, Feedback
from corpus.labelling.votes import Vote, cast_in_free_slot, revise_vote
from corpus.language import _
from corpus.records import LABELS, answer_of
from corpus.relations import Relation, Tag, flipped
from corpus.workspace import Workspace
from db.item_counts import recount
from db.tables.labelling import (
    assignments,
    label_events,
    round_items,
    rounds,
    rulings,
    sightings,
)
from vietnamese.spelling import display_text

LONGEST_NOTE = 500
# One long transaction would keep everyone else's labels waiting.
_ANSWERS_PER_WRITE = 20


@dataclass(frozen=True, slots=True)
class Submission:
    """One answer as it was sent. Sending one `op_id` again changes nothing."""

    op_id: str
    ticket: str
    answer: Answer | Literal["undo"]
    tags: Sequence[Tag] = ()
    note: str = ""
    seconds: float | None = None
    # In the order shown.
    relation: Relation | None = None
    # The guideline's version, and the standing answer, as the sender's screen knew them.
    guideline: int | None = None
    replaces: str | None = None


@dataclass(frozen=True, slots=True)
class Receipt:
    """The fate of an answer. Gold and surplus labels are `saved`; `late` ones do not count."""

    op_id: str
    status: Literal["saved", "late", "refused"]
    detail: str | None = None
    feedback: Feedback | None = None


_person, _pair = bindparam("person", type_=Integer), bindparam("pair", type_=Integer)
_sent_before = and_(
    label_events.c.person_id == _person, label_events.c.operation_id == bindparam("op_id")
)
_SENT_BEFORE = select(*label_events.c["pair_id", "at"]).where(_sent_before)
_ASSIGNMENT = (
    select(
        assignments,
        label_events.c.pair_id.label("earlier_pair_id"),
        label_events.c.at.label("earlier_at"),
        round_items.c.answer.label("known"),
        round_items.c.relation.label("known_relation"),
        *round_items.c["round_id", "needed"],
        *rounds.c["kind", "hints", "closed_at"],
    )
    .join_from(assignments, round_items)
    .join(rounds)
    .outerjoin(label_events, _sent_before)
    .where(assignments.c.ticket == bindparam("ticket"), assignments.c.person_id == _person)
)
_RECORD = insert(label_events)
_ANSWER = update(assignments).where(assignments.c.id == bindparam("assignment"))
_SIGHTED = select(exists().where(sightings.c.pair_id == _pair, sightings.c.person_id == _person))


def record_labels(
    workspace: Workspace, person_id: int, submissions: Sequence[Submission]
) -> list[Receipt]:
    """Store the answers in order. Each is committed by the time that its receipt is returned."""
    receipts = []
    for start in range(0, len(submissions), _ANSWERS_PER_WRITE):
        with workspace.write() as connection:
            for sent in submissions[start : start + _ANSWERS_PER_WRITE]:
                receipts.append(_record(connection, person_id, sent))
    return receipts


def earlier_operation(connection: Connection, person_id: int, op_id: str) -> Row[Any] | None:
    return connection.execute(_SENT_BEFORE, {"person": person_id, "op_id": op_id}).first()


def reused_id(op_id: str) -> Receipt:
    detail = _("This op_id was used for another pair. Give each answer a new one.")
    return Receipt(op_id, "refused", detail)


def _record(connection: Connection, person_id: int, sent: Submission) -> Receipt:
    op_id = sent.op_id
    task = connection.execute(
        _ASSIGNMENT, {"person": person_id, "ticket": sent.ticket, "op_id": op_id}
    ).first()
    if task is None:
        return _record_shipped(connection, person_id, sent)
    resent = task.earlier_at is not None
    if resent and task.earlier_pair_id != task.pair_id:
        return reused_id(op_id)
    late = task.closed_at is not None and not (resent and task.earlier_at <= task.closed_at)
    if not (resent or late) and _changed_elsewhere(task, sent):
        detail = _(
            "You had already answered this pair on another device. That answer is kept; you can "
            "change it under My answers."
        )
        return Receipt(op_id, "refused", detail)
    if not resent:
        said = {
            "relation": flipped(sent.relation, task.swapped),
            "tags": sorted(set(sent.tags)) or None,
            "note": display_text(sent.note) or None,
        }
        stamp = {"at": time.time(), "guideline_id": version_for(connection, sent.guideline)}
        counts_as = "surplus" if late else _apply(connection, task, sent.answer, said, stamp)
        event = {name: getattr(task, name) for name in ("person_id", "pair_id", "round_id")}
        event |= {"operation_id": op_id, "action": sent.answer, "counts_as": counts_as}
        event |= {"seconds": sent.seconds, "swapped": task.swapped, "hint_visible": task.hints}
        connection.execute(_RECORD, event | said | stamp)
    if late:
        detail = _("The round had closed. Your answer is on record, but it does not count.")
        return Receipt(op_id, "late", detail)
    if task.kind == "practice" and sent.answer in LABELS:
        return Receipt(op_id, "saved", feedback=_feedback(connection, task))
    return Receipt(op_id, "saved")


def _record_shipped(connection: Connection, person_id: int, sent: Submission) -> Receipt:
    """Store an answer whose ticket is of no pair of the corpus, so at best of the practice set."""
    task = find_shipped(connection, person_id, sent.ticket)
    if task is None:
        detail = _("An answer was not saved, because its pair was never given to you.")
        return Receipt(sent.op_id, "refused", detail)
    if not task.is_open:
        return Receipt(sent.op_id, "late", _("The practice round had closed."))
    feedback = answer_shipped(connection, person_id, task, sent.answer, sent.relation)
    return Receipt(sent.op_id, "saved", feedback=feedback)


def _changed_elsewhere(task: Row[Any], sent: Submission) -> bool:
    """Say whether `sent` would replace an answer that its sender has not seen."""
    standing = flipped(task.relation, task.swapped) or task.answer
    known = (None, sent.replaces, sent.relation or sent.answer)
    return sent.replaces is not None and standing not in known


def _apply(
    connection: Connection, task: Row[Any], action: str, said: dict[str, Any], stamp: dict[str, Any]
) -> str:
    """Make `action` the standing answer, and return what its event counts as.

    An assignment is in one of three states, of which the first two take a slot:

        state     a label        undo           skip or flag
        leased    voted          leased         slotless
        voted     voted          leased         slotless
        slotless  voted, if a    leased, if a   slotless
                  slot is free   slot is free

    It is slotless after a skip, a flag or a lapsed lease. A label that finds no slot is a surplus.
    Gold and practice pairs have no slots and no votes.
    """
    label = LABELS.get(action)
    standing = said | {"assignment": task.id, "answer": None if action == "undo" else action}
    lease = stamp["at"] + LEASE_SECONDS if action == "undo" else None
    if change := (label is not None) - (task.answer in LABELS):
        count_answer(connection, task.round_id, task.person_id, change)
    if task.known is not None:
        connection.execute(_ANSWER, standing | {"expires_at": lease})
        return "practice" if task.kind == "practice" else "gold"
    voted = False
    if task.counted:
        revise_vote(connection, task.pair_id, task.person_id, label, said["relation"], **stamp)
        voted = label is not None
    elif not (holds_slot(task) or _finds_slot(connection, task, standing)):
        lease = None
    elif label is not None:
        vote = Vote(task.pair_id, task.person_id, 0, task.needed, label, task.round_id, **stamp)
        voted = cast_in_free_slot(connection, vote._replace(relation=said["relation"]))
    connection.execute(_ANSWER, standing | {"counted": voted, "expires_at": lease})
    change = (voted or lease is not None) - holds_slot(task)
    slot_changed(connection, task.round_id, task.item_id, task.person_id, change)
    return "surplus" if label is not None and not voted else "vote"


def _finds_slot(connection: Connection, task: Row[Any], standing: dict[str, Any]) -> bool:
    """Say whether a slotless assignment may take a slot again."""
    connection.execute(_ANSWER, standing | {"answer": None})  # their own flag may be in the way
    whose = {"pair": task.pair_id, "person": task.person_id}
    return recount(connection, task.item_id) > 0 and not connection.scalar(_SIGHTED, whose)


def _feedback(connection: Connection, task: Row[Any]) -> Feedback:
    """Return the known label, with the adjudicator's reason where there is one."""
    note = connection.scalar(
        select(label_events.c.note)
        .join(rulings, rulings.c.pair_id == label_events.c.pair_id)
        .where(rulings.c.pair_id == task.pair_id, label_events.c.at == rulings.c.at)
        .where(label_events.c.counts_as == "ruling")
    )
    return Feedback(answer_of(task.known), note or "", flipped(task.known_relation, task.swapped))
