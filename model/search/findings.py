"""What the search has found so far. Nothing here loads a model."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, and_, func, select

from corpus.pairs.bands import LOW, is_hard_negative, is_hard_paraphrase, overlap_band
from corpus.pairs.final_labels import is_candidate, select_pairs, usable
from corpus.relations import Relation
from corpus.workspace import Workspace
from db.bulk import NotAmong
from db.tables.labelling import round_items
from db.tables.pairs import pairs
from db.tables.readings import readings

IS_READ = readings.c.relation.is_not(None)
CONFIRMED = and_(IS_READ, readings.c.meaning >= 0.5)
REFUTED = and_(IS_READ, readings.c.meaning < 0.5)
HARD_PARAPHRASE = and_(is_hard_paraphrase(pairs.c.wor, 1), CONFIRMED)
HARD_NEGATIVE = and_(is_hard_negative(pairs.c.wor, 0), REFUTED)
# One edit away from a hard paraphrase.
NEAR_MISS = and_(
    overlap_band() == LOW,
    readings.c.relation.in_(["first_says_more", "second_says_more", "both_add"]),
)
IN_NO_ROUND = NotAmong(pairs.c.id, select(round_items.c.pair_id))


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
    """The number of candidates at each stage of the search, and its best finds."""

    candidates: int
    encoded: int
    checked: int
    hard_paraphrases: int
    hard_negatives: int
    top_paraphrases: list[Finding]
    top_negatives: list[Finding]


def is_open_to_search() -> ColumnElement[bool]:
    """Filter for the candidates. Pairs that were written or made to order need no finding."""
    return and_(is_candidate(), pairs.c.origin.in_(["mined", "imported"]))


def searched(workspace: Workspace) -> bool:
    """Say whether the search has read any pair."""
    with workspace.read() as connection:
        return connection.scalar(select(readings.c.pair_id).where(IS_READ).limit(1)) is not None


def count_unused_finds(workspace: Workspace) -> int:
    """Count the hard paraphrases that the search has found and that have been in no round."""
    query = select(func.count()).join_from(readings, pairs)
    with workspace.read() as connection:
        return connection.scalars(query.where(HARD_PARAPHRASE, IN_NO_ROUND, usable())).one()


def search_findings(workspace: Workspace, top: int = 0) -> Findings:
    """Count the candidates at each stage, and list the `top` best finds of each kind."""
    stages = (readings.c.pair_id.is_not(None), IS_READ, HARD_PARAPHRASE, HARD_NEGATIVE)
    counting = select(func.count(), *map(func.count().filter, stages))
    with workspace.read() as connection:
        query = counting.outerjoin_from(pairs, readings).where(is_open_to_search())
        counts = map(int, connection.execute(query).one())
    candidates, encoded, checked, paraphrases, negatives = counts
    best = hard_paraphrases(workspace, top), hard_negatives(workspace, top)
    return Findings(candidates, encoded, checked, paraphrases, negatives, *best)


def hard_paraphrases(workspace: Workspace, count: int, *, unused: bool = False) -> list[Finding]:
    """Return the hard paraphrases that the search has found, the surest first."""
    return _best(workspace, HARD_PARAPHRASE, [readings.c.meaning.desc()], count, unused)


def hard_negatives(workspace: Workspace, count: int, *, unused: bool = False) -> list[Finding]:
    """Return the hard non-paraphrases that it has found: contradictions, then the surest."""
    order = [readings.c.relation != "contradiction", readings.c.meaning]
    return _best(workspace, HARD_NEGATIVE, order, count, unused)


def near_miss_ids(workspace: Workspace) -> list[int]:
    """Return low-overlap pairs in which one or both say more, the nearest to a paraphrase first."""
    query = select(pairs.c.id).join_from(pairs, readings).where(NEAR_MISS, is_open_to_search())
    with workspace.read() as connection:
        return list(connection.scalars(query.order_by(readings.c.meaning.desc(), pairs.c.id)))


def _best(
    workspace: Workspace, kind: ColumnElement[bool], order: list[Any], count: int, unused: bool
) -> list[Finding]:
    query = select_pairs(readings).join(readings, readings.c.pair_id == pairs.c.id)
    query = query.where(kind, is_open_to_search(), *[IN_NO_ROUND] * unused)
    with workspace.read() as connection:
        return [
            Finding(row.id, row.sentence1, row.sentence2, row.wor, row.meaning, row.relation)
            for row in connection.execute(query.order_by(*order, pairs.c.id).limit(count))
        ]
