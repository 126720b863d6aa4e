"""How far a round has come: for one person in it, and as a whole."""

import math
import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, func, select

from corpus.labelling.members import count_colleagues, equal_share, rounds_of
from corpus.labelling.practice import Score, practice_scores
from corpus.labelling.rounds import Round
from corpus.workspace import Workspace
from db.item_counts import out_of_the_queue
from db.tables.labelling import round_items, votes
from db.tables.writing import prompts, writing_events, writing_tasks

_DAY = 24 * 3600
PACE_DAYS = 7


@dataclass(frozen=True, slots=True)
class OwnRound:
    name: str
    labelled: int
    # An equal part of the round's work. Nobody is stopped there.
    share: int
    practice: bool = False
    score: Score | None = None


@dataclass(frozen=True, slots=True)
class Pace:
    """In a writing round it counts pairs written, not labels."""

    labels_left: int
    labels_per_day: float
    # None when nothing is left, or nobody has labelled lately.
    likely_end: float | None


def own_progress(workspace: Workspace, person_id: int) -> list[OwnRound]:
    """Count the person's own answers, which say nothing about anyone else's."""
    found = []
    with workspace.read(snapshot=False) as connection:
        for row in rounds_of(connection, person_id):
            if row.kind == "practice":
                score = practice_scores(connection, row.id, person_id).get(person_id, Score())
                found.append(OwnRound(row.name, row.labelled or 0, row.size, True, score))
            else:
                share = equal_share(row, count_colleagues(connection, row.id, person_id) + 1)
                found.append(OwnRound(row.name, row.labelled or 0, share))
    return found


def pace_of(workspace: Workspace, one: Round) -> Pace | None:
    """Work out an open round's pace over the last week, and when it will end."""
    if not one.is_open or one.practice:
        return None
    now = time.time()
    with workspace.read() as connection:
        left, times = _writing(one) if one.writing else _labelling(connection, one)
        at = times.subquery().c[0]
        lately = func.count().filter(at > now - PACE_DAYS * _DAY)
        first, recent = connection.execute(select(func.min(at), lately)).one()
    # People label in sittings, so the first hour's work is taken for the whole first day's.
    per_day = recent / min(PACE_DAYS, max(1, math.ceil((now - (first or now)) / _DAY)))
    return Pace(left, per_day, now + _DAY * left / per_day if left and per_day else None)


def _labelling(connection: Connection, one: Round) -> tuple[int, Select[Any]]:
    """Count the labels still needed, and select the time of each that was given."""
    item, vote = round_items.c, votes.c
    lacking = select(func.sum(item.needed - item.labels)).where(
        item.round_id == one.id, item.labels < item.needed, ~out_of_the_queue
    )
    given = (
        select(vote.at)
        .join_from(round_items, votes, vote.pair_id == item.pair_id)
        .where(item.round_id == one.id, vote.round_id == one.id, vote.label.is_not(None))
    )
    return (connection.scalar(lacking) or 0) + (one.size - one.queued) * one.labels_per_pair, given


def _writing(one: Round) -> tuple[int, Select[Any]]:
    """Count the pairs still to be written, and select the time of each that was."""
    written = (
        select(func.min(writing_events.c.at))
        .join_from(writing_events, writing_tasks)
        .join(prompts)
        .where(prompts.c.round_id == one.id, writing_tasks.c.pair_id.is_not(None))
        .group_by(writing_tasks.c.id)
    )
    return max(0, one.size - one.queued), written
