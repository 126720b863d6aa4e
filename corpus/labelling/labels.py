"""Storing an annotator's answer: as an event for the record, and as a vote where it counts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Integer, Row, and_, bindparam, exists, insert, select, update

from corpus.errors import UserError
from corpus.labelling.guidelines import version_for
from corpus.labelling.members import count_answer
from corpus.labelling.practice import answer_shipped, find_shipped
from corpus.labelling.receipts import NEVER_GIVEN, Receipt, record_each, reused_id
from corpus.labelling.slots import LEASE_SECONDS, slot_changed
from corpus.labelling.tasks import Answer, Feedback
from corpus.labelling.tickets import CORRECTED_MEANWHILE, has_like_ticket, tickets_like
from corpus.labelling.votes import Vote, cast_in_free_slot, revise_vote
from corpus.language import _
from corpus.records import LABELS, answer_of
from corpus.relations import Relation, Tag, flipped
from corpus.workspace import Workspace
from db.item_counts import recount, takes_a_slot
from db.tables.labelling import assignments, label_events, round_items, rounds, rulings, sightings
from vietnamese.spelling import display_text

LONGEST_NOTE = 500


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


_person, _pair = bindparam("person", type_=Integer), bindparam("pair", type_=Integer)
_sent_before = and_(
    label_events.c.person_id == _person, label_events.c.operation_id == bindparam("op_id")
)
_SENT_BEFORE = select(*label_events.c["pair_id", "at"]).where(_sent_before)
_ASSIGNMENT = (
    select(
        assignments,
        takes_a_slot.label("holds_slot"),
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
    .where(has_like_ticket, assignments.c.person_id + 0 == _person)
)
_RECORD = insert(label_events)
_ANSWER = update(assignments).where(assignments.c.id == bindparam("assignment"))
_SKIPPED = select(label_events.c.id).filter_by(
    pair_id=_pair, person_id=_person, round_id=bindparam("round"), action="skip"
)
_SIGHTED = select(exists().where(sightings.c.pair_id == _pair, sightings.c.person_id == _person))


def record_labels(
    workspace: Workspace, person_id: int, submissions: Sequence[Submission]
) -> list[Receipt]:
    """Store the answers in order. Each is committed by the time that its receipt is returned."""

    def record(sent: Submission) -> Receipt:
        with workspace.write() as connection:
            return _record(connection, person_id, sent)

    return record_each(workspace, person_id, "label", submissions, record)


def earlier_operation(connection: Connection, person_id: int, op_id: str) -> Row[Any] | None:
    return connection.execute(_SENT_BEFORE, {"person": person_id, "op_id": op_id}).first()


def joined_notes(standing: str | None, new: str | None) -> str | None:
    """Keep both notes of an answer that was given twice, as on two devices."""
    if not (standing and new) or standing in new:
        return new or standing
    return standing if new in standing else f"{standing} / {new}"[:LONGEST_NOTE]


def _record(connection: Connection, person_id: int, sent: Submission) -> Receipt:
    op_id = sent.op_id
    asked = {"person": person_id, "op_id": op_id, **tickets_like(sent.ticket)}
    task = connection.execute(_ASSIGNMENT, asked).first()
    if task is None:
        return _record_shipped(connection, person_id, sent)
    resent = task.earlier_at is not None
    if resent and task.earlier_pair_id != task.pair_id:
        raise reused_id()
    late = task.closed_at is not None and not (resent and task.earlier_at <= task.closed_at)
    if not resent:
        _check_what_was_seen(task, sent, late=late)
        details = _details(task, sent)
        stamp = {"at": time.time(), "guideline_id": version_for(connection, sent.guideline)}
        counts_as = "surplus" if late else _apply(connection, task, sent.answer, details, stamp)
        event = {name: getattr(task, name) for name in ("person_id", "pair_id", "round_id")}
        event |= {"operation_id": op_id, "action": sent.answer, "counts_as": counts_as}
        event |= {"seconds": sent.seconds, "swapped": task.swapped, "hint_visible": task.hints}
        connection.execute(_RECORD, event | details | stamp)
    if late:
        detail = _("The round had closed. Your answer is on record, but it does not count.")
        return Receipt(op_id, "late", detail)
    if task.kind == "practice" and sent.answer in LABELS:
        return Receipt(op_id, "saved", feedback=_feedback(connection, task))
    return Receipt(op_id, "saved")


def _record_shipped(connection: Connection, person_id: int, sent: Submission) -> Receipt:
    """Store an answer to a pair of the shipped practice set, or refuse an unknown ticket."""
    task = find_shipped(connection, person_id, sent.ticket)
    if task is None:
        raise UserError(_(NEVER_GIVEN))
    if not task.is_open:
        return Receipt(sent.op_id, "late", _("The practice round had closed."))
    feedback = answer_shipped(connection, person_id, task, sent.answer, sent.relation)
    return Receipt(sent.op_id, "saved", feedback=feedback)


def _standing_answer(task: Row[Any]) -> str | None:
    """Name the person's present answer as their screen does: by its relation, if it has one."""
    name: str | None = flipped(task.relation, task.swapped) or task.answer
    return name


