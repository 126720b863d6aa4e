"""Labelled pairs parked in a temporary file, so that many files are cut from one snapshot."""

import marshal
from collections import Counter, defaultdict, namedtuple
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.exports.selection import Selection
from corpus.exports.tables import LABELLED, labelled_table
from corpus.formats.grid import Table
from corpus.language import _
from corpus.pairs.folds import Grouping, connect, fold_groups
from corpus.text.spelling import sentence_key
from corpus.workspace import Workspace

Labelled = namedtuple("Labelled", LABELLED)  # type: ignore[misc]


class Spool:
    def __init__(self, file: IO[bytes], sizes: list[int]) -> None:
        self._file, self._sizes = file, sizes

    def __iter__(self) -> Iterator[Any]:
        """One pass at a time."""
        self._file.seek(0)
        for size in self._sizes:
            yield from map(Labelled._make, marshal.loads(self._file.read(size)))

    def table(self, *splits: str, keep: Callable[[Any], bool] | None = None) -> Table:
        return Table(LABELLED, filter(keep, (row for row in self if row.split in splits)))

    def folds(
        self, *, folds: int, seed: int, grouping: Grouping
    ) -> tuple[Callable[[Any], int], list[str]]:
        """The fold of a row outside the test groups, and any warnings."""
        finer: dict[int, int] = {}
        if grouping == "sentence":
            links = ((sentence_key(r.sentence1), sentence_key(r.sentence2)) for r in self)
            groups = connect(links)
            finer = dict(zip((row.id for row in self), groups, strict=True))

        def group_of(row: Any) -> Hashable:
            return finer.get(row.id, row.id if grouping == "random" else row.group)

        counts: defaultdict[Hashable, Counter[int | None]] = defaultdict(Counter)
        for row in self:
            if row.split != "test":
                counts[group_of(row)][row.label] += 1
        fold_of, warnings = fold_groups(counts, folds=folds, seed=seed, grouping=grouping)
        return lambda row: fold_of[group_of(row)], warnings


@contextmanager
def spooled(workspace: Workspace, selection: Selection) -> Iterator[Spool]:
    with TemporaryFile() as file:
        rows = map(tuple, labelled_table(workspace, selection).rows)
        sizes = [file.write(marshal.dumps(chunk)) for chunk in chunked(rows, 5000)]
        if not sizes:
            raise UserError(
                _(
                    "No pair with a final label matches. Label or import pairs first, or widen "
                    "the filters."
                )
            )
        yield Spool(file, sizes)
