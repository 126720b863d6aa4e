"""From any file of pairs to checked rows, in file order."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, starmap
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.grid import Cells, Grid, ReadOptions, is_filled
from corpus.formats.headers import TITLE_ROWS
from corpus.formats.limits import check_shape
from corpus.formats.mapping.answers import AnswerReader
from corpus.formats.mapping.columns import Columns, find_columns
from corpus.formats.mapping.label_columns import LabelColumns
from corpus.formats.mapping.lists import one_for_each_item
from corpus.formats.mapping.notes import NOT_A_PAIR, ColumnUse, Notes
from corpus.formats.mapping.rows import Row, RowReader
from corpus.formats.sources import fold_parts, grids_at, unpacked
from corpus.language import _
from corpus.records import Pair

# How many rows are looked at to tell what the columns hold.
SAMPLE_ROWS = 500
_JOINED_WORD = re.compile(r"[^\W\d_]_[^\W\d_]")
_MARKUP = re.compile(r"</(?:p|div|b|i|em|strong|span|mark)>|<br ?/?>|&(?:quot|amp|nbsp|#\d+);")


@dataclass(frozen=True)
class PairFile:
    pairs: list[Pair]
    warnings: list[str]


@dataclass(frozen=True)
class FileRow:
    # None where the row holds no pair.
    pair: Pair | None
    # By the name of their column.
    cells: dict[str, str]


@dataclass(frozen=True)
class MappedTable:
    grid: Grid
    columns: Columns
    # The first rows below the header, and all of them with their numbers.
    sample: list[Cells]
    rows: Iterator[tuple[int, Cells]]

    def reader(self, options: ReadOptions, notes: Notes, *, votes: bool = False) -> RowReader:
        """Return the reader of its rows, and note how its columns are used."""
        columns, uses = self.columns, self.columns.uses()
        if columns.question:
            raise UserError(columns.question)
        found = (ColumnUse(name, uses.get(place)) for place, name in enumerate(columns.names))
        notes.columns = list(dict.fromkeys([*notes.columns, *found]))
        notes.warnings += columns.warnings
        notes.expects_several_votes |= len(columns.annotators) > 1
        answers = AnswerReader(self.grid, columns, self.sample, options, notes, votes=votes)
        return RowReader(self.grid, columns, answers, notes, options.underscores)


def read_pairs(path: Path, options: ReadOptions | None = None) -> PairFile:
    """Return the pair of every row that has one, repeats included."""
    notes = Notes()
    pairs = [row.pair for row in read_rows(path, options or ReadOptions(), notes)]
    return PairFile(pairs, notes.warnings)


def read_every_row(path: Path) -> tuple[list[FileRow], list[str]]:
    """Return an entry for each row, and warnings. No label is read."""
    notes, options = Notes(), ReadOptions(label="", annotator="")
    entries: list[FileRow] = []
    with closing(_mapped_tables(path, options)) as tables:
        for table in tables:
            reader, end = table.reader(options, notes), len(entries)
            names = _distinct_names(table.columns)
            for number, cells in table.rows:
                if not reader.repeats_header(cells):
                    others = notes.dropped[NOT_A_PAIR]
                    found: list[Pair | None] = [row.pair for row in reader.read(number, cells)]
                    named = dict(zip(names, cells, strict=False))
                    entries += [FileRow(pair, named) for pair in found or [None]]
                    is_data = is_filled(cells) and others == notes.dropped[NOT_A_PAIR]
                    end = len(entries) if is_data or table.grid.header else end
            # Empty rows and totals below a table are no part of it.
            del entries[end:]
    if not entries:
        raise _no_pairs(path)
    return entries, notes.warnings


def _distinct_names(columns: Columns) -> list[str]:
    uses = {} if columns.has_header else columns.uses()
    names = [uses.get(place, name) for place, name in enumerate(columns.names)]
    return [f"{name} ({at + 1})" if name in names[:at] else name for at, name in enumerate(names)]


def read_folds(path: Path, options: ReadOptions | None = None) -> list[tuple[PairFile, PairFile]]:
    """Return the training and the test pairs of each fold, or nothing if there are no folds."""
    with unpacked(path) as place:
        parts = fold_parts(place)
        return [(read_pairs(train, options), read_pairs(test, options)) for train, test in parts]


def read_rows(
    origin: Path | Grid, options: ReadOptions, notes: Notes, *, votes: bool = False
) -> Generator[Row, None, None]:
    """Yield the rows, and raise at the first that cannot be read.

    With `votes`, the file must name its annotators.
    """
    count = joined = 0
    marked_up = ""
    with closing(_mapped_tables(origin, options)) as tables:
        for table in tables:
            reader = table.reader(options, notes, votes=votes)
            for row in chain.from_iterable(starmap(reader.read, table.rows)):
                count += 1
                if count <= SAMPLE_ROWS:
                    joined += bool(_JOINED_WORD.search(row.pair.sentence1))
                    if not marked_up and _MARKUP.search(row.pair.sentence1 + row.pair.sentence2):
                        marked_up = row.place
                elif count % 10_000 == 1:
                    check_shape(origin.name, rows=count)
                yield row
    if not count and (not notes.dropped or (isinstance(origin, Path) and origin.is_dir())):
        raise _no_pairs(origin)
    if marked_up:
        notes.warnings.append(
            _(
                "{place}: a sentence holds HTML, which is kept as it is written. If you have the "
                "plain text, import that instead.",
                place=marked_up,
            )
        )
    if 2 * joined > min(count, SAMPLE_ROWS):
        notes.warnings.append(
            _(
                "The words look joined_by_underscores and were kept so. To part them, choose "
                "--underscores."
            )
        )


def preview(path: Path, options: ReadOptions) -> tuple[Columns, list[Cells]]:
    """Return the first table's columns as Sánh understands them, and its first rows."""
    with closing(_mapped_tables(path, options)) as tables:
        for table in tables:
            return table.columns, table.sample
    raise _no_pairs(path)


