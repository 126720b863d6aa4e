"""Labelled pairs parked in a temporary file, so that many files are cut from one snapshot."""

import marshal
from collections import Counter, defaultdict, namedtuple
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.formats.grid import Table
from corpus.language import _
from corpus.pairs.final_labels import as_pair
from corpus.pairs.folds import Grouping, connect, fold_groups
from corpus.records import Pair
from vietnamese.spelling import wording_key


class Spool:
    """The parked rows, as named tuples. They can be read many times, but one pass at a time."""

    def __init__(self, columns: Mapping[str, type], file: IO[bytes], sizes: list[int]) -> None:
        self.columns, self._file, self._sizes = columns, file, sizes
        self._row: Any = namedtuple("Labelled", columns)  # type: ignore[misc]

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        for size in self._sizes:
            yield from map(self._row._make, marshal.loads(self._file.read(size)))

    def pairs(self) -> list[Pair]:
        return list(map(as_pair, self))

    def table(self, *splits: str, keep: Callable[[Any], bool] | None = None) -> Table:
        return Table(self.columns, filter(keep, (row for row in self if row.split in splits)))

    def folds(
        self, *, folds: int, seed: int, grouping: Grouping
    ) -> tuple[Callable[[Any], int], list[str]]:
        """Return a function that gives the fold of a row outside test, and any warnings."""
        finer: dict[int, int] = {}
        if grouping == "sentence":
            links = ((wording_key(r.sentence1), wording_key(r.sentence2)) for r in self)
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
def spooled(table: Table, beside: Path | None = None) -> Iterator[Spool]:
    """Park the rows, on the disk of `beside` if it is given: the usual one may be full."""
    folders = [beside, *beside.absolute().parents] if beside else []
    with TemporaryFile(dir=next(filter(Path.is_dir, folders), None)) as file:
        sizes = [file.write(marshal.dumps(chunk)) for chunk in chunked(table.rows, 5000)]
        if not sizes:
            raise UserError(
                _(
                    "No pair with a final label matches. Label or import pairs first, or widen "
                    "the filters."
                )
            )
        yield Spool(table.columns, file, sizes)
