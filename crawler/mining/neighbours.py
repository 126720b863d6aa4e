"""Which articles are worth comparing, found in time proportional to their number."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crawler.mining.hashing import Indices

Floats = NDArray[np.float64]

KEY_TERMS = 32
# Of the articles that share a key term, each meets only those nearest in time.
WINDOW = 6
NEIGHBOURS = 12
_ENTRIES_AT_ONCE = 4_000_000


def likely_neighbours(
    vectors: sparse.csr_array, days: Floats, *, first_new: int = 0
) -> tuple[Indices, Indices]:
    """Return the rows (earlier, later) that share rare terms. The later row is a new one."""
    count = vectors.shape[0]
    rows, terms, weights = _key_terms(vectors, first_new)
    order = np.lexsort((weights, np.nan_to_num(days)[rows], terms))
    rows, terms, weights = rows[order], terms[order], weights[order]
    evidence = sparse.csr_array((count, count), dtype=np.float32)
    for step in range(1, WINDOW + 1):
        at = np.flatnonzero(terms[step:] == terms[:-step])
        at = at[np.maximum(rows[at], rows[at + step]) >= first_new]
        evidence += sparse.csr_array(
            (weights[at] * weights[at + step], (rows[at], rows[at + step])), shape=(count, count)
        )
    both_ways = (evidence + evidence.T).tocsr()
    best = strongest_in_rows(both_ways, NEIGHBOURS).tocoo()
    return distinct_pairs(best.row, best.col, count)


def _key_terms(
    vectors: sparse.csr_array, first_new: int
) -> tuple[Indices, Indices, NDArray[np.float32]]:
    """Return each row's heaviest terms, of those that a new row shares with some other row."""
    columns = vectors.shape[1]
    useful = np.bincount(vectors.indices, minlength=columns) > 1
    useful &= np.bincount(vectors.indices[vectors.indptr[first_new] :], minlength=columns) > 0
    shared = vectors.copy()
    shared.data *= useful[shared.indices]
    shared.eliminate_zeros()
    keys = strongest_in_rows(shared, KEY_TERMS).tocoo()
    return keys.row, keys.col, keys.data


def strongest_in_rows(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keep the `count` largest entries of each row, in place."""
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argsort(-values, kind="stable")[count:]] = 0
    matrix.eliminate_zeros()
    return matrix


def distinct_pairs(first: Indices, second: Indices, count: int) -> tuple[Indices, Indices]:
    """Return each pair of different numbers below `count` once, the smaller first."""
    codes = np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)
    return np.divmod(np.unique(codes[first != second]), count)


def row_products(matrix: sparse.csr_array, first: Indices, second: Indices) -> Floats:
    """Return the dot product of each pair of rows."""
    lengths = np.diff(matrix.indptr)
    part = np.cumsum(lengths[first] + lengths[second], dtype=np.int64) // _ENTRIES_AT_ONCE
    products = np.zeros(len(first))
    for at in np.split(np.arange(len(first)), np.flatnonzero(np.diff(part)) + 1):
        products[at] = matrix[first[at]].multiply(matrix[second[at]]).sum(axis=1)
    return products
