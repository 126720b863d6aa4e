"""The nine string similarity measures of Bach et al., over many pairs at once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import scipy  # which loads a part only when it is used
from numpy.typing import NDArray
from rapidfuzz.distance import Jaro, Levenshtein, Prefix
from rapidfuzz.process import cpdist

MEASURES = (
    "jaro_winkler",
    "levenshtein",
    "manhattan",
    "euclidean",
    "cosine",
    "trigram",
    "matching",
    "dice",
    "jaccard",
)
_PREFIX_SCALE = 0.1
_LONGEST_PREFIX = 4

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]


def measure_pairs(sequences: Sequence[Sequence[str]], left: Indices, right: Indices) -> Floats:
    """Compute `MEASURES` for each two token lists `sequences[left[i]]`, `sequences[right[i]]`.

    What depends on one sequence is worked out once, however many pairs it is in. Where a sequence
    is empty the similarities are 0, and the distances are the size of the other.
    """
    strings = [" ".join(tokens) for tokens in sequences]
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    numbered = [[vocabulary[token] for token in tokens] for tokens in sequences]

    def pairwise(items: Sequence[Any], scorer: Any) -> Floats:
        firsts, seconds = [items[i] for i in left], [items[i] for i in right]
        return np.asarray(cpdist(firsts, seconds, scorer=scorer, dtype=np.float64, workers=-1))

    counts = _bags(np.fromiter(chain(*numbered), np.int64), [len(tokens) for tokens in numbered])
    difference = counts[left] - counts[right]
    present = counts.sign()
    sizes = present.sum(axis=1)
    shared = present[left].multiply(present[right]).sum(axis=1)
    total = sizes[left] + sizes[right]
    trigrams = _trigram_bags(strings)

    # rapidfuzz's own Jaro-Winkler rewards a prefix only above 0.7; the paper's formula always does.
    jaro = pairwise(strings, Jaro.similarity) * (total > 0)
    prefix = np.minimum(pairwise(strings, Prefix.similarity), _LONGEST_PREFIX)
    return np.column_stack(
        [
            jaro + prefix * _PREFIX_SCALE * (1 - jaro),
            pairwise(numbered, Levenshtein.distance),
            abs(difference).sum(axis=1),
            np.sqrt(difference.power(2).sum(axis=1)),
            shared / np.maximum(np.sqrt(sizes[left] * sizes[right]), 1),
            abs(trigrams[left] - trigrams[right]).sum(axis=1),
            shared,
            2 * shared / np.maximum(total, 1),
            shared / np.maximum(total - shared, 1),
        ]
    )


def _bags(items: NDArray[np.int64], lengths: Sequence[int] | NDArray[np.int64]) -> Any:
    """Count the items, which lie row after row, into a sparse matrix."""
    bags = scipy.sparse.csr_array(
        (np.ones(len(items), np.int32), items, np.concatenate([[0], np.cumsum(lengths)])),
        shape=(len(lengths), items.max(initial=0) + 1),
    )
    bags.sum_duplicates()
    return bags


def _trigram_bags(strings: Sequence[str]) -> Any:
    lengths = np.array([len(string) for string in strings], dtype=np.int64)
    codes = np.frombuffer("".join(strings).encode("utf-32-le"), np.uint32).astype(np.int64)
    # A trigram starts wherever two more characters of the same string follow.
    starts = np.flatnonzero(np.arange(len(codes)) + 2 < np.repeat(np.cumsum(lengths), lengths))
    packed = codes[starts] << 42 | codes[starts + 1] << 21 | codes[starts + 2]
    return _bags(np.unique(packed, return_inverse=True)[1], np.maximum(lengths - 2, 0))
