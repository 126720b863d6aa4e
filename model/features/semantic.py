"""The semantic vector of Dinh and Thanh, after Li et al."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from model.features.wordnet import Relatedness

WIDTH = 100


def information_content(frequencies: Mapping[str, int]) -> Callable[[str], float]:
    """Return I(w) = 1 - log(n + 1) / log(N + 1), which is 1 for unseen words, less for common."""
    scale = math.log(max(sum(frequencies.values()), 1) + 1)
    known = {word: 1 - math.log(count + 1) / scale for word, count in frequencies.items()}
    return lambda word: known.get(word, 1.0)


def semantic_vectors(
    first: Sequence[str],
    second: Sequence[str],
    *,
    relatedness: Relatedness,
    information: Callable[[str], float],
) -> NDArray[np.float32]:
    """Return a row for each sentence, with a column for each distinct word of the pair, in order.

    A cell is the relatedness of the column's word to the sentence's closest word, weighted by
    the information content of both.
    """
    joint = list(dict.fromkeys([*first, *second]))
    column = {word: place for place, word in enumerate(joint)}
    related, weights = relatedness(joint, joint), np.array(list(map(information, joint)))
    rows = np.zeros((2, len(joint)), np.float32)
    for row, sentence in zip(rows, (first, second), strict=True):
        if own := [column[word] for word in sentence]:
            to_own = related[:, own]
            row[:] = to_own.max(axis=1) * weights * weights[own][to_own.argmax(axis=1)]
            row[own] = weights[own] ** 2
    return _to_width(rows)


def _to_width(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Pad with zeros. A longer row has its neighbours averaged, so that no word is cut off."""
    length = rows.shape[1]
    if length <= WIDTH:
        return np.hstack([rows, np.zeros((len(rows), WIDTH - length), np.float32)])
    edges = np.arange(WIDTH + 1) * length // WIDTH
    return np.asarray(np.add.reduceat(rows, edges[:-1], axis=1) / np.diff(edges), np.float32)
