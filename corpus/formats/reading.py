"""From any file of pairs to checked rows, in file order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.columns import SAMPLE_ROWS, find_columns, listed
from corpus.formats.grid import Cells, Grid, ReadOptions
from corpus.formats.limits import check_shape
from corpus.formats.rows import EMPTY_SENTENCE, SPREADSHEET_ERROR, Notes, Row, RowReader
from corpus.formats.sources import Source, fold_parts, sources_at
from corpus.language import _
from corpus.records import Pair

_JOINED_WORD = re.compile(r"[^\W\d_]_[^\W\d_]")


@dataclass(frozen=True)
class PairFile:
    pairs: list[Pair]
    warnings: list[str]


def read_pairs(path: Path, options: ReadOptions | None = None, *, labels: bool = True) -> PairFile:
    """Every row, repeats included. Without `labels` they are not read, and no pair may be lost."""
    notes = Notes()
    options = options or (ReadOptions() if labels else ReadOptions(label="", annotator=""))
    pairs = [row.pair for row in read_rows(path, options, notes)]
    if not labels and (notes.dropped[EMPTY_SENTENCE] or notes.dropped[SPREADSHEET_ERROR]):
        advice = _("Fill in or delete such rows, so that the results stay in the file's order.")
        raise UserError(" ".join([*notes.warnings[-3:], advice]))
    return PairFile(pairs, notes.warnings)


def read_folds(path: Path) -> list[tuple[PairFile, PairFile]]:
    """The training and the test pairs of each fold. Empty unless `path` is a folder of folds."""
    return [(read_pairs(train), read_pairs(test)) for train, test in fold_parts(path)]


def read_rows(
    path: Path, options: ReadOptions, notes: Notes, *, votes: bool = False
) -> Iterator[Row]:
    """Raises at the first row that cannot be read. `votes`: the file must name its annotators."""
    count = joined = 0
    for source in sources_at(path, options):
        for count, row in enumerate(_rows(source, options, notes, votes=votes), count + 1):  # noqa: B020
            if count <= SAMPLE_ROWS:
                joined += bool(_JOINED_WORD.search(row.pair.sentence1))
            elif count % 10_000 == 1:
                check_shape(path.name, rows=count)
            yield row
    if not count and not (path.is_file() and notes.dropped):
        raise UserError(
            _("{file} holds no pairs. Check that it is the right file.", file=path.name)
        )
    if 2 * joined > min(count, SAMPLE_ROWS):
        notes.warnings.append(
            _(
                "The words look joined_by_underscores and were kept so. To part them, give "
                "--underscores."
            )
        )


def filled_rows(grid: Grid) -> Iterator[tuple[int, Cells]]:
    return (row for row in grid.rows if any(map(str.strip, row[1])))


def _rows(source: Source, options: ReadOptions, notes: Notes, *, votes: bool) -> Iterator[Row]:
    grid, rows = source.grid, filled_rows(source.grid)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    check_shape(grid.name, columns=max(len(cells) for _number, cells in sample))
    columns = find_columns(grid, [cells for _number, cells in sample], options, votes=votes)
    if columns.sentences is None:
        raise UserError(
            _(
                "Cannot tell which columns of {file} hold the two sentences. Call them sentence1 "
                "and sentence2, or choose with --sentence1 and --sentence2 from: {names}.",
                file=grid.name,
                names=listed(columns.names),
            )
        )
    notes.warnings += columns.warnings
    reader = RowReader(source, columns, options, notes, votes=votes)
    for number, cells in chain(sample[columns.skip :], rows):
        if row := reader.read(number, cells):
            yield row
