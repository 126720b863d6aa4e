"""The top of a file as Sánh understands it, for choosing its columns."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.columns import SAMPLE_ROWS, Columns, find_columns
from corpus.formats.grid import Cells, ReadOptions
from corpus.formats.limits import check_shape
from corpus.formats.reading import filled_rows
from corpus.formats.sources import sources_at
from corpus.language import _

SHOWN_ROWS = 8


@dataclass(frozen=True)
class Preview:
    columns: Columns
    rows: list[Cells]


def preview(path: Path, options: ReadOptions) -> Preview:
    with closing(sources_at(path, options)) as sources:
        for source in sources:
            if sample := [row for _n, row in islice(filled_rows(source.grid), SAMPLE_ROWS)]:
                check_shape(source.grid.name, columns=max(map(len, sample)))
                columns = find_columns(source.grid, sample, options)
                width, body = len(columns.names), sample[columns.skip :][:SHOWN_ROWS]
                return Preview(columns, [(row + [""] * width)[:width] for row in body])
    raise UserError(_("{file} holds no pairs. Check that it is the right file.", file=path.name))