def _mapped_tables(origin: Path | Grid, options: ReadOptions) -> Generator[MappedTable, None, None]:
    with grids_at(origin, options) if isinstance(origin, Path) else nullcontext([origin]) as grids:
        # Refused at once if no header could account for the excess, or else when it is found.
        size = sum(grid.size for grid in grids)
        check_shape(origin.name, rows=size - TITLE_ROWS * len(grids))
        for grid in grids:
            if table := _mapped(grid, options):
                check_shape(origin.name, rows=size - table.columns.skip * len(grids))
                yield table


def _mapped(grid: Grid, options: ReadOptions) -> MappedTable | None:
    """Work out the columns from the first rows, or return None if the table is empty."""
    lines: Iterator[tuple[int, Cells]]
    lines = (row for row in grid.rows if len(row[1]) > 1 or is_filled(row[1]))
    if grid.header is None:
        lines = dropwhile(lambda row: not is_filled(row[1]), lines)
    first = list(islice(lines, SAMPLE_ROWS))
    if not (top := [row for row in first if is_filled(row[1])]):
        return None
    check_shape(grid.name, columns=max(len(cells) for _number, cells in top))
    columns = find_columns(grid, [cells for _number, cells in top], options)
    below = (one_for_each_item(columns, cells) for _number, cells in top[columns.skip :])
    sample = list(islice(chain.from_iterable(below), SAMPLE_ROWS))
    if columns.sentences:
        LabelColumns(grid, columns, sample, options).find()
    start = first.index(top[columns.skip - 1]) + 1 if columns.skip else 0
    return MappedTable(grid, columns, sample, chain(first[start:], lines))


def _no_pairs(origin: Path | Grid) -> UserError:
    return UserError(_("{file} holds no pairs. Check that it is the right file.", file=origin.name))
