"""A pair has a slot for each label that its round asks. A vote or a lease takes one."""

from collections.abc import Container, Iterable
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, literal_column, select, text

from db.item_counts import recount, takes_a_slot
from db.tables.labelling import assignments, round_items

LEASE_SECONDS = 15 * 60


def inline_number(number: int) -> ColumnElement[int]:
    """Write a number into the SQL, since a parameter would keep a partial index from serving."""
    return literal_column(str(number))


has_free_slot = round_items.c.free > inline_number(0)
is_leased = assignments.c.expires_at > inline_number(0)
is_skipped_or_flagged = assignments.c.answer.in_(
    [literal_column("'skip'"), literal_column("'broken'")]
)


# Adds :change to the count of pairs that :person shares with each holder of the item's slots.
_COUNT_SHARED = text(
    f"""
    WITH partners (id) AS (
        SELECT person_id FROM assignments WHERE item_id = :item AND ({takes_a_slot})
        UNION SELECT CAST(:person AS INTEGER)
    )
    INSERT INTO pairings (round_id, person_id, partner_id, shared)
    SELECT :round, one.id, other.id, :change FROM partners AS one, partners AS other
    WHERE :person IN (one.id, other.id)
    ON CONFLICT (round_id, person_id, partner_id)
    DO UPDATE SET shared = pairings.shared + excluded.shared
    """
)


def slot_changed(
    connection: Connection, round_id: int, item_id: int, person_id: int, change: int
) -> None:
    """Update the counts after someone has taken (+1), kept (0) or given up (-1) a slot."""
    if change:
        slot = {"round": round_id, "item": item_id, "person": person_id}
        connection.execute(_COUNT_SHARED, slot | {"change": change})
    recount(connection, item_id)


LEASES = (
    select(assignments, round_items.c.round_id, round_items.c.answer.label("known"))
    .join(round_items)
    .where(is_leased)
)
_RELEASE = (
    assignments.update().where(assignments.c.id == bindparam("lease")).values(expires_at=None)
)


def release(connection: Connection, leases: Iterable[Row[Any]]) -> None:
    """Return the pairs of these rows of `LEASES` to the queue."""
    for lease in list(leases):
        connection.execute(_RELEASE, {"lease": lease.id})
        if lease.known is None:
            slot_changed(connection, lease.round_id, lease.item_id, lease.person_id, -1)


def release_leases(
    connection: Connection, person_id: int, pair_ids: Container[int] | None = None
) -> None:
    """Return the pairs that someone holds to the queue: all of them, or those named."""
    held = connection.execute(LEASES.where(assignments.c.person_id == person_id))
    release(connection, (row for row in held if pair_ids is None or row.pair_id in pair_ids))
