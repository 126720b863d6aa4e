"""TSV and CSV, with quoted fields or with quotation marks that are simply text."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.formats.decoding import count_lines, lines_in
from corpus.formats.files import mrpc
from corpus.formats.grid import Cells, Grid, ReadOptions, Rows, Table
from corpus.formats.headers import TITLE_ROWS, sentence_columns
from corpus.formats.limits import MAX_RECORD_CHARACTERS, MAX_ROWS
from corpus.formats.tools.records import grid_of_table
from corpus.language import _

SEPARATORS = "\t;,|"
_LINES_SEARCHED = 100_000
_ENOUGH_MARKS = 2000
_QUOTED_FIELD = re.compile(r'(?<![^\t\n]) *"((?:[^"]++|"")*+)" *(?![^\t\n])')
# A spreadsheet runs a cell that starts so, and an apostrophe in front keeps it text. A cell that
# has apostrophes there already gets one more, so that taking one off always gives the text back.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
csv.field_size_limit(MAX_RECORD_CHARACTERS)


def read(path: Path, options: ReadOptions) -> list[Grid]:
    with closing(lines_in(path, options.encoding)) as lines:
        filled = filter(str.strip, islice(lines, _LINES_SEARCHED))
        top = [line[:20_000] for line in islice(filled, 200)]
    layout = "mrpc" if top and top[0].rstrip("\n") == mrpc.HEADER else None
    separator = _separator(top)

    def rows() -> Rows:
        with closing(_rows(path, options.encoding, separator, never_quoted=bool(layout))) as found:
            for number, cells in found:
                yield number, list(map(_unescaped, cells)) if separator in ",;" else cells

    size = count_lines(path)
    grid = Grid(path.name, rows(), title=path.stem, size=size, layout=layout, separator=separator)
    return [grid_of_table(grid, _parsed(top, separator), rows)]


def _rows(path: Path, encoding: str | None, separator: str, *, never_quoted: bool) -> Rows:
    """Split each line, until a quotation mark shows that the file's fields are quoted."""
    marks_are_text = never_quoted
    with closing(lines_in(path, encoding)) as lines:
        for number, line in enumerate(lines, 1):
            if not marks_are_text and '"' in line:
                with closing(lines_in(path, encoding)) as again:
                    searched = islice(again, number + _LINES_SEARCHED)
                    marks_are_text = separator == "\t" and not _is_quoted(searched)
                if not marks_are_text:
                    yield from _quoted_rows(path.name, chain([line], lines), separator, number)
                    return
            yield number, line.rstrip("\n").split(separator)


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _separator(top: list[str]) -> str:
    """Guess the separator: by a known header, or else by which gives rows of equal width."""
    for line in top[:TITLE_ROWS]:
        for separator in SEPARATORS:
            if sentence_columns(line.split(separator)):
                return separator

    def steadiness(separator: str) -> float:
        """Return the share of the rows that have the commonest number of cells."""
        rows = _parsed(top, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) / (len(rows) or 1)

    # Sentences are full of commas and hardly ever hold a tab.
    tabbed = 2 * sum("\t" in line for line in top) > len(top) or steadiness("\t") > 0.5
    return "\t" if tabbed else max(SEPARATORS, key=steadiness)


def _parsed(top: list[str], separator: str) -> list[Cells]:
    rows: list[Cells] = []
    with suppress(csv.Error):  # a line was cut short
        rows.extend(csv.reader(top, delimiter=separator, skipinitialspace=True))
    return rows


def _is_quoted(lines: Iterable[str]) -> bool:
    """Say whether a TSV file's quotation marks wrap its fields, or belong to its sentences.

    A program that quotes does so for a reason and does so every time, so one mark outside a
    well-formed field, or a wrapped field that needed no wrapping, shows that the marks are text.
    """
    stray = needed = needless = with_comma = 0
    bare_words = bare_commas = False
    for number, text in enumerate(map("".join, chunked(lines, 2000))):
        for inner in _QUOTED_FIELD.findall(text) if '"' in text else ():
            if "\n" in inner and "\t" in inner:
                stray += inner.count('"') + 2
            elif '"' in inner or "\n" in inner or "\t" in inner:
                needed += 1
            elif "," in inner:
                with_comma += 1
            else:
                needless += 1
        outside = _QUOTED_FIELD.sub("", text) if '"' in text else text
        stray += outside.count('"')
        bare_commas |= "," in outside
        bare_words |= bool(re.search(r"[^\W\d]", outside if number else outside.partition("\n")[2]))
        if stray + needed > _ENOUGH_MARKS:
            break
    if stray or needed:
        # A quoted file that somebody typed a mark into is still a quoted file.
        return 2 * needed > stray
    # Excel also quotes every field that holds a comma.
    return not bare_words or (with_comma > 0 and not needless and not bare_commas)


def _quoted_rows(name: str, lines: Iterator[str], separator: str, number: int) -> Rows:
    """Read with the standard reader. In a row that it refuses, the stray marks are text."""
    taken: list[str] = []
    put_back: deque[str] = deque()
    read_again = 0

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    while read_again < MAX_ROWS:
        try:
            reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
            for cells in reader:
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            cells, used = _loose_cells("".join(taken), separator)
            yield number, cells
            number += used
            read_again += len(taken) - used
            put_back.extendleft(reversed(taken[used:]))
            taken.clear()
    raise unclosed_quotation(name, number)


def _loose_cells(text: str, separator: str) -> tuple[Cells, int]:
    """Return the first row, in which only a well-formed field is quoted, and its count of lines."""
    mark = re.escape(separator)
    cells = []
    for field in re.finditer(rf'(?: *"((?:[^"]++|"")*+)" *|([^{mark}\n]*))({mark}|\n|\Z)', text):
        cells.append(field[2] if field[1] is None else field[1].replace('""', '"'))
        if field[3] != separator:
            break
    return cells, 1 + sum(cell.count("\n") for cell in cells)


def unclosed_quotation(name: str, line: int) -> UserError:
    return UserError(
        _(
            "{file}, line {line}: a quotation mark opens here and closes only on a later "
            "line. Close it, or double it if it is part of the sentence.",
            file=name,
            line=line,
        )
    )


def write(path: Path, table: Table, separator: str = "\t") -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(table.columns)
        writer.writerows(table.rows)


def write_csv(path: Path, table: Table) -> None:
    """Write CSV, in which no text starts like a formula."""
    rows = (
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in table.rows
    )
    write(path, Table(table.columns, rows), ",")
