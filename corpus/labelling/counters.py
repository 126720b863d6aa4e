"""Finding kept counts that differ from the rows that they count."""

from collections.abc import Iterator

from sqlalchemy import Connection, and_, exists, func, or_, select

from corpus.labelling.members import is_open
from corpus.records import LABELS
from corpus.workspace.batches import visible
from db.item_counts import FRESH_COUNTS, takes_a_slot
from db.tables.labelling import assignments, pairings, round_items, round_members, rounds, votes
from db.tables.pairs import pairs


def wrong_counters(connection: Connection) -> Iterator[str]:
    """Name each wrong count of the open rounds. Those of a closed round are no longer kept."""
    item, given, member = round_items.c, assignments.c, round_members.c
    # An import under way and a withheld pair leave these counts to be brought up to date later.
    importing = exists().where(votes.c.pair_id == item.pair_id, ~visible(votes))
    stale = or_(*(item[name] != count for name, count in FRESH_COUNTS.items()))
    queued = and_(item.answer.is_(None), pairs.c.withheld.is_(None), ~importing)
    voted = exists().where(
        votes.c.pair_id == given.pair_id,
        votes.c.person_id == given.person_id,
        votes.c.label.is_not(None),
    )
    in_round = select(func.count()).join_from(assignments, round_items)
    own = in_round.where(item.round_id == member.round_id, given.person_id == member.person_id)
    labelled = own.where(given.answer.in_(LABELS)).scalar_subquery()
    holds = (
        select(item.round_id, *given["item_id", "person_id"])
        .join_from(assignments, round_items)
        .join(rounds)
    )
    holds = holds.where(is_open, item.answer.is_(None), takes_a_slot)
    one, other = holds.subquery(), holds.subquery()
    partners = (one.c.round_id, one.c.person_id, other.c.person_id)
    shared = select(*partners, func.count()).where(one.c.item_id == other.c.item_id)
    shared = shared.group_by(*partners)
    kept = select(pairings).join(rounds).where(is_open, pairings.c.shared != 0)
    faults = {
        "round_items": select(item.id)
        .join(rounds)
        .join(pairs, pairs.c.id == item.pair_id)
        .where(is_open, queued, stale),
        "assignments": select(given.id).where(
            given.counted, or_(~voted, func.coalesce(given.answer, "").not_in(LABELS))
        ),
        "round_members": select(member.person_id)
        .join(rounds)
        .where(rounds.c.kind == "regular", member.labelled != labelled),
    }
    for table, query in faults.items():
        yield from (f"{table} {key}" for key in connection.scalars(query))
    differing = set(connection.execute(shared)) ^ set(connection.execute(kept))
    yield from (f"pairings {key}" for key in sorted({row[:3] for row in differing}))
