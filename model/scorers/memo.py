"""Label-free inputs of a scorer, worked out once for all the folds of an evaluation."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.records import Pair


class PairMemo:
    """A function that gives a row for each pair, with the rows that `keep` computed in advance."""

    def __init__(self, compute: Callable[[Sequence[Pair]], NDArray[Any]]) -> None:
        self._compute = compute
        self._rows: dict[tuple[str, str], NDArray[Any]] = {}

    def keep(self, pairs: Sequence[Pair]) -> None:
        self._rows = dict(zip(_keys(pairs), self._compute(pairs), strict=True))

    def __call__(self, pairs: Sequence[Pair]) -> NDArray[Any]:
        keys = _keys(pairs)
        if keys and all(key in self._rows for key in keys):
            return np.array([self._rows[key] for key in keys])
        return self._compute(pairs)


def _keys(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    return [(pair.sentence1, pair.sentence2) for pair in pairs]
