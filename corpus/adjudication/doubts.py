"""Final labels that a cross-validated model confidently contradicts, for an adjudicator."""

import time
from collections.abc import Sequence

from sqlalchemy import Row, bindparam, exists, func, insert, select, update

from corpus.compute.parallel import chunked
from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import Pair
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.tables.doubts import doubts
from db.tables.labelling import rulings
from db.tables.pairs import pairs

# The probability that the model must give to the other label.
CONFIDENT = 0.9


def record_doubts(workspace: Workspace, labelled: Sequence[Pair], scores: Sequence[float]) -> None:
    """Store which labels these out-of-fold scores contradict, and rescore the earlier doubts."""
    for chunk in chunked(zip(labelled, scores, strict=True), ROWS_PER_WRITE):
        among = doubts.c.pair_id.in_([pair.id for pair, _score in chunk])
        with short_write(workspace) as connection:
            known = set(connection.scalars(select(doubts.c.pair_id).where(among)))
            again = [{"pair": pair.id, "score": score} for pair, score in chunk if pair.id in known]
            new = [
                {"pair_id": pair.id, "score": score}
                for pair, score in chunk
                if pair.id not in known and abs(score - (pair.label or 0)) >= CONFIDENT
            ]
            if again:
                rescore = update(doubts).where(doubts.c.pair_id == bindparam("pair"))
                connection.execute(rescore, again)
            if new:
                connection.execute(insert(doubts).values(at=time.time()), new)


def doubted_pairs(workspace: Workspace) -> Sequence[Row[int, int, float]]:
    """Return `pair_id`, `label` and `score` of each undecided doubt, the surest first."""
    verdict = verdicts(select(doubts.c.pair_id))
    gap = func.abs(doubts.c.score - verdict.c.label)
    looked_at = exists().where(rulings.c.pair_id == doubts.c.pair_id, rulings.c.at >= doubts.c.at)
    query = (
        select(doubts.c.pair_id, verdict.c.label, doubts.c.score)
        .join_from(doubts, verdict, verdict.c.pair_id == doubts.c.pair_id)
        .join(pairs, pairs.c.id == doubts.c.pair_id)
        .where(gap >= CONFIDENT, usable(), is_new_pair(), ~looked_at)
        .order_by(gap.desc(), doubts.c.pair_id)
    )
    with workspace.read() as connection:
        return connection.execute(query).all()
