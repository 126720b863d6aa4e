"""The adjudicator's decisions. They are events, and the last that stands is the ruling."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, delete, insert, select

from corpus.labelling.guidelines import current_version
from corpus.labelling.labels import Receipt, earlier_operation, reused_id
from corpus.language import _
from corpus.records import LABELS
from corpus.text.spelling import display_text
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.item_counts import recount_pairs
from db.tables.labelling import label_events, rulings
from db.tables.pairs import pairs


@dataclass(frozen=True, slots=True)
class Decision:
    """An adjudicator's answer on a pair. `undo` withdraws their own last one."""

    op_id: str
    pair: int
    answer: Literal["yes", "no", "discard", "undo"]
    note: str = ""
    seconds: float | None = None


def record_rulings(
    workspace: Workspace, person_id: int, decisions: Sequence[Decision]
) -> list[Receipt]:
    receipts = []
    for decision in decisions:
        with workspace.write() as connection:
            receipts.append(_record(connection, person_id, decision))
    return receipts


def _record(connection: Connection, person_id: int, decision: Decision) -> Receipt:
    if earlier := earlier_operation(connection, person_id, decision.op_id):
        same = earlier.pair_id == decision.pair
        return Receipt(decision.op_id, "saved") if same else reused_id(decision.op_id)
    if not connection.scalar(select(pairs.c.id).where(pairs.c.id == decision.pair, visible(pairs))):
        detail = _("A decision was not saved: there is no pair {number}.", number=decision.pair)
        return Receipt(decision.op_id, "refused", detail)
    connection.execute(
        insert(label_events).values(
            operation_id=decision.op_id,
            person_id=person_id,
            pair_id=decision.pair,
            action="broken" if decision.answer == "discard" else decision.answer,
            counts_as="ruling",
            note=display_text(decision.note) or None,
            at=time.time(),
            seconds=decision.seconds,
            guideline_id=current_version(connection),
        )
    )
    connection.execute(delete(rulings).where(rulings.c.pair_id == decision.pair))
    if event := standing_ruling(connection, decision.pair):
        kept = ("pair_id", "person_id", "guideline_id", "at")
        ruling = {name: getattr(event, name) for name in kept}
        connection.execute(insert(rulings).values(label=LABELS.get(event.action), **ruling))
    recount_pairs(connection, [decision.pair])
    return Receipt(decision.op_id, "saved")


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
