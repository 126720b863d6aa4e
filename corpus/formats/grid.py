"""What every reader gives and every writer takes, and what a user may say about a file."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from corpus.language import _
from corpus.records import Split
from corpus.relations import Definition

Cells = list[str]
Rows = Generator[tuple[int, Cells], None, None]
Unit = Literal["line", "row", "record"]
Value = str | int | float | None


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What the user has said about a file. The reader works out the rest.

    A column is given by its name or its number, from 1. An empty name says that there is none.
    """

    sentence1: str | None = None
    sentence2: str | None = None
    label: str | None = None
    final: str | None = None
    relation: str | None = None
    tags: str | None = None
    group: str | None = None
    split: str | None = None
    annotator: str | None = None
    annotator_name: str | None = None
    annotator_columns: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    unlabelled: tuple[str, ...] = ()
    underscores: bool = False
    # The definition that the labels follow, where relations stand beside them.
    definition: Definition = "standard"
    # Who the file's annotators are, each as "1=Lan".
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grid:
    """One table: rows of text, each with its number in the file."""

    name: str
    rows: Iterator[tuple[int, Cells]]
    unit: Unit = "line"
    # Set by formats that name their columns apart from the rows.
    header: Cells | None = None
    # A sheet's title or a file's stem, which may name a split or an annotator.
    title: str = ""
    # How many rows there are at most, known before they are read.
    size: int = 0
    # The key of a published corpus that this layout belongs to.
    layout: str | None = None
    # What parts the cells of a text file.
    separator: str | None = None
    # In a labelling tool's export, the columns that hold the choices which people made.
    questions: tuple[int, ...] | None = None
    # The labelling tool whose export this is.
    tool: str | None = None
    # What the name of the file or sheet says, where it is one of several.
    split: Split | None = None
    annotator: str | None = None

    def place(self, number: int) -> str:
        return place_in(self.name, self.unit, number)


def place_in(file: str, unit: Unit, number: int) -> str:
    if unit == "row":
        return _("{file}, row {number}", file=file, number=number)
    if unit == "record":
        return _("{file}, record {number}", file=file, number=number)
    return _("{file}, line {number}", file=file, number=number)


@dataclass(frozen=True)
class Table:
    """What a writer takes: the type of each column, and rows that can be read once."""

    columns: Mapping[str, type]
    rows: Iterable[Sequence[Value]]


class ListCell(str):
    """A cell that holds a list. As text, it is the items with commas between them."""

    items: Cells

    @classmethod
    def of(cls, items: Cells) -> Self:
        cell = cls(", ".join(filter(None, items)))
        cell.items = items
        return cell


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    # pandas writes NaN for an empty field.
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return ListCell.of([str(i) if isinstance(i, list) else cell_text(i) for i in value])
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def is_filled(cells: Cells) -> bool:
    return any(map(str.strip, cells))
