"""TSV and CSV, with quoted fields or with quotation marks that are simply text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.decoding import lines_of, read_text
from corpus.formats.files import mrpc
from corpus.formats.grid import Cells, Grid, ReadOptions, Table
from corpus.formats.headers import TITLE_ROWS, sentence_columns
from corpus.language import _

SEPARATORS = "\t;,|"


def read(path: Path, options: ReadOptions) -> list[Grid]:
    text = read_text(path, options.encoding)
    top = [line[:20_000] for line in islice(filter(str.strip, lines_of(text)), 200)]
    if top and top[0].rstrip("\n") == mrpc.HEADER:
        return [Grid(path.name, _bare_rows(text, "\t"), title=path.stem, layout="mrpc")]
    separator = _separator(top)
    if '"' not in text or (separator == "\t" and not _is_quoted(text)):
        return [Grid(path.name, _bare_rows(text, separator), title=path.stem)]
    return [Grid(path.name, _quoted_rows(path.name, text, separator), title=path.stem)]


def _separator(top: list[str]) -> str:
    for line in top[:TITLE_ROWS]:
        for separator in SEPARATORS:
            if sentence_columns(line.split(separator)):
                return separator

    def steadiness(separator: str) -> int:
        """How many rows have the commonest number of cells."""
        rows = [re.sub(r'"[^"]*"', "", line) if separator != "\t" else line for line in top]
        counts = Counter(row.count(separator) for row in rows if separator in row)
        return max(counts.values(), default=0)

    # Sentences are full of commas and hardly ever hold a tab.
    tabbed = 2 * sum("\t" in line for line in top) > len(top)
    return "\t" if tabbed else max(SEPARATORS, key=steadiness)


_QUOTED_FIELD = re.compile(r'(?<![^\t\n]) *"((?:[^"]++|"")*+)" *(?![^\t\n])')


def _is_quoted(text: str) -> bool:
    """Whether a TSV file's quotation marks wrap its fields, or belong to its sentences.

    A program that quotes does so for a reason and does so every time, so one mark outside a
    well-formed field, or a wrapped field that needed no wrapping, shows that the marks are text.
    """
    marks = doubled = needless = with_comma = 0
    for match in _QUOTED_FIELD.finditer(text):
        inner = match[1]
        if "\n" in inner and "\t" in inner:
            return False
        marks += inner.count('"') + 2
        if '"' in inner or "\n" in inner or "\t" in inner:
            doubled += 1
        elif "," in inner:
            with_comma += 1
        else:
            needless += 1
    stray = text.count('"') - marks
    if stray or doubled:
        # A quoted file that somebody typed a mark into is still a quoted file.
        return 2 * doubled > stray
    outside = _QUOTED_FIELD.sub("", text)
    if not re.search(r"[^\W\d]", outside.partition("\n")[2]):
        return True
    # Excel also quotes every field that holds a comma.
    return not needless and with_comma > 0 and "," not in outside


def _bare_rows(text: str, separator: str) -> Iterator[tuple[int, Cells]]:
    for number, line in enumerate(lines_of(text), 1):
        yield number, line.rstrip("\n").split(separator)


def _quoted_rows(name: str, text: str, separator: str) -> Iterator[tuple[int, Cells]]:
    """A field is quoted if it is well formed; in any other, the marks are text."""
    mark = re.escape(separator)
    field = re.compile(rf'(?: *"((?:[^"]++|"")*+)" *|([^{mark}\n]*))({mark}|\n|\Z)')
    number = 1
    position = 0
    while position < len(text):
        start, cells, end = number, [], separator
        while end == separator:
            match = field.match(text, position)
            assert match is not None
            quoted, bare, end = match.groups()
            position = match.end()
            if quoted is None:
                cells.append(bare)
                continue
            cells.append(quoted.replace('""', '"'))
            if "\n" in quoted:
                number += quoted.count("\n")
                _refuse_swallowed_rows(name, start, quoted, separator)
        number += 1
        yield start, cells


def _refuse_swallowed_rows(name: str, line: int, field: str, separator: str) -> None:
    """An unclosed mark makes one field of several rows, with the separators still in it."""
    if re.search(rf"{re.escape(separator)}[^\s\d]|{re.escape(separator)}\d*\n", field):
        raise UserError(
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
