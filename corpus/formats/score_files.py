"""Reading a table of scores that another program has given to pairs."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from corpus.errors import UserError
from corpus.formats.grid import Cells, Grid, ReadOptions, is_filled
from corpus.formats.headers import TITLE_ROWS, sentence_columns
from corpus.formats.limits import check_shape
from corpus.formats.sources import grids_at
from corpus.formats.values import exact_name, spellings
from corpus.language import _
from vietnamese.spelling import display_text

_SCORE_NAMES = set(spellings("score scores điểm probability prob similarity prediction"))


class ScoreRow(NamedTuple):
    place: str
    # The two sentences if the file has them, or else the pair's number in this workspace.
    pair: tuple[str, str] | int
    score: float | None


def read_scores(path: Path, options: ReadOptions, column: str | None = None) -> Iterator[ScoreRow]:
    """Yield a row for each pair, and raise at the first that cannot be read."""
    with grids_at(path, options) as grids:
        for grid in grids:
            check_shape(grid.name, rows=grid.size - TITLE_ROWS)
            header = _find_header(grid)
            score, sentences = _score_column(grid, header, column), sentence_columns(header)
            number = None if sentences else list(map(exact_name, header)).index("id")
            for line, cells in grid.rows:
                if is_filled(cells) and cells != header:
                    cells, place = cells + [""] * (len(header) - len(cells)), grid.place(line)
                    texts = [display_text(cells[side]) for side in sentences or ()]
                    pair = (texts[0], texts[1]) if number is None else _id(place, cells[number])
                    yield ScoreRow(place, pair, _score(place, cells[score]))


def _find_header(grid: Grid) -> Cells:
    top = (cells for _line, cells in islice(grid.rows, TITLE_ROWS))
    for cells in [grid.header] if grid.header else top:
        if sentence_columns(cells) or "id" in map(exact_name, cells):
            return cells
    raise UserError(
        _(
            "{file} needs a header with score, and with either sentence1 and sentence2 or the id "
            "that `sanh export candidates` gave.",
            file=grid.name,
        )
    )


def _score_column(grid: Grid, header: Cells, chosen: str | None) -> int:
    wanted = {exact_name(chosen)} if chosen else _SCORE_NAMES
    found = [place for place, name in enumerate(header) if exact_name(name) in wanted]
    # An export has a score of Sánh's own, beside which a program may have added "my_score".
    alike = [name for name in header if any(word in exact_name(name) for word in _SCORE_NAMES)]
    if len(found) != 1 or (not chosen and len(alike) > 1):
        raise UserError(
            _(
                "Cannot tell which column of {file} holds the scores. Choose with --score from: "
                "{names}.",
                file=grid.name,
                names=", ".join(name[:40] for name in header[:30]),
            )
        )
    return found[0]


def _id(place: str, cell: str) -> int:
    number = cell.strip().removeprefix("#").removesuffix(".0")
    if not (number.isdecimal() and len(number) < 10):
        raise UserError(_("{place}: “{value}” is no pair's number.", place=place, value=cell[:40]))
    return int(number)


def _score(place: str, cell: str) -> float | None:
    text = cell.strip().replace(",", ".")
    if text.lower() in ("", "nan", "na", "n/a", "null", "none"):
        return None
    try:
        score = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        score = math.nan
    if not 0 <= score <= 1:
        raise UserError(
            _(
                "{place}: “{value}” is no score. Give a probability from 0 to 1.",
                place=place,
                value=cell[:40],
            )
        )
    return score
