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
    delete,
    exists,
    insert,
    or_,
    select,
    update,
)

from corpus.labelling.guidelines import LATEST_VERSION, current_version
from corpus.labelling.slots import LEASE_SECONDS, count_pairing, holds_place
from corpus.labelling.tasks import Answer, Tag
from corpus.language import _
from corpus.text.spelling import display_text
from corpus.workspace import Workspace
from db.item_counts import recount
from db.tables.labelling import (
    assignments,
    label_events,
    round_items,
    round_members,
    rounds,
    rulings,
    sightings,
    votes,
)
from db.tables.people import full_views

LABELS = {"no": 0, "yes": 1}
LONGEST_NOTE = 500
# One long transaction would keep everyone else's labels waiting.
_ANSWERS_PER_WRITE = 20


@dataclass(frozen=True, slots=True)
class Operation:
    """Sending one `op_id` again changes nothing."""

    op_id: str
    ticket: str
    answer: Answer | Literal["undo"]
    tags: Sequence[Tag] = ()
    note: str = ""
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Feedback:
    answer: Literal["yes", "no"]
    note: str


@dataclass(frozen=True, slots=True)
class Receipt:
    """A gold or surplus label is just `saved` too. `late` ones are only on record."""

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
        LATEST_VERSION.scalar_subquery().label("guideline_id"),
        round_items.c.answer.label("known"),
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
_COUNT = (
    update(round_members)
    .where(round_members.c.round_id == bindparam("round"), round_members.c.person_id == _person)
    .values(labelled=round_members.c.labelled + bindparam("change"))
)
_own_vote = and_(votes.c.pair_id == _pair, votes.c.person_id == _person)
_sighted = exists().where(sightings.c.pair_id == _pair, sightings.c.person_id == _person)
_SIGHTED = select(_sighted)
# Feedback is anything after which a change of mind may have been someone else's idea.
_HAD_FEEDBACK = select(
    or_(
        _sighted,
        exists().where(label_events.c.pair_id == _pair, label_events.c.counts_as == "ruling"),
        exists().where(full_views.c.person_id == _person, full_views.c.closes_at >= votes.c.at),
    )
).where(_own_vote)
_PLACES = select(*votes.c["person_id", "slot"]).where(votes.c.pair_id == _pair)
_VOTE, _REVISE, _RETRACT = insert(votes), update(votes).where(_own_vote), delete(votes)
_RETRACT = _RETRACT.where(_own_vote)


def record_labels(
    workspace: Workspace, person_id: int, operations: Sequence[Operation]
) -> list[Receipt]:
    """Apply the operations in order. Each is committed by the time that its receipt is returned."""
    receipts = []
    for start in range(0, len(operations), _ANSWERS_PER_WRITE):
        with workspace.write() as connection:
            for operation in operations[start : start + _ANSWERS_PER_WRITE]:
                receipts.append(_record(connection, person_id, operation))
    return receipts


def earlier_operation(connection: Connection, person_id: int, op_id: str) -> Row[Any] | None:
    return connection.execute(_SENT_BEFORE, {"person": person_id, "op_id": op_id}).first()


def reused_id(op_id: str) -> Receipt:
    detail = _("This op_id was used for another pair. Give each answer a new one.")
    return Receipt(op_id, "refused", detail)


def _record(connection: Connection, person_id: int, operation: Operation) -> Receipt:
    op_id = operation.op_id
    task = connection.execute(
        _ASSIGNMENT, {"person": person_id, "ticket": operation.ticket, "op_id": op_id}
    ).first()
    if task is None:
        detail = _("An answer was not saved, because its pair was never given to you.")
        return Receipt(op_id, "refused", detail)
    resent = task.earlier_at is not None
    if resent and task.earlier_pair_id != task.pair_id:
        return reused_id(op_id)
    late = task.closed_at is not None and not (resent and task.earlier_at <= task.closed_at)
    if not resent:
        said = {
            "tags": sorted(set(operation.tags)) or None,
            "note": display_text(operation.note) or None,
        }
        guideline = task.guideline_id or current_version(connection)
        stamp = {"at": time.time(), "guideline_id": guideline}
        counts_as = "surplus" if late else _apply(connection, task, operation.answer, said, stamp)
        event = {name: getattr(task, name) for name in ("person_id", "pair_id", "round_id")}
        event |= {"operation_id": op_id, "action": operation.answer, "counts_as": counts_as}
        event |= {"seconds": operation.seconds, "swapped": task.swapped, "hint_visible": task.hints}
        connection.execute(_RECORD, event | said | stamp)
    if late:
        detail = _("The round had closed. Your answer is on record, but it does not count.")
        return Receipt(op_id, "late", detail)
    if task.kind == "practice" and operation.answer in LABELS:
        return Receipt(op_id, "saved", feedback=_feedback(connection, task))
    return Receipt(op_id, "saved")