def _check_what_was_seen(task: Row[Any], sent: Submission, *, late: bool) -> None:
    """Refuse an answer to a corrected text, or one that replaces an answer its sender never saw."""
    if task.ticket != sent.ticket:
        raise UserError(_(CORRECTED_MEANWHILE))
    harmless = (None, sent.replaces, sent.relation or sent.answer)
    if not late and sent.replaces is not None and _standing_answer(task) not in harmless:
        raise UserError(
            _(
                "You had already answered this pair on another device. That answer is kept; you "
                "can change it under My answers."
            )
        )


def _details(task: Row[Any], sent: Submission) -> dict[str, Any]:
    """Return the relation, tags and note to store. A repeat from a second device adds to them."""
    tags, note = set(sent.tags), display_text(sent.note) or None
    standing = _standing_answer(task)
    if standing == (sent.relation or sent.answer) and sent.replaces != standing:
        tags, note = tags.union(task.tags or ()), joined_notes(task.note, note)
    relation = flipped(sent.relation, task.swapped)
    return {"relation": relation, "tags": sorted(tags) or None, "note": note}


def _apply(
    connection: Connection,
    task: Row[Any],
    action: str,
    details: dict[str, Any],
    stamp: dict[str, Any],
) -> str:
    """Make `action` the standing answer, and return what its event counts as.

    An assignment is in one of three states, of which the first two take a slot:

        state     a label        undo           skip or flag
        leased    voted          leased         slotless
        voted     voted          leased         slotless
        slotless  voted, if a    leased, if a   slotless
                  slot is free   slot is free

    It is slotless after a skip, a flag or a lapsed lease. A label that finds no slot is a surplus.
    Gold, practice and rechecked pairs have no slots and no votes.
    """
    whose = {"pair": task.pair_id, "person": task.person_id, "round": task.round_id}
    if task.kind == "practice" and action == "skip" and not connection.scalar(_SKIPPED, whose):
        action = "undo"  # so that it comes back once
    if task.kind == "recheck" and connection.scalar(_SIGHTED, whose):
        return "surplus"  # no longer blind
    label = LABELS.get(action)
    standing = details | {"assignment": task.id, "answer": None if action == "undo" else action}
    lease = stamp["at"] + LEASE_SECONDS if action == "undo" else None
    if change := (label is not None) - (task.answer in LABELS):
        count_answer(connection, task.round_id, task.person_id, change)
    if task.known is not None:
        connection.execute(_ANSWER, standing | {"expires_at": lease})
        return "gold" if task.kind == "regular" else str(task.kind)
    voted = False
    if task.counted:
        revise_vote(connection, task.pair_id, task.person_id, label, details["relation"], **stamp)
        voted = label is not None
    elif not (task.holds_slot or _finds_slot(connection, task)):
        lease = None
    elif label is not None:
        vote = Vote(task.pair_id, task.person_id, 0, task.needed, label, task.round_id, **stamp)
        voted = cast_in_free_slot(connection, vote._replace(relation=details["relation"]))
    connection.execute(_ANSWER, standing | {"counted": voted, "expires_at": lease})
    change = (voted or lease is not None) - task.holds_slot
    slot_changed(connection, task.round_id, task.item_id, task.person_id, change)
    return "surplus" if label is not None and not voted else "vote"


def _finds_slot(connection: Connection, task: Row[Any]) -> bool:
    """Say whether a slotless assignment may take a slot again."""
    # Clear their own skip or flag first, since it may keep the pair out of the queue.
    connection.execute(_ANSWER, {"assignment": task.id, "answer": None, "relation": None})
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
