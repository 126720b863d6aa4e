"""Keeping two adjudicators off the same pair, and remembering which decision each one saw."""

import time
from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from corpus.compute.parallel import chunked
from corpus.workspace.batches import ROWS_PER_WRITE
from db.tables.adjudication import case_leases
from db.tables.pairs import corrections, pairs
from db.tables.people import people

LEASE_SECONDS = 10 * 60
_lease = case_leases.c


def leased_pairs(connection: Connection, person_id: int) -> tuple[set[int], set[int]]:
    """Return the pairs that this person holds, and those that other active people hold."""
    running = select(_lease.pair_id, _lease.person_id).join(people)
    rows = connection.execute(running.where(_lease.expires_at > time.time(), people.c.active)).all()
    own = {pair_id for pair_id, holder in rows if holder == person_id}
    return own, {pair_id for pair_id, holder in rows} - own


def lease(connection: Connection, person_id: int, decisions: Mapping[int, str]) -> None:
    """Lease these pairs, each with the decision that the person is shown."""
    if not decisions:
        return
    own = _lease.person_id == person_id
    connection.execute(delete(case_leases).where(own, _lease.pair_id.in_(decisions)))
    terms = {"person_id": person_id, "expires_at": time.time() + LEASE_SECONDS}
    rows = [{"pair_id": pair_id, "decision_seen": seen} for pair_id, seen in decisions.items()]
    connection.execute(insert(case_leases).values(terms), rows)
    note_text_seen(connection, person_id, decisions)


def latest_correction(pair_id: ColumnElement[int] | int) -> ColumnElement[int]:
    """Select the id of a pair's latest correction, or 0. It serves as the version of its text."""
    latest = select(func.coalesce(func.max(corrections.c.id), 0))
    return latest.where(corrections.c.pair_id == pair_id).scalar_subquery()


def note_text_seen(connection: Connection, person_id: int, pair_ids: Collection[int]) -> None:
    _update(connection, person_id, pair_ids, correction_seen=latest_correction(_lease.pair_id))


def withdrawn_cases(connection: Connection, person_id: int, pair_ids: Collection[int]) -> list[int]:
    """Return those of someone's cases that have left the corpus or been corrected since."""
    changed = pairs.c.withheld.is_not(None) | (
        _lease.correction_seen != latest_correction(pairs.c.id)
    )
    own = select(_lease.pair_id).join(pairs).where(_lease.person_id == person_id, changed)
    return list(connection.scalars(own.where(_lease.pair_id.in_(pair_ids))))


def renew(connection: Connection, person_id: int, pair_ids: Collection[int]) -> None:
    _update(connection, person_id, pair_ids, expires_at=time.time() + LEASE_SECONDS)


def release(connection: Connection, person_id: int, pair_ids: Collection[int]) -> None:
    _update(connection, person_id, pair_ids, expires_at=0)


def note_decided(connection: Connection, person_id: int, pair_id: int, decision: str) -> None:
    """End the lease on a pair that the person has decided, and record what they decided."""
    _update(connection, person_id, [pair_id], expires_at=0, decision_seen=decision)


def note_undone(connection: Connection, person_id: int, pair_id: int, decision: str) -> None:
    """Lease a pair anew, since undoing its decision has put it back on the person's screen."""
    until = time.time() + LEASE_SECONDS
    _update(connection, person_id, [pair_id], expires_at=until, decision_seen=decision)


def last_seen(connection: Connection, person_id: int, pair_id: int) -> Row[str, int] | None:
    """Return the `decision_seen` and `correction_seen`, if the pair was ever the person's case."""
    seen = select(_lease.decision_seen, _lease.correction_seen)
    return connection.execute(seen.filter_by(person_id=person_id, pair_id=pair_id)).first()


def _update(
    connection: Connection, person_id: int, pair_ids: Iterable[int], **values: object
) -> None:
    own = update(case_leases).where(_lease.person_id == person_id).values(values)
    for chunk in chunked(pair_ids, ROWS_PER_WRITE):
        connection.execute(own.where(_lease.pair_id.in_(chunk)))