def _apply(
    connection: Connection, task: Row[Any], action: str, said: dict[str, Any], stamp: dict[str, Any]
) -> str:
    """Make `action` the standing answer, and return what it counts as."""
    undone = action == "undo"
    own = {"assignment": task.id}
    # After an undo the pair is the person's again, if it still has a place for them.
    lease = stamp["at"] + LEASE_SECONDS if undone else None
    standing = own | said | {"answer": None if undone else action}
    if change := (action in LABELS) - (task.answer in LABELS):
        counter = {"round": task.round_id, "person": task.person_id, "change": change}
        connection.execute(_COUNT, counter)
    if task.known is not None:
        connection.execute(_ANSWER, standing | {"expires_at": lease})
        return "practice" if task.kind == "practice" else "gold"
    has_place = holds_place(task) or _finds_place(connection, task, standing)
    counted = has_place and _vote(connection, task, LABELS.get(action), stamp)
    lease = lease if has_place else None
    connection.execute(_ANSWER, standing | {"counted": counted, "expires_at": lease})
    if change := (counted or lease is not None) - holds_place(task):
        count_pairing(
            connection,
            round_id=task.round_id,
            item_id=task.item_id,
            person_id=task.person_id,
            change=change,
        )
    recount(connection, task.item_id)
    return "surplus" if action in LABELS and not counted else "vote"


def _finds_place(connection: Connection, task: Row[Any], standing: dict[str, Any]) -> bool:
    """For someone whose lease ran out, or who skipped or flagged the pair before."""
    connection.execute(_ANSWER, standing | {"answer": None})  # their own flag may be in the way
    whose = {"pair": task.pair_id, "person": task.person_id}
    return recount(connection, task.item_id) > 0 and not connection.scalar(_SIGHTED, whose)


def _vote(connection: Connection, task: Row[Any], label: int | None, stamp: dict[str, Any]) -> bool:
    """Cast, change or (with no label) withdraw a vote. Returns whether one stands afterwards."""
    whose = {"pair": task.pair_id, "person": task.person_id}
    labels = {"label": label, "blind_label": label}
    if task.counted:
        if connection.scalar(_HAD_FEEDBACK, whose):
            # Withdrawing it would take a disagreement out of kappa.
            if label is not None:
                connection.execute(_REVISE, whose | {"label": label})
            return True
        if label is None:
            connection.execute(_RETRACT, whose)
        else:
            connection.execute(_REVISE, whose | labels | stamp)
        return label is not None
    if label is None:
        return False
    # An import may have brought labels for this pair since it was leased.
    taken = {person: slot for person, slot in connection.execute(_PLACES, whose)}
    free = set(range(task.needed)) - set(taken.values())
    if not free or task.person_id in taken:
        return False
    vote = {name: getattr(task, name) for name in ("pair_id", "person_id", "round_id", "needed")}
    connection.execute(_VOTE, vote | labels | stamp | {"slot": min(free)})
    return True


def _feedback(connection: Connection, task: Row[Any]) -> Feedback:
    """The known label, with the adjudicator's reason where there is one."""
    note = connection.scalar(
        select(label_events.c.note)
        .join(rulings, rulings.c.pair_id == label_events.c.pair_id)
        .where(rulings.c.pair_id == task.pair_id, label_events.c.at == rulings.c.at)
        .where(label_events.c.counts_as == "ruling")
    )
    return Feedback("yes" if task.known else "no", note or "")
