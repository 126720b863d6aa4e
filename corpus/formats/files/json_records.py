"""JSON Lines, or one JSON array, including what Label Studio and doccano export."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from corpus.errors import UserError
from corpus.formats.decoding import read_text
from corpus.formats.grid import Grid, ReadOptions, Table, grid_of_records
from corpus.formats.tools import doccano, label_studio
from corpus.language import _

# Each tool's module has `matches(record)`, and `flatten(record)` that gives a record per label.
TOOLS = (label_studio, doccano)
Unit = Literal["line", "record"]
_SPACE = re.compile(r"\s*")


def numbered_records(path: Path, encoding: str | None) -> tuple[Unit, list[tuple[int, Any]]]:
    """The file's values, and whether their numbers count lines or the records of one array."""
    try:
        values = list(_values(read_text(path, encoding)))
    except json.JSONDecodeError as error:
        raise UserError(
            _(
                "{file}, line {line}: this is not valid JSON ({cause}). Mend the line, or export "
                "the file again.",
                file=path.name,
                line=error.lineno,
                cause=error.msg,
            )
        ) from error
    except (RecursionError, ValueError) as error:
        raise UserError(
            _(
                "{file} holds JSON that is nested too deeply, or a number that is too long. "
                "Give one flat object for each record.",
                file=path.name,
            )
        ) from error
    if len(values) == 1 and (items := _array_in(values[0][1])) is not None:
        return "record", list(enumerate(items, 1))
    return "line", values


def read(path: Path, options: ReadOptions) -> list[Grid]:
    unit, values = numbered_records(path, options.encoding)
    records, tool = [], None
    for number, value in values:
        try:
            tool = next((tool for tool in TOOLS if tool.matches(value)), None)
            records += [(number, flat) for flat in (tool.flatten(value) if tool else [value])]
        except (AttributeError, KeyError, TypeError) as error:
            raise UserError(
                _(
                    "{place}: expected an object such as {example}, or a task exported by Label "
                    "Studio or doccano.",
                    place=Grid(path.name, iter(()), unit).place(number),
                    example='{"sentence1": "…", "sentence2": "…", "label": 1}',
                )
            ) from error
    grid = grid_of_records(path.name, records, unit=unit, title=path.stem)
    return [replace(grid, is_one_persons=tool is doccano)]


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line on which it starts."""
    decoder, line, counted, position = json.JSONDecoder(strict=False), 1, 0, 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted, position)
        counted = position
        value, position = decoder.raw_decode(text, position)
        yield line, value


def _array_in(value: Any) -> list[Any] | None:
    """The array itself, or the one under a key such as `data`."""
    if isinstance(value, dict):
        value = next(
            (value[key] for key in ("data", "pairs", "articles", "items") if key in value), None
        )
    return value if isinstance(value, list) else None


def write(path: Path, table: Table) -> None:
    names, encode = list(table.columns), json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(encode(dict(zip(names, row, strict=True))) + "\n" for row in table.rows)
