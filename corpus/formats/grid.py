"""What every reader gives, and what a user may say about a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from corpus.formats.limits import check_shape
from corpus.language import _

Cells = list[str]
Value = str | int | float | None


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """A column is given by its name or its number, from 1. What is left out is worked out."""

    sentence1: str | None = None
    sentence2: str | None = None
    label: str | None = None
    group: str | None = None
    annotator: str | None = None
    annotator_name: str | None = None
    annotator_columns: tuple[str, ...] = ()
    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    unlabelled: tuple[str, ...] = ()
    underscores: bool = False


@dataclass(frozen=True)
class Grid:
    """One table: rows of text, each with its number in the file."""

    name: str
    rows: Iterator[tuple[int, Cells]]
    unit: Literal["line", "row", "record"] = "line"
    # Set by formats that name their columns apart from the rows.
    header: Cells | None = None
    # A sheet's title or a file's stem, which may name a split or an annotator.
    title: str = ""
    # The key of a published corpus that this layout belongs to.
    layout: str | None = None
    # doccano exports a file for each annotator, or one called "all".
    is_one_persons: bool = False

    def place(self, number: int) -> str:
        if self.unit == "row":
            return _("{file}, row {number}", file=self.name, number=number)
        if self.unit == "record":
            return _("{file}, record {number}", file=self.name, number=number)
        return _("{file}, line {number}", file=self.name, number=number)


@dataclass(frozen=True)
class Table:
    """What a writer takes: the type of each column, and rows that can be read once."""

    columns: Mapping[str, type]
    rows: Iterable[Sequence[Value]]


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return ", ".join(map(cell_text, value))
    return str(value)


def grid_of_records(
    name: str,
    records: Sequence[tuple[int, Mapping[str, object]]],
    *,
    unit: Literal["line", "record"],
    title: str = "",
) -> Grid:
    header = list({key: None for _number, record in records for key in record})
    check_shape(name, rows=len(records), columns=len(header))
    rows = ((number, [cell_text(r.get(key)) for key in header]) for number, r in records)
    return Grid(name, rows, unit, header, title)
