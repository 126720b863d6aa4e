"""What each strategy has brought, among the pairs that have their final label."""

from dataclasses import dataclass

from sqlalchemy import func, select

from corpus.pairs.bands import is_hard_negative, is_hard_paraphrase
from corpus.pairs.final_labels import usable, verdicts
from corpus.workspace import Workspace
from db.tables.labelling import round_items
from db.tables.pairs import pairs
from model.selection.choose import class_by_overlap
from model.selection.pool import Floats


@dataclass(frozen=True)
class Yield:
    strategy: str
    labelled: int
    paraphrases: int
    hard_paraphrases: int
    hard_negatives: int


def strategy_yields(workspace: Workspace) -> list[Yield]:
    verdict = verdicts().c
    chosen = select(*round_items.c["pair_id", "strategy"]).where(round_items.c.answer.is_(None))
    item = chosen.distinct().subquery().c
    query = (
        select(
            item.strategy,
            func.count(),
            func.count().filter(verdict.label == 1),
            func.count().filter(is_hard_paraphrase(pairs.c.wor, verdict.label)),
            func.count().filter(is_hard_negative(pairs.c.wor, verdict.label)),
        )
        .where(item.pair_id == pairs.c.id, verdict.pair_id == pairs.c.id)
        .where(verdict.label.is_not(None), usable())
        .group_by(item.strategy)
        .order_by(item.strategy)
    )
    with workspace.read() as connection:
        return [Yield(*row) for row in connection.execute(query)]


def corpus_mix(workspace: Workspace) -> Floats:
    """Count the new pairs' final labels by overlap band (rows) and class (no, yes)."""
    with workspace.read() as connection:
        return class_by_overlap(connection)
