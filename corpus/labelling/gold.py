"""Settled pairs that a round asks again: for practice, or as gold that is mixed in unseen."""

import math
import random
from collections.abc import Collection, Iterator
from itertools import islice, zip_longest
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, exists, func, or_, select, union

from corpus.labelling.eligibility import IN_OPEN_ROUNDS, is_new_to
from corpus.labelling.members import equal_share, present_members
from corpus.language import _
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import LABELS
from corpus.workspace import Workspace
from db.bulk import NotAmong
from db.tables.labelling import assignments, round_items, rounds, sightings, votes
from db.tables.pairs import pairs
from db.tables.people import people

MOST_KNOWN_PAIRS = 500


def gold_wanted(share: float, size: int) -> int:
    return min(math.ceil(share * size), MOST_KNOWN_PAIRS)


def draw_known_pairs(
    connection: Connection, count: int, new_to: Collection[int] = ()
) -> list[Row[Any]]:
    """Draw `count` settled pairs, or for each person in `new_to` so many that they have not seen.

    The rows have an `id`, `label` and `relation`. None is in an open round, where its label could
    still be revised by someone who has been told it.
    """
    verdict = verdicts(definition="standard").c
    query = (
        select(pairs.c.id, verdict.label, verdict.relation, pairs.c.origin)
        .where(verdict.pair_id == pairs.c.id, verdict.label.is_not(None), usable())
        .where(pairs.c.sentence1_id != pairs.c.sentence2_id, NotAmong(pairs.c.id, IN_OPEN_ROUNDS))
    )
    known: list[Any] = list(connection.execute(query))
    random.shuffle(known)
    drawn: set[Row[Any]] = set()
    for person_id in new_to:
        drawn.update(islice(_best_first(known, _seen_by(connection, person_id)), count))
    # If everyone has seen them all, they still serve someone who joins later.
    chosen = list(drawn or islice(_best_first(known, ()), count))
    random.shuffle(chosen)
    return chosen


def _best_first(known: list[Row[Any]], seen: Collection[int]) -> Iterator[Row[Any]]:
    """Yield the unseen pairs with their labels alternating. Imported ones stand out, so go last."""

    def alike(label: int, *, imported: bool) -> Iterator[Row[Any]]:
        kind = (p for p in known if p.label == label and (p.origin == "imported") == imported)
        return (pair for pair in kind if pair.id not in seen)

    for imported in (False, True):
        turns = zip_longest(alike(1, imported=imported), alike(0, imported=imported))
        yield from (pair for turn in turns for pair in turn if pair)


def _seen_by(connection: Connection, person_id: int) -> set[int]:
    tables = (assignments, votes, sightings)
    met = (select(table.c.pair_id).where(table.c.person_id == person_id) for table in tables)
    return set(connection.scalars(union(*met)))


def hides_sources(round_id: ColumnElement[int] | int) -> ColumnElement[bool]:
    """Test whether a round hides source paragraphs, since some of its gold pairs have none."""
    item, pair, parent = round_items.alias(), pairs.alias(), pairs.alias()
    gold = select(item.c.id).join_from(item, pair, pair.c.id == item.c.pair_id)
    gold = gold.outerjoin(parent, parent.c.id == pair.c.parent_id)
    return gold.where(
        item.c.round_id == round_id,
        item.c.answer.is_not(None),
        item.c.strategy == "gold",
        func.coalesce(parent.c.origin, pair.c.origin) != "mined",
    ).exists()


def gold_warnings(workspace: Workspace, round_id: int) -> list[str]:
    """Say who will get less gold than an open round asks, and whether it hides sources."""
    item, own = round_items.c, assignments.c
    gold = select(func.count()).where(item.round_id == round_id, item.answer.is_not(None))
    given = exists().where(own.item_id == item.id, own.person_id == people.c.id)
    theirs = gold.where(or_(given.correlate_except(assignments), is_new_to(people.c.id)))
    with workspace.read() as connection:
        round_ = connection.execute(select(rounds).where(rounds.c.id == round_id)).one()
        if not round_.gold_share:
            return []
        team = present_members(connection, round_id)
        wanted = gold_wanted(round_.gold_share, equal_share(round_, len(team)))
        counts = select(people.c.name, theirs.scalar_subquery()).where(people.c.id.in_(team))
        found = connection.execute(counts.order_by(people.c.id))
        short = [f"{name} ({count})" for name, count in found if count < wanted]
        hidden = connection.scalar(select(hides_sources(round_id)))
    warnings = []
    if short:
        too_little = _(
            "There is too little gold. Each person needs about {wanted:,} settled "
            "{wanted:pair|pairs} that they have never seen, and these have fewer: {names}. Import "
            "labelled pairs before the next round.",
            wanted=wanted,
            names=", ".join(short),
        )
        warnings.append(too_little)
    if hidden:
        stands_out = _(
            "Some gold pairs were imported, and so have no article. This round therefore shows no "
            "source paragraphs, which would tell those from the other pairs."
        )
        warnings.append(stands_out)
    return warnings


def gold_accuracy(workspace: Workspace, round_id: int | None = None) -> dict[int, tuple[int, int]]:
    """Return, by person's id, how many gold pairs they got right, and out of how many."""
    right = case(LABELS, value=assignments.c.answer) == round_items.c.answer
    query = (
        select(assignments.c.person_id, func.count().filter(right), func.count())
        .join_from(rounds, round_items)
        .join(assignments)
        .where(round_items.c.answer.is_not(None), assignments.c.answer.in_(LABELS))
        .where(rounds.c.kind == "regular")
        .group_by(assignments.c.person_id)
    )
    if round_id is not None:
        query = query.where(rounds.c.id == round_id)
    with workspace.read() as connection:
        return {person: (right, asked) for person, right, asked in connection.execute(query)}
