"""Keeping up the counts on `round_items`, which the queue's index is made of.

They are always worked out afresh from the votes and leases, so they cannot drift. Statements are
built once here, since building one costs more than running it.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, or_, select, update

from db.bulk import Among
from db.tables.labelling import assignments, round_items, rulings, votes
from db.tables.pairs import pairs

# So many skips take a pair out of the queue and to the adjudicator, as does one flag.
MOST_SKIPS = 3
NOBODY = 0
# A withdrawn vote has no label, and so is not counted.
count_votes = func.count(votes.c.label)


def _of_item(column: ColumnElement[int], *conditions: ColumnElement[bool]) -> Any:
    own = select(column).where(assignments.c.item_id == round_items.c.id, *conditions)
    return own.correlate(round_items)


def _count(*conditions: ColumnElement[bool]) -> Any:
    return _of_item(func.count(), *conditions).scalar_subquery()


takes_a_slot = or_(assignments.c.counted, assignments.c.expires_at.is_not(None))
out_of_the_queue = or_(
    exists()
    .where(pairs.c.id == round_items.c.pair_id, pairs.c.withheld.is_not(None))
    .correlate(round_items),
    exists().where(rulings.c.pair_id == round_items.c.pair_id).correlate(round_items),
    _count(assignments.c.answer == "broken") > 0,
    _count(assignments.c.answer == "skip") >= MOST_SKIPS,
)
_labels = select(count_votes).where(votes.c.pair_id == round_items.c.pair_id).scalar_subquery()
_leases = _count(assignments.c.expires_at.is_not(None), ~assignments.c.counted)
_first_holder = _of_item(assignments.c.person_id, takes_a_slot).order_by(assignments.c.id)
FRESH_COUNTS = {
    "labels": _labels,
    "free": case((out_of_the_queue, 0), else_=round_items.c.needed - _labels - _leases),
    "holder": func.coalesce(_first_holder.limit(1).scalar_subquery(), NOBODY),
}
_RECOUNT = update(round_items).where(round_items.c.answer.is_(None)).values(FRESH_COUNTS)
_RECOUNT_ONE = _RECOUNT.where(round_items.c.id == bindparam("item")).returning(round_items.c.free)


def recount(connection: Connection, item_id: int) -> int:
    """Bring an item's counts up to date, and return how many more people may take it."""
    return max(0, connection.scalar(_RECOUNT_ONE, {"item": item_id}) or 0)


def recount_pairs(connection: Connection, pair_ids: Iterable[int]) -> None:
    """Recount each item of these pairs, in any round."""
    connection.execute(_RECOUNT.where(Among(round_items.c.pair_id, pair_ids)))
