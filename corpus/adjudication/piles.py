"""Which pairs wait for an adjudicator, in which pile, and why."""

from collections.abc import Collection, Iterable
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, and_, case, exists, func, or_, select

from corpus.adjudication.doubts import doubted_pairs
from corpus.labelling.blindness import still_to_label
from corpus.labelling.eligibility import is_new_to, may_settle, someone_may_settle
from corpus.labelling.members import is_open, present_members, team_of
from corpus.labelling.recheck import RECHECK, recheck_answers
from corpus.labelling.slots import has_free_slot, is_leased, is_skipped_or_flagged
from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import LABELS
from corpus.workspace import Workspace
from db.item_counts import MOST_SKIPS
from db.tables.labelling import (
    assignments,
    label_events,
    round_items,
    round_members,
    rounds,
    rulings,
    sightings,
)
from db.tables.pairs import pairs
from db.tables.people import people

Pile = Literal["unsettled", "relations", "doubted", "decided"]
Reason = Literal[
    "disputed",
    "flagged",
    "skipped",
    "stranded",
    "relations",
    "doubted",
    "decided",
    "chosen",
    "rechecked",
]
_item = round_items.c


def waiting_pairs(workspace: Workspace, person_id: int, pile: Pile) -> dict[int, Reason]:
    """Return a pile in working order, without the pairs that this person wrote or must label."""
    found = _pile(workspace, pile)
    held = select(assignments.c.pair_id).where(assignments.c.person_id == person_id, is_leased)
    written = select(pairs.c.id).where(~may_settle(person_id))
    with workspace.read() as connection:
        for pair_id in connection.scalars(held.union_all(written)):
            found.pop(pair_id, None)
    return found


def chosen_pair(workspace: Workspace, person_id: int, pair_id: int) -> dict[int, Reason]:
    """Return a pile of this one pair, or an empty one if the person may not be shown it."""
    with workspace.read() as connection:
        theirs = still_to_label(connection, person_id).where(_item.pair_id == pair_id)
        found = select(pairs.c.id).where(pairs.c.id == pair_id, usable(), ~exists(theirs))
        found = found.where(may_settle(person_id))
        return dict.fromkeys(connection.scalars(found), "chosen")


def pairs_nobody_may_settle(workspace: Workspace) -> set[int]:
    """Return the unsettled pairs that nobody may decide, since the only adjudicator wrote them."""
    barred = _without_adjudicator(workspace)
    return barred & _pile(workspace, "unsettled").keys() if barred else set()


def _without_adjudicator(workspace: Workspace) -> set[int]:
    written = select(pairs.c.id).where(pairs.c.parent_id.is_not(None), ~someone_may_settle())
    with workspace.read() as connection:
        return set(connection.scalars(written))


def count_waiting(workspace: Workspace, pile: Pile, round_id: int | None = None) -> int:
    """Count the pairs in a pile that someone may decide, or those of them in one round."""
    found = _pile(workspace, pile).keys() - _without_adjudicator(workspace)
    if round_id is None or not found:
        return len(found)
    in_round = select(_item.pair_id).where(_item.round_id == round_id, _item.answer.is_(None))
    with workspace.read() as connection:
        return len(found.intersection(connection.scalars(in_round)))


def _pile(workspace: Workspace, pile: Pile) -> dict[int, Reason]:
    if pile == "doubted":
        return {doubt.pair_id: "doubted" for doubt in doubted_pairs(workspace)}
    verdict = verdicts(definition="standard" if pile == "relations" else None).c
    with workspace.read() as connection:
        if pile == "decided":
            decided = select(pairs.c.id).join(rulings).where(usable()).order_by(rulings.c.at.desc())
            return dict.fromkeys(connection.scalars(decided), "decided")
        if pile == "relations":
            differing = _finished(connection, verdict.pair_id, verdict.relations_differ)
            return dict.fromkeys(differing, "relations")
        disputed = _finished(connection, verdict.pair_id, verdict.state == "disputed")
        found: dict[int, Reason] = dict.fromkeys(disputed, "disputed")
        found |= {id_: "rechecked" for id_ in _overturned(connection) if id_ not in found}
        nobody_left = _nobody_left(connection)
        found |= dict.fromkeys(_stranded(connection, nobody_left), "stranded")
        return found | _skipped_or_flagged(connection, nobody_left)


