"""Who labels in a round."""

import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Double, Row, and_, bindparam, exists, func, insert, or_, select

from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.labelling import round_members, rounds
from db.tables.people import people

# After so long away, no pairs are kept for someone and no skipped pair waits for them.
AWAY_SECONDS = 3 * 24 * 3600

is_open = and_(rounds.c.closed_at.is_(None), rounds.c.kind != "imported")

_own_row = and_(round_members.c.round_id == rounds.c.id, round_members.c.person_id == people.c.id)
_invited_with_everyone = and_(rounds.c.everyone, people.c.role == "annotator")

_ROUNDS_OF = (
    select(rounds, round_members.c.labelled)
    .join_from(rounds, people, people.c.id == bindparam("person"))
    .outerjoin(round_members, _own_row)
    .where(is_open, or_(round_members.c.person_id.is_not(None), _invited_with_everyone))
    .order_by(rounds.c.kind != "practice", rounds.c.id)
)

_since = bindparam("since", type_=Double)
_PRESENT = (
    select(people.c.id)
    .join_from(people, rounds, rounds.c.id == bindparam("round"))
    .outerjoin(round_members, _own_row)
    .where(
        people.c.active,
        visible(people),
        or_(
            round_members.c.seen_at > _since,
            and_(
                round_members.c.person_id.is_(None),
                _invited_with_everyone,
                people.c.password_hash.is_not(None),
                or_(rounds.c.opened_at > _since, people.c.created_at > _since),
            ),
        ),
    )
)


def rounds_of(connection: Connection, person_id: int) -> list[Row[Any]]:
    """The open rounds that someone labels in, practice first. `labelled` is null till they come."""
    return list(connection.execute(_ROUNDS_OF, {"person": person_id}))


def labels_in_open_round(workspace: Workspace, person_id: int) -> bool:
    with workspace.read() as connection:
        return bool(rounds_of(connection, person_id))


def present_members(connection: Connection, round_id: int) -> set[int]:
    """Those who can be counted on: they were here lately, or have only just been asked."""
    since = time.time() - AWAY_SECONDS
    return set(connection.scalars(_PRESENT, {"round": round_id, "since": since}))


def enrol(connection: Connection, round_id: int, person_ids: Collection[int]) -> None:
    enrolled = exists().where(
        round_members.c.round_id == round_id, round_members.c.person_id == people.c.id
    )
    now = time.time()
    rows = [
        {"round_id": round_id, "person_id": person_id, "seen_at": now}
        for person_id in connection.scalars(
            select(people.c.id).where(people.c.id.in_(person_ids), ~enrolled)
        )
    ]
    if rows:
        connection.execute(insert(round_members), rows)


def labels_by_member(workspace: Workspace, round_id: int) -> dict[str, int]:
    """How many pairs each of the round's people has labelled, by name."""
    query = (
        select(people.c.name, func.coalesce(round_members.c.labelled, 0))
        .join_from(people, rounds, rounds.c.id == round_id)
        .outerjoin(round_members, _own_row)
        .where(
            or_(
                round_members.c.person_id.is_not(None),
                and_(_invited_with_everyone, is_open, people.c.password_hash.is_not(None)),
            )
        )
        .order_by(people.c.id)
    )
    with workspace.read() as connection:
        return {name: labelled for name, labelled in connection.execute(query)}
