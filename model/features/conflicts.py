"""The conflicts between a pair's sentences, as features for a model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from corpus.records import Pair
from vietnamese.conflicts import find_conflicts
from vietnamese.conflicts.matching import KINDS

# For each kind whether there is a clash; then whether one is in place, and a fact is one-sided.
CONFLICT_FEATURES = (*KINDS, "in_place", "one_sided")


def conflict_features(pairs: Sequence[Pair]) -> NDArray[np.float64]:
    rows = np.zeros((len(pairs), len(CONFLICT_FEATURES)))
    for row, pair in zip(rows, pairs, strict=True):
        for conflict in find_conflicts(pair.sentence1, pair.sentence2):
            row[CONFLICT_FEATURES.index(conflict.kind if conflict.is_clash else "one_sided")] = 1
            if conflict.in_place:
                row[CONFLICT_FEATURES.index("in_place")] = 1
    return rows
