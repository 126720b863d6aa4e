"""Checked rows parked on disk, so that a file of any size takes little memory."""

import marshal
import weakref
from array import array
from collections.abc import Iterator, Sequence
from itertools import groupby
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

import numpy as np

from corpus.formats.grid import Grid
from corpus.formats.mapping.rows import Row
from corpus.records import Origin, Split
from vietnamese.spelling import analyse, jaccard

_BYTES_IN_MEMORY = 40_000_000


class SpooledRow(NamedTuple):
    """A row and what was worked out from it, in the plain values that `marshal` writes."""

    grid: int
    number: int
    key1: bytes
    text1: str
    search_text1: str
    wording1: int
    key2: bytes
    text2: str
    search_text2: str
    wording2: int
    wor: float
    group: str | None
    split: Split | None
    origin: Origin
    # The fields of an `Answer`; for a vote, after the key of its annotator's name.
    final: tuple[Any, ...] | None
    votes: list[tuple[Any, ...]]
    settles: bool
    # The fields of a `Lineage`.
    lineage: tuple[str, ...] | None
    waits: bool


class Spool:
    """Keeps rows on disk. Only hashes stay in memory, to find the rows that hold one pair."""

    def __init__(self) -> None:
        self.grids: list[Grid] = []
        self.pair_count = 0
        self.has_two_voters = False
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = array("q", [0])
        self._pairs, self._voters = array("q"), array("q")

    def __len__(self) -> int:
        return len(self._pairs)

    def add(self, row: Row, voters: Sequence[str]) -> None:
        if not self.grids or self.grids[-1] is not row.grid:
            self.grids.append(row.grid)
        pair = row.pair
        key1, words1, bare1, wording1 = analyse(pair.sentence1)
        key2, words2, bare2, wording2 = analyse(pair.sentence2)
        values = (
            *(len(self.grids) - 1, row.number),
            *(key1, pair.sentence1, bare1, wording1),
            *(key2, pair.sentence2, bare2, wording2),
            jaccard(words1, words2),
            *(pair.group, pair.split, pair.origin, row.final and tuple(row.final)),
            [(key, *vote) for key, (_name, vote) in zip(voters, row.votes, strict=True)],
            *(row.settles, row.lineage and tuple(row.lineage), row.waits),
        )
        self._ends.append(self._ends[-1] + self._file.write(marshal.dumps(values)))
        self._pairs.append(hash(min(key1, key2) + max(key1, key2)))
        self._voters.append(hash(voters[0]) if voters else 0)

    def finish(self) -> None:
        """Work out which rows hold one pair."""
        pairs, voters = np.asarray(self._pairs), np.asarray(self._voters)
        self.has_two_voters = len(_with_several_values(pairs[voters != 0], voters[voters != 0])) > 0
        _keys, first_rows, inverse = np.unique(pairs, return_index=True, return_inverse=True)
        self.pair_count = len(first_rows)
        self._order = np.argsort(first_rows[inverse], kind="stable")

    def rows_by_pair(self) -> Iterator[list[SpooledRow]]:
        """Yield each pair's rows, in the order in which the pairs first appear."""
        for _hash, places in groupby(map(int, self._order), self._pairs.__getitem__):
            # Two pairs may share a hash.
            found: dict[bytes, list[SpooledRow]] = {}
            for place in places:
                self._file.seek(self._ends[place])
                data = self._file.read(self._ends[place + 1] - self._ends[place])
                row = SpooledRow._make(marshal.loads(data))
                found.setdefault(min(row.key1, row.key2) + max(row.key1, row.key2), []).append(row)
            yield from found.values()


def _with_several_values(keys: Any, values: Any) -> Any:
    """Return the keys that stand beside more than one value."""
    order = np.argsort(keys)
    keys, values = keys[order], values[order]
    return keys[1:][(keys[1:] == keys[:-1]) & (values[1:] != values[:-1])]
