"""Agreement on relations, and which of them people confuse."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from corpus.agreement.statistics import cohens_kappa, counts_by_item, krippendorffs_alpha
from corpus.agreement.vote_pairs import pair_votes
from corpus.relations import RELATIONS, Relation
from corpus.workspace.incremental import Rows

MOST_CONFUSIONS = 5


@dataclass(frozen=True)
class Confusion:
    """The pairs on which one person named one of two relations, and someone else the other."""

    relations: tuple[Relation, Relation]
    count: int
    pairs: list[int]


@dataclass(frozen=True)
class RelationAgreement:
    """Over the `n` pairs on which two people named a relation. An undefined figure is None."""

    n: int
    kappa: float | None
    alpha: float | None
    raw_agreement: float | None
    # Rows are the first person's relations and columns the second's, both in the order of `names`.
    names: list[Relation]
    table: list[list[int]]
    # The commonest first.
    confusions: list[Confusion]


def relation_agreement(votes: Rows) -> RelationAgreement:
    """Measure rows of `blind_votes`. A bare yes or no has no relation, and is left out."""
    named, size = votes[~np.isnan(votes["relation"])], len(RELATIONS)
    together = pair_votes(named)
    (first, second), pair = together.both("relation"), together.both("pair_id")[0]
    table = np.bincount(first * size + second, minlength=size * size).reshape(size, size)
    low, high = np.minimum(first, second), np.maximum(first, second)
    confusions = []
    for one, other in combinations(range(size), 2):
        if ids := np.unique(pair[(low == one) & (high == other)]).tolist():
            confusions.append(Confusion((RELATIONS[one], RELATIONS[other]), len(ids), ids))
    return RelationAgreement(
        n=len(np.unique(pair)),
        kappa=cohens_kappa(table),
        alpha=krippendorffs_alpha(counts_by_item(named["pair_id"], named["relation"], size)),
        raw_agreement=float(table.trace() / len(pair)) if len(pair) else None,
        names=list(RELATIONS),
        table=table.tolist(),
        confusions=sorted(confusions, key=lambda one: -one.count)[:MOST_CONFUSIONS],
    )
