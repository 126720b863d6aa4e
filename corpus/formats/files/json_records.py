"""JSON Lines, read a line at a time, and other JSON, which is read whole."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from corpus.errors import UserError
from corpus.formats.decoding import count_lines, lines_in, opened_text, read_text
from corpus.formats.grid import Grid, ReadOptions, Table, Unit
from corpus.formats.headers import sentence_columns
from corpus.formats.limits import MAX_RECORD_CHARACTERS, check_shape
from corpus.formats.tools.records import Records, grid_of_records
from corpus.formats.values import parse_split
from corpus.language import _

# The keys under which an object may hold all the records.
_WRAPPERS = ("data", "pairs", "articles", "items", "results", "records", "rows")
_OBJECT_ON_A_LINE = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_NOT_SPACE = re.compile(r"\S")
_decode = json.JSONDecoder(strict=False).raw_decode


def read(path: Path, options: ReadOptions) -> list[Grid]:
    unit, records = numbered_records(path, options.encoding)
    return [grid_of_records(path.name, records, unit, title=path.stem)]


def numbered_records(path: Path, encoding: str | None) -> tuple[Unit, Callable[[], Records]]:
    """Return whether the numbers count lines or an array's records, and a reader of the records."""
    check_shape(path.name, rows=count_lines(path, starting=b"{"))

    def by_line() -> Records:
        with closing(lines_in(path, encoding)) as lines:
            for number, line in enumerate(lines, 1):
                yield from _decoded(path.name, line, number)

    with opened_text(path, encoding) as file:
        if _OBJECT_ON_A_LINE.match(file.read(MAX_RECORD_CHARACTERS)):
            return "line", by_line
    values = list(_decoded(path.name, read_text(path, encoding), 1))
    whole = values[0][1] if len(values) == 1 else None
    items = _records_in(whole) if isinstance(whole, dict) else whole
    if isinstance(items, list):
        return "record", lambda: (one for one in enumerate(items, 1))
    return "line", lambda: (one for one in values)


def _records_in(whole: dict[str, Any]) -> list[Any] | None:
    """Return the records of a file that is one object, or None if that is a record itself."""
    items = next((whole[key] for key in _WRAPPERS if key in whole), None)
    if isinstance(items, list):
        names = whole.get("columns")  # pandas, with orient="split"
        is_table = isinstance(names, list) and all(isinstance(row, list) for row in items)
        return [_record(whole["columns"], row) for row in items] if is_table else items
    parts = list(whole.values())
    if parts and all(isinstance(part, list) for part in parts):
        if all(map(parse_split, whole)):
            named = ((split, one) for split in whole for one in whole[split])
            return [
                {"split": split, **one} if isinstance(one, dict) else one for split, one in named
            ]
        if sentence_columns(list(whole)) and len(set(map(len, parts))) == 1:
            return [_record(whole, row) for row in zip(*parts, strict=True)]
    elif parts and all(isinstance(part, dict) and part for part in parts):
        # pandas saves a column at a time, with the rows' numbers as keys.
        if all(part.keys() == parts[0].keys() for part in parts) and "".join(parts[0]).isdecimal():
            return [_record(whole, (part[row] for part in parts)) for row in parts[0]]
        are_alike = len(parts) > 1 and all(parts[0].keys() & part.keys() for part in parts)
        if are_alike and not sentence_columns(list(whole)):
            return [{"key": key, **one} for key, one in whole.items()]
    return None


def _record(names: Iterable[object], values: Iterable[object]) -> dict[str, object]:
    return dict(zip(map(str, names), values, strict=False))


def _decoded(name: str, text: str, line: int) -> Iterator[tuple[int, Any]]:
    """Yield each value in a text that starts on this line, with the line on which it starts."""
    end = 0
    while (found := _NOT_SPACE.search(text, end)) is not None:
        line += text.count("\n", end, start := found.start())
        try:
            value, end = _decode(text, start)
        except json.JSONDecodeError as error:
            raise UserError(
                _(
                    "{file}, line {line}: this is not valid JSON ({cause}). Mend the line, or "
                    "export the file again.",
                    file=name,
                    line=line + text.count("\n", start, min(error.pos, len(text) - 1)),
                    cause=error.msg,
                )
            ) from error
        except (RecursionError, ValueError) as error:
            raise UserError(
                _(
                    "{file} holds JSON that is nested too deeply, or a number that is too long. "
                    "Give one flat object for each record.",
                    file=name,
                )
            ) from error
        yield line, value
        line += text.count("\n", start, end)


def write(path: Path, table: Table) -> None:
    names, encode = list(table.columns), json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(encode(dict(zip(names, row, strict=True))) + "\n" for row in table.rows)
