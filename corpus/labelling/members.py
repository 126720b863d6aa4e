"""Who labels in a round."""

import math
import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Double, Row, and_, bindparam, func, or_, select, true

from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.labelling import round_members, rounds
from db.tables.people import people

# After so long away, no pairs are kept for someone and no skipped pair waits for them.
AWAY_SECONDS = 3 * 24 * 3600

is_open = and_(rounds.c.closed_at.is_(None), rounds.c.kind != "imported")

_member = round_members.c
_enrolled = _member.person_id.is_not(None)
is_annotator = people.c.role == "annotator"
# A member was named or has taken pairs, or is an annotator while the round is open to all.
_MEMBERS = (
    select(people.c.id)
    .join_from(people, rounds, true())
    .outerjoin(
        round_members, (_member.round_id == rounds.c.id) & (_member.person_id == people.c.id)
    )
    .where(or_(_enrolled, and_(is_open, rounds.c.everyone, is_annotator)))
)
_ROUNDS_OF = (
    _MEMBERS.with_only_columns(rounds, _member.labelled)
    .where(is_open, people.c.id == bindparam("person"))
    .order_by(rounds.c.kind != "practice", rounds.c.id)
)
_LABELLING = _ROUNDS_OF.where(rounds.c.kind != "writing")
_WRITING = _ROUNDS_OF.where(rounds.c.kind == "writing")
_has_joined = or_(
    people.c.password_hash.is_not(None),
    people.c.id.in_(select(round_members.alias().c.person_id)),
)
# Leaves out the deactivated, and those known only from imported labels.
is_invited = and_(people.c.active, or_(people.c.batch_id.is_(None), _has_joined))
# Leaves out the annotators who have never come, such as those known only from imported labels.
_EXPECTED = _MEMBERS.where(
    rounds.c.id == bindparam("round"),
    or_(_enrolled, and_(people.c.active, _has_joined)),
)
_since = bindparam("since", type_=Double)
_just_asked = or_(rounds.c.opened_at > _since, people.c.created_at > _since)
_PRESENT = _EXPECTED.where(
    people.c.active, visible(people), or_(_member.seen_at > _since, ~_enrolled & _just_asked)
)
_COLLEAGUES = _PRESENT.with_only_columns(func.count()).where(people.c.id != bindparam("person"))
_COUNT = (
    round_members.update()
    .where(_member.round_id == bindparam("round"), _member.person_id == bindparam("person"))
    .values(labelled=_member.labelled + bindparam("change"))
)


def rounds_of(connection: Connection, person_id: int) -> list[Row[Any]]:
    """Return the open rounds that someone labels in, practice first, with their own `labelled`."""
    return list(connection.execute(_LABELLING, {"person": person_id}))


def writing_rounds_of(connection: Connection, person_id: int) -> list[Row[Any]]:
    """Return the open rounds that someone writes in. `labelled` counts their own pairs."""
    return list(connection.execute(_WRITING, {"person": person_id}))


def present_members(connection: Connection, round_id: int) -> set[int]:
    """Return the members who were here lately, or have only just been asked."""
    since = time.time() - AWAY_SECONDS
    return set(connection.scalars(_PRESENT, {"round": round_id, "since": since}))


def team_of(connection: Connection, round_id: int) -> dict[int, str]:
    """Return the name, by id, of each member who can still work, however long they were away."""
    able = _MEMBERS.add_columns(people.c.name).where(rounds.c.id == round_id, is_invited)
    rows = connection.execute(able.order_by(people.c.id))
    return {person_id: name for person_id, name in rows}


def count_colleagues(connection: Connection, round_id: int, person_id: int) -> int:
    """Count the present members beside this person, in SQL, since every label asks it."""
    asked = {"round": round_id, "person": person_id, "since": time.time() - AWAY_SECONDS}
    return int(connection.scalars(_COLLEAGUES, asked).one())


def every_annotator(connection: Connection) -> dict[int, str]:
    """Return the name, by id, of each person who would be in a round that is open to all."""
    query = select(*people.c["id", "name"]).where(is_annotator, is_invited).order_by(people.c.id)
    return {person_id: name for person_id, name in connection.execute(query)}


def next_team(connection: Connection) -> dict[int, str]:
    """Return those who will label next: the last round's people, or all annotators if need be."""
    latest = select(rounds).where(rounds.c.kind == "regular").order_by(rounds.c.id.desc())
    last = connection.execute(latest.limit(1)).first()
    named = team_of(connection, last.id) if last and not last.everyone else {}
    if last and len(named) >= last.labels_per_pair:
        return named
    return named | every_annotator(connection)


def equal_share(round_: Row[Any], team: int) -> int:
    """Return how many of a round's pairs each person labels if `team` people do equal parts."""
    part: float = min(1, round_.labels_per_pair / max(1, team))
    return math.ceil(int(round_.size) * part)


def count_answer(connection: Connection, round_id: int, person_id: int, change: int) -> None:
    """Add to, or take from, the number of pairs that a member has labelled or written."""
    connection.execute(_COUNT, {"round": round_id, "person": person_id, "change": change})


def enrol(connection: Connection, round_id: int, person_ids: Collection[int]) -> None:
    known = set(connection.scalars(select(_member.person_id).where(_member.round_id == round_id)))
    if rows := [{"person_id": person_id} for person_id in set(person_ids) - known]:
        enrolled = round_members.insert().values(round_id=round_id, seen_at=time.time())
        connection.execute(enrolled, rows)


def labels_by_member(workspace: Workspace, round_id: int) -> dict[str, int]:
    """Return how many pairs each of the round's people has labelled, by name."""
    query = _EXPECTED.with_only_columns(people.c.name, func.coalesce(_member.labelled, 0))
    with workspace.read() as connection:
        rows = connection.execute(query.order_by(people.c.id), {"round": round_id})
        return {name: labelled for name, labelled in rows}
