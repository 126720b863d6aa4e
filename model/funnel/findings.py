"""What the funnel has found so far. Reading it loads no model."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, and_, case, func, select

from corpus.pairs.bands import HIGH, LOW, overlap_band
from corpus.pairs.final_labels import select_pairs
from corpus.workspace import Workspace
from db.tables.pairs import pairs
from db.tables.readings import readings
from model.entailment.relations import Relation, relation_of
from model.funnel.queues import is_open_to_funnel

_READ = readings.c.forward.is_not(None)
_HARD_PARAPHRASE = and_(overlap_band() == LOW, _READ, readings.c.meaning >= 0.5)
_HARD_NEGATIVE = and_(overlap_band() == HIGH, _READ, readings.c.meaning < 0.5)


@dataclass(frozen=True)
class FunnelCounts:
    """Of the candidates outside the test groups."""

    candidates: int
    encoded: int
    checked: int
    hard_paraphrases: int
    hard_negatives: int


@dataclass(frozen=True)
class Finding:
    id: int
    sentence1: str
    sentence2: str
    wor: float
    score: float
    relation: Relation


def funnel_counts(workspace: Workspace) -> FunnelCounts:
    conditions = (_READ, _HARD_PARAPHRASE, _HARD_NEGATIVE)
    query = (
        select(
            func.count(),
            func.count(readings.c.pair_id),
            *(func.count(case((condition, 1))) for condition in conditions),
        )
        .outerjoin_from(pairs, readings)
        .where(is_open_to_funnel())
    )
    with workspace.read() as connection:
        return FunnelCounts(*map(int, connection.execute(query).one()))


def hard_paraphrases(workspace: Workspace, count: int) -> list[Finding]:
    return _best(workspace, _HARD_PARAPHRASE, readings.c.meaning.desc(), count)


def hard_negatives(workspace: Workspace, count: int) -> list[Finding]:
    return _best(workspace, _HARD_NEGATIVE, readings.c.meaning, count)


def _best(
    workspace: Workspace, kind: ColumnElement[bool], order: ColumnElement[Any], count: int
) -> list[Finding]:
    query = (
        select_pairs(readings)
        .join(readings, readings.c.pair_id == pairs.c.id)
        .where(kind, is_open_to_funnel())
        .order_by(order, pairs.c.id)
        .limit(count)
    )
    with workspace.read() as connection:
        return [
            Finding(
                row.id,
                row.sentence1,
                row.sentence2,
                row.wor,
                row.meaning,
                relation_of(row.forward, row.backward, row.contradiction),
            )
            for row in connection.execute(query)
        ]
