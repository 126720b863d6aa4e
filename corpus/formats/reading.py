"""From any file of pairs to checked rows, in file order."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, starmap
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.grid import Cells, Grid, ReadOptions
from corpus.formats.limits import check_shape
from corpus.formats.mapping.columns import SAMPLE_ROWS, Columns, find_columns
from corpus.formats.mapping.rows import NOT_A_PAIR, Notes, Row, RowReader
from corpus.formats.sources import Source, fold_parts, sources_at
from corpus.language import _
from corpus.records import Pair

SHOWN_ROWS = 8
_JOINED_WORD = re.compile(r"[^\W\d_]_[^\W\d_]")


@dataclass(frozen=True)
class PairFile:
    pairs: list[Pair]
    warnings: list[str]


def read_pairs(path: Path, options: ReadOptions | None = None) -> PairFile:
    """Return the pair of every row that has one, repeats included."""
    notes = Notes()
    pairs = [row.pair for row in read_rows(path, options or ReadOptions(), notes)]
    return PairFile(pairs, notes.warnings)


def read_every_row(path: Path) -> tuple[list[Pair | None], list[str]]:
    """Return an entry for each row, None where it holds no pair, and warnings. No label is read."""
    notes, options = Notes(), ReadOptions(label="", annotator="")
    entries: list[Pair | None] = []
    for source, columns, rows in mapped_tables(path, options):
        reader, end = RowReader(source, columns, options, notes, votes=False), len(entries)
        for number, cells in rows:
            if not reader.repeats_header(cells):
                others = notes.dropped[NOT_A_PAIR]
                row = reader.read(number, cells)
                entries.append(row.pair if row else None)
                is_data = _is_filled(cells) and others == notes.dropped[NOT_A_PAIR]
                end = len(entries) if is_data or source.grid.header else end
        # Empty rows and totals below a table are no part of it.
        del entries[end:]
    if not entries:
        raise _no_pairs(path)
    return entries, notes.warnings


def read_folds(path: Path) -> list[tuple[PairFile, PairFile]]:
    """The training and the test pairs of each fold. Empty unless `path` is a folder of folds."""
    return [(read_pairs(train), read_pairs(test)) for train, test in fold_parts(path)]


def read_rows(
    origin: Path | Grid, options: ReadOptions, notes: Notes, *, votes: bool = False
) -> Iterator[Row]:
    """Yield the rows, and raise at the first that cannot be read.

    With `votes`, the file must name its annotators.
    """
    count = joined = 0
    for source, columns, rows in mapped_tables(origin, options, votes=votes):
        notes.warnings += columns.warnings
        reader = RowReader(source, columns, options, notes, votes=votes)
        for row in filter(None, starmap(reader.read, rows)):
            count += 1
            if count <= SAMPLE_ROWS:
                joined += bool(_JOINED_WORD.search(row.pair.sentence1))
            elif count % 10_000 == 1:
                check_shape(origin.name, rows=count)
            yield row
    if not count and (not notes.dropped or (isinstance(origin, Path) and origin.is_dir())):
        raise _no_pairs(origin)
    if 2 * joined > min(count, SAMPLE_ROWS):
        notes.warnings.append(
            _(
                "The words look joined_by_underscores and were kept so. To part them, give "
                "--underscores."
            )
        )


def preview(path: Path, options: ReadOptions) -> tuple[Columns, list[Cells]]:
    """Return the first table's columns as Sánh understands them, and its first rows."""
    with closing(mapped_tables(path, options)) as tables:
        for _source, columns, rows in tables:
            return columns, [cells for _number, cells in islice(rows, SHOWN_ROWS)]
    raise _no_pairs(path)


def mapped_tables(
    origin: Path | Grid, options: ReadOptions, *, votes: bool = False
) -> Generator[tuple[Source, Columns, Iterator[tuple[int, Cells]]], None, None]:
    """Yield each table that is not empty, with its columns and the rows below its header."""
    for source in [Source(origin)] if isinstance(origin, Grid) else sources_at(origin, options):
        lines: Iterator[tuple[int, Cells]]
        lines = (row for row in source.grid.rows if len(row[1]) > 1 or _is_filled(row[1]))
        if source.grid.header is None:
            lines = dropwhile(lambda row: not _is_filled(row[1]), lines)
        sample = list(islice(lines, SAMPLE_ROWS))
        if top := [row for row in sample if _is_filled(row[1])]:
            check_shape(source.grid.name, columns=max(len(cells) for _number, cells in top))
            columns = find_columns(source.grid, [row[1] for row in top], options, votes=votes)
            start = sample.index(top[columns.skip - 1]) + 1 if columns.skip else 0
            yield source, columns, chain(sample[start:], lines)


def _is_filled(cells: Cells) -> bool:
    return any(map(str.strip, cells))


def _no_pairs(origin: Path | Grid) -> UserError:
    return UserError(_("{file} holds no pairs. Check that it is the right file.", file=origin.name))
