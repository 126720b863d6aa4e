"""The adjudicator's decisions. They are events, and the last that stands is the ruling."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, delete, insert, select

from corpus.adjudication import leases
from corpus.labelling.guidelines import version_for
from corpus.labelling.labels import Receipt, earlier_operation, reused_id
from corpus.language import N_, _
from corpus.records import LABELS
from corpus.relations import Relation
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.item_counts import recount_pairs
from db.tables.labelling import label_events, rulings
from db.tables.pairs import pairs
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


def decision_name(action: str, relation: Relation | None) -> str:
    """Name a decision in one word: its relation, or else yes, no or discard."""
    return relation or ("discard" if action == "broken" else action)


def record_rulings(
    workspace: Workspace, person_id: int, decisions: Sequence[Decision]
) -> list[Receipt]:
    """Apply the decisions in order. Each is committed before its receipt is returned."""
    receipts = []
    for decision in decisions:
        with workspace.write() as connection:
            receipts.append(_record(connection, person_id, decision))
    return receipts


def _record(connection: Connection, person_id: int, decision: Decision) -> Receipt:
    if earlier := earlier_operation(connection, person_id, decision.op_id):
        same = earlier.pair_id == decision.pair
        return Receipt(decision.op_id, "saved") if same else reused_id(decision.op_id)
    if refusal := _refusal(connection, person_id, decision):
        return Receipt(decision.op_id, "refused", _(refusal, number=decision.pair))
    connection.execute(
        insert(label_events).values(
            operation_id=decision.op_id,
            person_id=person_id,
            pair_id=decision.pair,
            action="broken" if decision.answer == "discard" else decision.answer,
            relation=decision.relation,
            counts_as="ruling",
            note=display_text(decision.note) or None,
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
        leases.lease(connection, person_id, {decision.pair: UNDECIDED})  # it is on screen again
    return Receipt(decision.op_id, "saved")


def refresh_ruling(connection: Connection, pair_id: int) -> Row[Any] | None:
    """Make the pair's row in `rulings` say what its events come to, and return that event."""
    connection.execute(delete(rulings).where(rulings.c.pair_id == pair_id))
    if event := standing_ruling(connection, pair_id):
        kept = ("pair_id", "person_id", "relation", "guideline_id", "at")
        ruling = {name: getattr(event, name) for name in kept}
        connection.execute(insert(rulings).values(label=LABELS.get(event.action), **ruling))
    return event


def _refusal(connection: Connection, person_id: int, decision: Decision) -> str | None:
    """Return the message that says why this decision may not be stored, if it may not."""
    found = select(pairs.c.author_id).where(pairs.c.id == decision.pair, visible(pairs))
    pair = connection.execute(found).first()
    if pair is None:
        return N_("A decision was not saved: there is no pair {number}.")
    if pair.author_id == person_id:
        return N_("You wrote pair #{number}, so another adjudicator must decide it.")
    if not _saw_the_ruling(connection, person_id, decision):
        return N_(
            "Your answer on pair #{number} was not saved, because its decision changed after you "
            "saw it."
        )
    return None


def _name(event: Row[Any] | None) -> str:
    return decision_name(event.action, event.relation) if event else UNDECIDED


def _saw_the_ruling(connection: Connection, person_id: int, decision: Decision) -> bool:
    """Say whether storing this decision would overturn only what the person has seen.

    A program need not send `replaces`. It is then taken to have seen its own decisions, and the
    case as it was handed out. If it never took the case, it decides regardless.
    """
    ruling = standing_ruling(connection, decision.pair)
    if ruling is None:
        return True
    seen = decision.replaces
    if seen is None and decision.answer != "undo" and ruling.person_id != person_id:
        seen = leases.decision_seen(connection, person_id, decision.pair)
    return seen is None or _name(ruling) in (
        seen,
        decision_name(decision.answer, decision.relation),
    )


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
