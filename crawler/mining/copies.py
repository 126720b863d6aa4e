"""Articles that repeat another one, word for word or lightly edited."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from crawler.mining.hashing import Hashes, hash_runs, hash_syllables

# The share of an article's three-syllable runs, and of its numbers, that its original must hold.
# The numbers tell a copy from the next day's prices written into the same template.
COPIED_RUNS = 0.7
COPIED_NUMBERS = 0.75
_ROWS_AT_ONCE = 256


def find_copies(articles: Sequence[Sequence[str]], *, first_new: int = 0) -> dict[int, int]:
    """Map each new article that is a copy to its original, given each article's syllables.

    Of two that repeat each other, the earlier is the original. An excerpt is a copy of the whole.
    """
    runs = _incidence([hash_runs(hash_syllables(article), 3) for article in articles])
    sizes = np.diff(runs.indptr)
    numbers = [{word for word in article if word[0].isdigit()} for article in articles]

    def repeats(copy: int, source: int, shared: int) -> bool:
        same_numbers = len(numbers[copy] & numbers[source]) >= COPIED_NUMBERS * len(numbers[copy])
        return same_numbers and bool(shared >= COPIED_RUNS * sizes[copy] > 0)

    by_run = runs.T.tocsr()
    originals: dict[int, int] = {}
    for start in range(first_new, len(articles), _ROWS_AT_ONCE):
        block = (runs[start : start + _ROWS_AT_ONCE] @ by_run).toarray()
        for row, shared in enumerate(block, start):
            for other in np.flatnonzero(shared >= COPIED_RUNS * sizes[row]).tolist():
                if other == row or originals.get(other) == row:
                    continue
                if repeats(row, other, shared[other]) and (
                    other < row or not repeats(other, row, shared[other])
                ):
                    originals[row] = other
                    break
    return originals


def _incidence(rows: Sequence[Hashes]) -> sparse.csr_array:
    """Return a matrix with a column for each hash, and a 1 where a row has it."""
    distinct = [np.unique(row) for row in rows]
    values, columns = np.unique(np.concatenate(distinct), return_inverse=True)
    ends = np.cumsum([0, *map(len, distinct)])
    return sparse.csr_array(
        (np.ones(len(columns), np.int32), columns, ends), shape=(len(rows), len(values))
    )
