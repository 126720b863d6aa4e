"""Records as a table. A tool's export gets a row for each person, and nested fields get columns."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from types import ModuleType
from typing import Any

from corpus.errors import UserError
from corpus.formats.grid import Cells, Grid, Rows, Unit, cell_text, is_filled, place_in
from corpus.formats.headers import TITLE_ROWS
from corpus.formats.limits import check_shape
from corpus.formats.tools import argilla, doccano, label_studio, potato, prodigy
from corpus.formats.tools.questions import Question, Record
from corpus.language import _

# Each has a `NAME`, `matches(record)`, and `flatten(record)`, which gives a record for each person.
TOOLS = (label_studio, potato, prodigy, argilla, doccano)
Records = Generator[tuple[int, Any], None, None]
_DEEPEST = 3
# These show an export, even if nobody has answered. A file made for a tool to import lacks them.
_KEYS_OF_ANSWERS = {"annotations", "completions", "responses"}


def grid_of_records(
    name: str, records: Callable[[], Records], unit: Unit, *, title: str = ""
) -> Grid:
    """Read the records once to learn their fields. The grid's rows read them again."""
    tools: set[ModuleType | None] = set()
    is_export = False

    def flat_records() -> Records:
        nonlocal is_export
        plain_shapes: set[tuple[object, ...]] = set()
        with closing(records()) as numbered:
            for number, item in numbered:
                try:
                    record = _numbered(item) if isinstance(item, list) else item
                    # Most files are no tool's, and a record's keys and types show that at once.
                    shape = (*record.keys(), *map(type, record.values()))
                    tool = None if shape in plain_shapes else _tool_of(record)
                    is_telling = "answer" not in record and list not in shape
                    if tool is None and is_telling and len(plain_shapes) < 100:
                        plain_shapes.add(shape)
                    tools.add(tool)
                    if tool in (label_studio, argilla):
                        is_export |= not _KEYS_OF_ANSWERS.isdisjoint(record)
                    rows = tool.flatten(record) if tool else [record]
                except (AttributeError, LookupError, TypeError) as error:
                    raise _not_a_record(place_in(name, unit, number)) from error
                yield from ((number, _unnested(name, row)) for row in rows)

    fields: Record = {}
    size = 0
    with closing(flat_records()) as found:
        for size, (_number, record) in enumerate(found, 1):
            fields.update(record)
            check_shape(name, rows=size, columns=len(fields))
    # A question is a choice if any answer to it is.
    asked = {key.name: key for key in sorted(k for k in fields if isinstance(k, Question))}
    plain = [key for key in fields if not isinstance(key, Question)]

    def rows() -> Rows:
        with closing(flat_records()) as found:
            for number, record in found:
                cells = [cell_text(record.get(key)) for key in plain]
                for question in asked:
                    answer = record.get((question, True), record.get((question, False)))
                    cells.append(cell_text(answer))
                yield number, cells

    header = [f"task.{key}" if key in asked else key for key in plain] + list(asked)
    every = dict(enumerate(asked.values(), len(plain)))
    questions = tuple(place for place, key in every.items() if key.is_choice) or tuple(every)
    tool = next((one.NAME for one in TOOLS if one in tools), None)
    grid = Grid(name, rows(), unit, header, title, size, tool=tool)
    return replace(grid, questions=questions if asked or is_export else None)


def _numbered(cells: list[Any]) -> Record:
    return {str(number): cell for number, cell in enumerate(cells, 1)}


def grid_of_table(grid: Grid, top: Sequence[Cells], rows: Callable[[], Rows]) -> Grid:
    """Return the table as it is, unless its first rows show it to be a tool's export."""
    start = next(
        (
            (place, spell)
            for place, (names, cells) in enumerate(pairwise(top[:TITLE_ROWS]))
            for spell in (str.strip, _as_a_tool_spells)
            if _tool_of(dict(zip(map(spell, names), cells, strict=False)))
        ),
        None,
    )
    if start is None:
        return grid
    check_shape(grid.name, rows=grid.size - 1)
    place, spell = start
    header = list(map(spell, top[place]))

    def records() -> Records:
        with closing(rows()) as numbered:
            filled = ((n, list(map(str.strip, cells))) for n, cells in numbered if is_filled(cells))
            next((row for row in filled if list(map(spell, row[1])) == header), None)
            for number, cells in filled:
                if is_filled(cells[len(header) :]):
                    raise _not_a_record(grid.place(number))
                yield number, dict(zip(header, cells, strict=False))

    return grid_of_records(grid.name, records, grid.unit, title=grid.title)


def _as_a_tool_spells(name: str) -> str:
    return "_".join(name.lower().split())


def _tool_of(record: Record) -> ModuleType | None:
    return next((tool for tool in TOOLS if tool.matches(record)), None)


def _unnested(name: str, record: Record) -> Record:
    is_flat = {dict, list}.isdisjoint(map(type, record.values()))
    return record if is_flat else dict(_fields(name, record, "", 0))


def _fields(name: str, record: Record, prefix: str, depth: int) -> Iterator[tuple[Any, Any]]:
    """Yield `a.b` for the field b of an object a, and as a list for a list of such objects."""
    for key, value in record.items():
        if isinstance(key, Question) or depth == _DEEPEST:
            yield key if isinstance(key, Question) else prefix + key, value
        elif isinstance(value, dict):
            yield from _fields(name, value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list) and value and all(isinstance(one, dict) for one in value):
            items = [dict(_fields(name, one, f"{prefix}{key}.", depth + 1)) for one in value]
            keys = dict.fromkeys(inner for item in items for inner in item)
            check_shape(name, columns=len(keys))
            yield from ((inner, [item.get(inner) for item in items]) for inner in keys)
        else:
            yield prefix + key, value


def _not_a_record(place: str) -> UserError:
    return UserError(
        _(
            "{place}: expected an object such as {example}, or a labelling tool's export.",
            place=place,
            example='{"sentence1": "…", "sentence2": "…", "label": 1}',
        )
    )
