"""A pair's places in a round, each taken by a label that counts or by a lease.

The counts on `round_items` are always worked out afresh from the votes and leases, so they cannot
drift. Statements are built once here, since building one costs more than running it.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Exists,
    FromClause,
    Row,
    and_,
    bindparam,
    case,
    exists,
    func,
    literal_column,
    or_,
    select,
    text,
    update,
)

from db.tables.labelling import assignments, round_items, rulings, sightings, votes
from db.tables.pairs import pairs

LEASE_SECONDS = 15 * 60
# So many skips take a pair out of the queue and to the adjudicator, as does one flag.
MOST_SKIPS = 3
NOBODY = 0


def spelt_out(number: int) -> ColumnElement[int]:
    """A parameter would keep a partial index from serving, and make PostgreSQL plan each time."""
    return literal_column(str(number))


has_free_place = round_items.c.free > spelt_out(0)
is_leased = assignments.c.expires_at > spelt_out(0)
was_passed = assignments.c.answer.in_([literal_column("'skip'"), literal_column("'broken'")])


def is_new_to(person: ColumnElement[int] | int) -> ColumnElement[bool]:
    """The filter for items whose pair someone neither holds, has answered nor has adjudicated."""
    earlier = assignments.alias()

    def rows_in(table: FromClause) -> Exists:
        own = and_(table.c.pair_id == round_items.c.pair_id, table.c.person_id == person)
        return exists().where(own).correlate_except(table)

    standing = or_(earlier.c.expires_at.is_not(None), earlier.c.answer.is_not(None))
    return and_(~rows_in(earlier).where(standing), ~rows_in(votes), ~rows_in(sightings))


def _of_item(column: ColumnElement[int], *conditions: ColumnElement[bool]) -> Any:
    return select(column).where(assignments.c.item_id == round_items.c.id, *conditions)


def _count(*conditions: ColumnElement[bool]) -> Any:
    return _of_item(func.count(), *conditions).scalar_subquery()


_takes_a_place = or_(assignments.c.counted, assignments.c.expires_at.is_not(None))
_labels = select(func.count()).where(votes.c.pair_id == round_items.c.pair_id).scalar_subquery()
_out_of_the_queue = or_(
    exists().where(pairs.c.id == round_items.c.pair_id, pairs.c.withheld.is_not(None)),
    exists().where(rulings.c.pair_id == round_items.c.pair_id),
    _count(assignments.c.answer == "broken") > 0,
    _count(assignments.c.answer == "skip") >= MOST_SKIPS,
)
_leases = _count(assignments.c.expires_at.is_not(None), ~assignments.c.counted)
_first_holder = _of_item(assignments.c.person_id, _takes_a_place).order_by(assignments.c.id)
_RECOUNT = (
    update(round_items)
    .where(and_(round_items.c.id == bindparam("item"), round_items.c.answer.is_(None)))
    .values(
        labels=_labels,
        free=case((_out_of_the_queue, 0), else_=round_items.c.needed - _labels - _leases),
        holder=func.coalesce(_first_holder.limit(1).scalar_subquery(), NOBODY),
    )
    .returning(round_items.c.free)
)

_SHARE = text(
    """
    WITH partners (id) AS (
        SELECT person_id FROM assignments
        WHERE item_id = :item AND (counted OR expires_at IS NOT NULL)
        UNION SELECT CAST(:person AS INTEGER)
    )
    INSERT INTO pairings (round_id, person_id, partner_id, shared)
    SELECT :round, one.id, other.id, :change FROM partners AS one, partners AS other
    WHERE :person IN (one.id, other.id)
    ON CONFLICT (round_id, person_id, partner_id)
    DO UPDATE SET shared = pairings.shared + excluded.shared
    """
)


def recount(connection: Connection, item_id: int) -> int:
    """Bring an item's counts up to date, and return how many more people may take it."""
    return max(0, connection.scalar(_RECOUNT, {"item": item_id}) or 0)


def recount_pairs(connection: Connection, pair_ids: Collection[int]) -> None:
    """`recount` for each item of these pairs, in any round."""
    items = select(round_items.c.id).where(round_items.c.pair_id.in_(pair_ids))
    for item_id in connection.scalars(items).all():
        recount(connection, item_id)


def holds_place(assignment: Row[Any]) -> bool:
    return assignment.counted or assignment.expires_at is not None


def count_pairing(
    connection: Connection, *, round_id: int, item_id: int, person_id: int, change: int
) -> None:
    """Note that someone has taken (+1) or given up (-1) a place beside the item's other holders."""
    place = {"round": round_id, "item": item_id, "person": person_id}
    connection.execute(_SHARE, place | {"change": change})
