"""Handing out pairs. Each step is a look-up in an index, so a large round is no slower."""

import random
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    Integer,
    Row,
    Select,
    and_,
    bindparam,
    exists,
    func,
    select,
    text,
    update,
)

from corpus.labelling.eligibility import is_new_to
from corpus.labelling.members import count_colleagues, enrol, rounds_of
from corpus.labelling.practice import shipped_tasks
from corpus.labelling.slots import (
    LEASE_SECONDS,
    LEASES,
    has_free_slot,
    inline_number,
    is_leased,
    release,
    slot_changed,
)
from corpus.labelling.tasks import Task, held_rows, task_from
from corpus.labelling.tickets import new_ticket
from corpus.records import LABELS
from corpus.workspace import Workspace
from db.fifo_lock import FifoLock
from db.item_counts import NOBODY, recount
from db.tables.labelling import assignments, pairings, round_items, round_members
from db.tables.pairs import pairs

MOST_HELD = 50
_EXPIRED_PER_TAKE = 24
_takers = FifoLock()

_person, _round = (bindparam(name, type_=Integer) for name in ("person", "round"))


def _first(*conditions: ColumnElement[bool]) -> Select[int]:
    """Select the round's first item that meets the conditions."""
    in_round = select(round_items.c.id).where(round_items.c.round_id == _round, *conditions)
    return in_round.order_by(round_items.c.position).limit(inline_number(1))


def _first_held_by(holder: ColumnElement[int]) -> Select[int]:
    return _first(has_free_slot, round_items.c.holder == holder, is_new_to(_person))


# A person's pairing with themselves counts all the pairs that they hold or have labelled.
_colleague, _together = pairings.alias("colleague"), pairings.alias("together")
_shared = func.coalesce(_together.c.shared, inline_number(0))
_is_short = _shared < _colleague.c.shared * bindparam("fair_part", type_=Double)
_their_first = _first_held_by(_colleague.c.person_id).scalar_subquery().label("item_id")
# The next item that a colleague has started, and whether the asker shares too few with them.
_STARTED = (
    select(_their_first, _is_short.label("is_short"))
    .outerjoin_from(
        _colleague,
        _together,
        and_(
            _together.c.round_id == _round,
            _together.c.person_id == _person,
            _together.c.partner_id == _colleague.c.person_id,
        ),
    )
    .where(_colleague.c.round_id == _round, _colleague.c.partner_id == _colleague.c.person_id)
    .where(_colleague.c.person_id != _person, _their_first.is_not(None))
    .order_by(_is_short.desc(), _shared, _their_first)
    .limit(inline_number(1))
)
_FRESH = _first_held_by(inline_number(NOBODY))

_is_known = and_(
    round_items.c.answer.is_not(None),
    exists().where(pairs.c.id == round_items.c.pair_id, pairs.c.withheld.is_(None)),
)
_GOLD = _first(_is_known, is_new_to(_person))
_PRACTICE = _first(
    _is_known,
    ~exists().where(
        assignments.c.item_id == round_items.c.id,
        assignments.c.person_id == _person,
        assignments.c.expires_at.is_not(None) | assignments.c.answer.is_not(None),
    ),
)
_is_taken = assignments.c.expires_at.is_not(None) | assignments.c.answer.in_(LABELS)
_RECHECK = _first(
    _is_known,
    is_new_to(_person),
    ~exists().where(assignments.c.item_id == round_items.c.id, _is_taken),
)

_until = bindparam("until", type_=Double)
_own = assignments.c.person_id == _person
_RENEW = update(assignments).where(_own, is_leased).values(expires_at=_until)
_LEASE = text(
    "INSERT INTO assignments (item_id, pair_id, person_id, expires_at, ticket, swapped)"
    " SELECT id, pair_id, :person, :until, :ticket, :swapped FROM round_items WHERE id = :item"
    " ON CONFLICT (item_id, person_id) DO UPDATE SET expires_at = excluded.expires_at"
)
_SEEN = update(round_members).where(round_members.c.person_id == _person)
_SEEN = _SEEN.where(round_members.c.round_id == _round)
_EXPIRED = LEASES.where(assignments.c.expires_at < bindparam("now"))
_EXPIRED = _EXPIRED.order_by(assignments.c.expires_at).limit(inline_number(_EXPIRED_PER_TAKE))


@dataclass(frozen=True, slots=True)
class Handout:
    pairs: list[Task]
    # Those of the tickets in `have` that are no longer worth showing.
    gone: list[str]


