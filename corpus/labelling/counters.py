"""Checking the queue's stored counts against the rows that they count."""

from collections.abc import Iterator

from sqlalchemy import Connection, Select, exists, func, or_, select

from corpus.labelling.members import is_open
from corpus.records import LABELS
from corpus.workspace.batches import visible
from db.item_counts import FRESH_COUNTS, takes_a_slot
from db.tables.labelling import assignments, pairings, round_items, round_members, rounds, votes
from db.tables.pairs import pairs

_item, _given, _member = round_items.c, assignments.c, round_members.c


def wrong_counters(connection: Connection) -> Iterator[str]:
    """Name each wrong count of the open rounds. Those of a closed round are no longer kept."""
    for table, query in (
        (round_items, _miscounted_items()),
        (assignments, _counted_without_a_vote()),
        (round_members, _miscounted_members()),
    ):
        yield from (f"{table.name} {key}" for key in connection.scalars(query))
    yield from (f"pairings {key}" for key in _miscounted_pairings(connection))


def _miscounted_items() -> Select[int]:
    # An import under way and a withheld pair leave these counts to be brought up to date later.
    importing = exists().where(votes.c.pair_id == _item.pair_id, ~visible(votes))
    stale = or_(*(_item[name] != count for name, count in FRESH_COUNTS.items()))
    items = select(_item.id).join(rounds).join(pairs, pairs.c.id == _item.pair_id)
    return items.where(
        is_open, _item.answer.is_(None), pairs.c.withheld.is_(None), ~importing, stale
    )


def _counted_without_a_vote() -> Select[int]:
    voted = exists().where(
        votes.c.pair_id == _given.pair_id,
        votes.c.person_id == _given.person_id,
        votes.c.label.is_not(None),
    )
    has_no_label = func.coalesce(_given.answer, "").not_in(LABELS)
    return select(_given.id).where(_given.counted, or_(~voted, has_no_label))


def _miscounted_members() -> Select[int]:
    own = (_item.round_id == _member.round_id, _given.person_id == _member.person_id)
    answers = select(func.count()).join_from(assignments, round_items).where(*own)
    labelled = answers.where(_given.answer.in_(LABELS)).scalar_subquery()
    members = select(_member.person_id).join(rounds).where(rounds.c.kind == "regular")
    return members.where(_member.labelled != labelled)


def _miscounted_pairings(connection: Connection) -> list[tuple[int, ...]]:
    """Return each round, person and partner whose count of shared pairs is wrong."""
    slots = select(_item.round_id, _given.item_id, _given.person_id).join_from(
        assignments, round_items
    )
    slots = slots.join(rounds).where(is_open, _item.answer.is_(None), takes_a_slot)
    one, other = slots.subquery(), slots.subquery()
    partners = (one.c.round_id, one.c.person_id, other.c.person_id)
    shared = select(*partners, func.count()).where(one.c.item_id == other.c.item_id)
    counted = set(connection.execute(shared.group_by(*partners)))
    stored = connection.execute(
        select(pairings).join(rounds).where(is_open, pairings.c.shared != 0)
    )
    return sorted({row[:3] for row in counted.symmetric_difference(stored)})
