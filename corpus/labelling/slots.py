"""A pair's slots in a round, each taken by a label that counts or by a lease."""

from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Exists,
    FromClause,
    Row,
    and_,
    exists,
    literal_column,
    or_,
    text,
)

from db.tables.labelling import assignments, round_items, sightings, votes

LEASE_SECONDS = 15 * 60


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


def holds_place(assignment: Row[Any]) -> bool:
    return assignment.counted or assignment.expires_at is not None


def count_pairing(
    connection: Connection, *, round_id: int, item_id: int, person_id: int, change: int
) -> None:
    """Note that someone has taken (+1) or given up (-1) a place beside the item's other holders."""
    place = {"round": round_id, "item": item_id, "person": person_id}
    connection.execute(_SHARE, place | {"change": change})
