"""Pairs whose label is known: the practice pairs, and the gold ones that are mixed in unseen."""

import random
from itertools import zip_longest
from typing import Any

from sqlalchemy import Connection, Row, case, func, select

from corpus.labelling.members import is_open
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import LABELS
from corpus.workspace import Workspace
from db.bulk import NotAmong
from db.tables.labelling import assignments, round_items, rounds
from db.tables.pairs import pairs


def draw_known_pairs(connection: Connection, count: int) -> list[Row[Any]]:
    """Up to `count` settled pairs as `id`, `label` and `origin`, half of each label if possible.

    Mined pairs come first, as they look like the rest of a round. None is in an open round, where
    its label could still be revised by someone who has been told it.
    """
    verdict = verdicts().c
    in_use = select(round_items.c.pair_id).join(rounds).where(is_open)
    query = (
        select(pairs.c.id, verdict.label, verdict.relation, pairs.c.origin)
        .where(verdict.pair_id == pairs.c.id, verdict.label.is_not(None), usable())
        .where(pairs.c.sentence1_id != pairs.c.sentence2_id, NotAmong(pairs.c.id, in_use))
    )
    known = list(connection.execute(query))
    random.shuffle(known)
    drawn: list[Any] = []
    for mined in (True, False):
        alike = [pair for pair in known if (pair.origin == "mined") == mined]
        yes, no = ([pair for pair in alike if pair.label == label] for label in (1, 0))
        drawn += (pair for two in zip_longest(yes, no) for pair in two if pair)
    chosen = drawn[:count]
    random.shuffle(chosen)
    return chosen


def gold_accuracy(
    workspace: Workspace, round_id: int | None = None, *, practice: bool = False
) -> dict[int, tuple[int, int]]:
    """For each person's id: how many gold (or practice) pairs they got right, out of how many."""
    given = case(LABELS, value=assignments.c.answer)
    query = (
        select(
            assignments.c.person_id,
            func.count().filter(given == round_items.c.answer),
            func.count(),
        )
        .join_from(rounds, round_items)
        .join(assignments)
        .where(round_items.c.answer.is_not(None), assignments.c.answer.in_(LABELS))
        .where(rounds.c.kind == ("practice" if practice else "regular"))
        .group_by(assignments.c.person_id)
    )
    if round_id is not None:
        query = query.where(rounds.c.id == round_id)
    with workspace.read() as connection:
        return {person: (right, asked) for person, right, asked in connection.execute(query)}
