"""The adjudicator's decisions. They are events, and the last that stands is the ruling."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, delete, insert, select

from corpus.adjudication import leases
from corpus.errors import UserError
from corpus.labelling.eligibility import may_settle
from corpus.labelling.guidelines import version_for
from corpus.labelling.labels import earlier_operation, joined_notes
from corpus.labelling.receipts import Receipt, record_each, reused_id
from corpus.language import N_, _
from corpus.pairs.withholding import REVISED
from corpus.records import LABELS
from corpus.relations import Relation
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.item_counts import recount_pairs
from db.tables.labelling import label_events, rulings
from db.tables.pairs import base_pairs, pairs
from vietnamese.spelling import display_text

UNDECIDED = "none"


@dataclass(frozen=True, slots=True)
class Decision:
    """An adjudicator's answer on a pair. `undo` withdraws their own last one."""

    op_id: str
    pair: int
    answer: Literal["yes", "no", "discard", "undo"]
    note: str = ""
    seconds: float | None = None
    relation: Relation | None = None
    # The guideline's version on the screen.
    guideline: int | None = None
    # The `decision_name` of the ruling that the person saw, or `UNDECIDED`.
    replaces: str | None = None
    # The `correction` of the case that the person saw.
    correction: int | None = None

    @property
    def name(self) -> str:
        return decision_name(self.answer, self.relation)


def decision_name(action: str, relation: Relation | None) -> str:
    """Name a decision in one word: its relation, or else yes, no or discard."""
    return relation or ("discard" if action == "broken" else action)


def record_rulings(
    workspace: Workspace, person_id: int, decisions: Sequence[Decision]
) -> list[Receipt]:
    """Apply the decisions in order. Each is committed before its receipt is returned."""

    def record(decision: Decision) -> Receipt:
        with workspace.write() as connection:
            return _record(connection, person_id, decision)

    return record_each(workspace, person_id, "ruling", decisions, record)


def _record(connection: Connection, person_id: int, decision: Decision) -> Receipt:
    if earlier := earlier_operation(connection, person_id, decision.op_id):
        if earlier.pair_id != decision.pair:
            raise reused_id()
        return Receipt(decision.op_id, "saved")
    standing = standing_ruling(connection, decision.pair)
    if refusal := _refusal(connection, person_id, decision, standing):
        raise UserError(_(refusal, number=decision.pair))
    connection.execute(
        insert(label_events).values(
            operation_id=decision.op_id,
            person_id=person_id,
            pair_id=decision.pair,
            action="broken" if decision.answer == "discard" else decision.answer,
            relation=decision.relation,
            counts_as="ruling",
            note=_note(person_id, decision, standing),
            at=time.time(),
            seconds=decision.seconds,
            guideline_id=version_for(connection, decision.guideline),
        )
    )
    event = refresh_ruling(connection, decision.pair)
    recount_pairs(connection, [decision.pair])
    if decision.answer != "undo":
        leases.note_decided(connection, person_id, decision.pair, _name(event))
    elif not event:
        leases.note_undone(connection, person_id, decision.pair, UNDECIDED)
    return Receipt(decision.op_id, "saved")


def refresh_ruling(connection: Connection, pair_id: int) -> Row[Any] | None:
    """Rewrite the pair's row in `rulings` from its standing decision, and return that event."""
    connection.execute(delete(rulings).where(rulings.c.pair_id == pair_id))
    if event := standing_ruling(connection, pair_id):
        kept = ("pair_id", "person_id", "relation", "guideline_id", "at")
        ruling = {name: getattr(event, name) for name in kept}
        connection.execute(insert(rulings).values(label=LABELS.get(event.action), **ruling))
    return event


def _refusal(
    connection: Connection, person_id: int, decision: Decision, standing: Row[Any] | None
) -> str | None:
    """Return the message that says why this decision may not be stored, if it may not."""
    found = select(pairs.c.withheld, may_settle(person_id).label("allowed")).where(
        pairs.c.id == decision.pair, visible(pairs)
    )
    pair = connection.execute(found).first()
    if pair is None or pair.withheld == REVISED:
        return N_("A decision was not saved: there is no pair {number}.")
    if not pair.allowed:
        return N_("You wrote pair #{number}, so another adjudicator must decide it.")
    published = select(base_pairs.c.label).where(base_pairs.c.pair_id == decision.pair)
    if decision.answer != "undo" and connection.scalar(published) is not None:
        return N_("Pair #{number} belongs to a base corpus, which keeps its published label.")
    if decision.answer != "undo" and not _saw_the_text(connection, person_id, decision):
        return N_(
            "Your answer on pair #{number} was not saved, because the pair was corrected after you "
            "saw it."
        )
    if standing and not _saw_the_ruling(connection, person_id, decision, standing):
        return N_(
            "Your answer on pair #{number} was not saved, because its decision changed after you "
            "saw it."
        )
    return None


def _note(person_id: int, decision: Decision, standing: Row[Any] | None) -> str | None:
    """Return the note to store. One's own decision, repeated from a second tab, adds to it."""
    note = display_text(decision.note) or None
    is_repeat = _name(standing) == decision.name and decision.replaces != decision.name
    if standing and standing.person_id == person_id and is_repeat:
        return joined_notes(standing.note, note)
    return note


def _saw_the_text(connection: Connection, person_id: int, decision: Decision) -> bool:
    """Say whether the decision is about the pair's present text.

    A program that sends no `correction` is taken to have seen the case as it was handed out.
    """
    seen = decision.correction
    if seen is None and (lease := leases.last_seen(connection, person_id, decision.pair)):
        seen = lease.correction_seen
    return seen in (None, connection.scalar(select(leases.latest_correction(decision.pair))))


def _saw_the_ruling(
    connection: Connection, person_id: int, decision: Decision, standing: Row[Any]
) -> bool:
    """Say whether storing this decision would overturn only what the person has seen.

    A program need not send `replaces`. It is then taken to have seen its own decisions, and the
    case as it was handed out. If it never took the case, it decides regardless.
    """
    seen = decision.replaces
    if seen is None and decision.answer != "undo" and standing.person_id != person_id:
        lease = leases.last_seen(connection, person_id, decision.pair)
        seen = lease.decision_seen if lease else None
    return seen is None or _name(standing) in (seen, decision.name)


def _name(event: Row[Any] | None) -> str:
    return decision_name(event.action, event.relation) if event else UNDECIDED


def standing_ruling(connection: Connection, pair_id: int) -> Row[Any] | None:
    """Return the event of the pair's last decision that was not undone."""
    standing: list[Row[Any]] = []
    for event in connection.execute(
        select(label_events)
        .where(label_events.c.pair_id == pair_id, label_events.c.counts_as == "ruling")
        .order_by(label_events.c.id)
    ):
        if event.action != "undo":
            standing.append(event)
        elif own := [earlier for earlier in standing if earlier.person_id == event.person_id]:
            standing.remove(own[-1])
    return standing[-1] if standing else None