def take_pairs(
    workspace: Workspace, person_id: int, *, count: int = 10, have: Collection[str] = ()
) -> Handout:
    """Hand out up to `count` pairs beside the tickets in `have`, and renew the person's leases.

    Practice comes first, then the pairs that they already hold, then new ones.
    """
    # Storing a label is urgent, and leasing ahead is not. So only one taker at a time queues for
    # the write lock, and gives it up whenever another writer is waiting.
    with _takers.turn():
        with workspace.write() as connection:
            until = time.time() + LEASE_SECONDS
            connection.execute(_RENEW, {"person": person_id, "until": until})
            release(connection, connection.execute(_EXPIRED, {"now": time.time()}))
            shipped, more_practice = _practice(connection, person_id)
            held = held_rows(connection, person_id)
            ahead = [row.ticket for row in held if row.kind == "practice" or not more_practice]
            unseen = len({*ahead, *(task.ticket for task in shipped)}.difference(have))
            wanted = lacking = max(0, min(count - unseen, MOST_HELD - len(ahead)))
            if not workspace.database.writers.waiting:
                wanted = _lease_until_a_writer_waits(
                    workspace, connection, person_id, until, wanted
                )
        while wanted:
            with workspace.write() as connection:
                wanted = _lease_until_a_writer_waits(
                    workspace, connection, person_id, until, wanted
                )
    if lacking:
        with workspace.read(snapshot=False) as connection:
            held = held_rows(connection, person_id)
    practice = {one.ticket for one in shipped} | {r.ticket for r in held if r.kind == "practice"}
    # While practice waits, the screen is told to drop its regular pairs, and gets them again later.
    practice_waits = more_practice or not practice.issubset(have)
    kept = practice if practice_waits else practice | {row.ticket for row in held}
    unsent = chain(
        (task for task in shipped if task.ticket not in have),
        (task_from(row) for row in held if row.ticket not in have),
    )
    return Handout(list(islice(unsent, count)), [ticket for ticket in have if ticket not in kept])


def _practice(connection: Connection, person_id: int) -> tuple[list[Task], bool]:
    """Return someone's shipped practice pairs, and whether settled ones are yet to be leased."""
    shipped, more = [], False
    for round_ in rounds_of(connection, person_id):
        if round_.kind == "practice":
            asker = _check_in(connection, round_.id, person_id)
            shipped += shipped_tasks(connection, person_id, round_.id)
            more = more or connection.scalar(_PRACTICE, asker) is not None
    return shipped, more


def _check_in(connection: Connection, round_id: int, person_id: int) -> dict[str, int]:
    """Record that a member is present, and return the parameters for the round's queries."""
    asker = {"person": person_id, "round": round_id}
    if not connection.execute(_SEEN, asker | {"seen_at": time.time()}).rowcount:
        enrol(connection, round_id, [person_id])
    return asker


def _lease_until_a_writer_waits(
    workspace: Workspace, connection: Connection, person_id: int, until: float, wanted: int
) -> int:
    """Lease pairs until another writer is waiting, and return how many are still wanted."""
    for _item_id in islice(_lease_more(connection, person_id, until), wanted):
        wanted -= 1
        if workspace.database.writers.waiting:
            return wanted
    return 0


def _lease_more(connection: Connection, person_id: int, until: float) -> Iterator[int]:
    """Lease items one at a time, as they are asked for, and yield each one's id."""

    def lease(item_id: int) -> int:
        terms = {"person": person_id, "item": item_id, "until": until}
        chance = {"ticket": new_ticket(), "swapped": random.random() < 0.5}
        connection.execute(_LEASE, terms | chance)
        return item_id

    for round_ in rounds_of(connection, person_id):
        asker = _check_in(connection, round_.id, person_id)
        if round_.kind in ("practice", "recheck"):
            known = _PRACTICE if round_.kind == "practice" else _RECHECK
            while item_id := connection.scalar(known, asker):
                yield lease(item_id)
            continue
        others = count_colleagues(connection, round_.id, person_id)
        while item_id := _next_item(connection, asker, round_, others):
            # Gold comes only among real pairs: on its own at the end, it would be known as gold.
            if random.random() < round_.gold_share and (gold := connection.scalar(_GOLD, asker)):
                yield lease(gold)
            elif recount(connection, item_id):  # it may have been withheld since it was queued
                lease(item_id)
                slot_changed(connection, round_.id, item_id, person_id, +1)
                yield item_id


def _next_item(
    connection: Connection, asker: dict[str, int], round_: Row[Any], others: int
) -> int | None:
    """Choose the next item, so that each two colleagues share about as many pairs.

    It is one started by the colleague least worked with. Once the asker has a fair part of that
    colleague's pairs, an untouched one comes first, which leaves the rest for the others.
    """
    fair_part = (round_.labels_per_pair - 1) / max(1, others)
    started = connection.execute(_STARTED, {**asker, "fair_part": fair_part}).first()
    if started and started.is_short:
        return int(started.item_id)
    return connection.scalar(_FRESH, asker) or (started.item_id if started else None)
