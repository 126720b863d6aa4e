"""What the funnel has found so far. Reading it loads no model."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, func, select

from corpus.pairs.bands import HIGH, LOW, overlap_band
from corpus.pairs.final_labels import select_pairs
from corpus.workspace import Workspace
from db.tables.pairs import pairs
from db.tables.readings import readings
from model.entailment.relations import Relation, relation_of
from model.funnel.queues import is_open_to_funnel

IS_READ = readings.c.relation.is_not(None)
CONFIRMED = and_(IS_READ, readings.c.meaning >= 0.5)
REFUTED = and_(IS_READ, readings.c.meaning < 0.5)
_HARD_PARAPHRASE = and_(overlap_band() == LOW, CONFIRMED)
_HARD_NEGATIVE = and_(overlap_band() == HIGH, REFUTED)


@dataclass(frozen=True)
class Finding:
    id: int
    sentence1: str
    sentence2: str
    wor: float
    score: float
    relation: Relation


@dataclass(frozen=True)
class Findings:
    candidates: int
    encoded: int
    checked: int
    hard_paraphrases: int
    hard_negatives: int
    top_paraphrases: list[Finding]
    top_negatives: list[Finding]


def search_findings(workspace: Workspace, top: int = 0) -> Findings:
    """Count the candidates at each stage, and list the `top` surest finds of each kind."""
    stages = (readings.c.pair_id.is_not(None), IS_READ, _HARD_PARAPHRASE, _HARD_NEGATIVE)
    counting = select(func.count(), *map(func.count().filter, stages))
    with workspace.read() as connection:
        counts = connection.execute(
            counting.outerjoin_from(pairs, readings).where(is_open_to_funnel())
        ).one()
        paraphrases = _best(connection, _HARD_PARAPHRASE, readings.c.meaning.desc(), top)
        negatives = _best(connection, _HARD_NEGATIVE, readings.c.meaning, top)
    return Findings(*[*counts, paraphrases, negatives])


def _best(
    connection: Connection, kind: ColumnElement[bool], order: ColumnElement[Any], count: int
) -> list[Finding]:
    query = select_pairs(readings).join(readings, readings.c.pair_id == pairs.c.id)
    rows = connection.execute(
        query.where(kind, is_open_to_funnel()).order_by(order, pairs.c.id).limit(count)
    )
    return [
        Finding(
            row.id,
            row.sentence1,
            row.sentence2,
            row.wor,
            row.meaning,
            relation_of(row.forward, row.backward, row.contradiction),
        )
        for row in rows
    ]


def searched(workspace: Workspace) -> bool:
    """Say whether the search has read any pair."""
    with workspace.read() as connection:
        return connection.scalar(select(readings.c.pair_id).where(IS_READ).limit(1)) is not None