def _overturned(connection: Connection) -> Iterable[int]:
    """Return the new pairs that a recheck overturned or flagged, and nobody has decided since."""
    own, event = assignments.c, label_events.c
    read_at = select(func.max(event.at)).where(
        event.pair_id == own.pair_id, event.counts_as == RECHECK
    )
    read_at = read_at.correlate(assignments)
    decided = exists().where(
        rulings.c.pair_id == own.pair_id, rulings.c.at >= read_at.scalar_subquery()
    )
    differs = case(LABELS, value=own.answer).is_distinct_from(_item.answer)
    query = recheck_answers([*LABELS, "broken"]).join(pairs, pairs.c.id == own.pair_id)
    return connection.scalars(
        query.where(differs, usable(), is_new_pair(), ~decided).order_by(own.pair_id)
    )


def _finished(
    connection: Connection, pair_id: ColumnElement[int], condition: ColumnElement[bool]
) -> Iterable[int]:
    """Return the pairs that meet a condition on their verdict, and await no further label."""
    leased = exists().where(assignments.c.item_id == _item.id, is_leased)
    of_pair = select(_item.id).join(rounds).where(_item.pair_id == pairs.c.id)
    of_pair = of_pair.where(_item.answer.is_(None))
    still_out = exists(of_pair.where(is_open, or_(_item.free > 0, leased)))
    # Pairs of one kind of round stay together, so that the screen's keys seldom change.
    order = (exists(of_pair.where(rounds.c.relations)), pairs.c.id)
    query = select(pairs.c.id).where(pair_id == pairs.c.id, condition, usable(), ~still_out)
    return connection.scalars(query.order_by(*order))


def _nobody_left(connection: Connection) -> list[ColumnElement[bool]]:
    """Return, for each open round, a filter for its items that no present member can be given."""
    open_rounds = connection.scalars(select(rounds.c.id).where(is_open)).all()
    return [_barred_to(present_members(connection, id_), id_) for id_ in open_rounds]


def _barred_to(team: Collection[int], round_id: int) -> ColumnElement[bool]:
    """Filter a round's unfinished items that none of these people can be given."""
    someone_left = select(people.c.id).where(people.c.id.in_(team), is_new_to(people.c.id))
    nobody = ~exists(someone_left.correlate(round_items))
    return and_(_item.round_id == round_id, has_free_slot, nobody)


def _undecided(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Narrow a query on `round_items` to the pairs without a ruling, in working order."""
    decided = exists().where(rulings.c.pair_id == _item.pair_id)
    joined = query.join(rounds, rounds.c.id == _item.round_id)
    joined = joined.join(pairs, pairs.c.id == _item.pair_id)
    undecided = joined.where(_item.answer.is_(None), usable(), ~decided)
    return undecided.order_by(rounds.c.relations, _item.pair_id)


def _stranded(connection: Connection, nobody_left: list[ColumnElement[bool]]) -> Iterable[int]:
    """Return the pairs that lack a label, where the remaining members are all barred from them.

    A round that has lost people strands nothing: it needs new people, not the adjudicator.
    """
    if not nobody_left:
        return []
    seen_by_a_member = exists().where(
        sightings.c.pair_id == _item.pair_id,
        sightings.c.person_id == round_members.c.person_id,
        round_members.c.round_id == _item.round_id,
    )
    causes = [and_(_item.labels > 0, seen_by_a_member, or_(*nobody_left))]
    for round_ in connection.execute(select(rounds).where(is_open)).all():
        if len(team := team_of(connection, round_.id)) >= round_.labels_per_pair:
            causes.append(_barred_to(team, round_.id))
    lacking = select(_item.pair_id).where(has_free_slot, is_open, or_(*causes))
    return connection.scalars(_undecided(lacking))


def _skipped_or_flagged(
    connection: Connection, nobody_left: list[ColumnElement[bool]]
) -> dict[int, Reason]:
    """Return the flagged pairs, and the skipped ones that the queue can no longer complete."""
    passes = (
        select(
            assignments.c.item_id,
            func.count().filter(assignments.c.answer == "broken").label("flags"),
            func.count().label("passes"),
        )
        .where(is_skipped_or_flagged)
        .group_by(assignments.c.item_id)
        .subquery()
    )
    passed = select(_item.pair_id, passes.c.flags)
    passed = passed.join_from(passes, round_items, _item.id == passes.c.item_id)
    given_up = or_(~is_open, passes.c.passes >= MOST_SKIPS, *nobody_left)
    stuck = or_(passes.c.flags > 0, and_(_item.labels < _item.needed, given_up))
    rows = connection.execute(_undecided(passed).where(stuck))
    return {pair_id: "flagged" if flags else "skipped" for pair_id, flags in rows}
