"""JSON Lines, or one JSON array, read a record at a time."""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from corpus.errors import UserError
from corpus.formats.decoding import count_lines, opened_text
from corpus.formats.grid import Grid, ReadOptions, Table, Unit
from corpus.formats.headers import sentence_columns
from corpus.formats.limits import MAX_RECORD_CHARACTERS, check_shape, record_too_long
from corpus.formats.tools.records import Records, grid_of_records
from corpus.formats.values import parse_split
from corpus.language import _

# The keys under which an object may hold all the records.
_WRAPPERS = ("data", "pairs", "articles", "items", "results", "records", "rows")
_WRAPPED_ARRAY = re.compile(rf'"(?:{"|".join(_WRAPPERS)})"\s*:\s*(?=\[)')
_SPACE = re.compile(r"[ \t\n]*")
_decode = json.JSONDecoder(strict=False).raw_decode


def read(path: Path, options: ReadOptions) -> list[Grid]:
    def records() -> Records:
        with closing(_values(path, options.encoding)) as values:
            yield from (value[1:] for value in values)

    check_shape(path.name, rows=count_lines(path, starting=b"{"))
    with closing(_values(path, options.encoding)) as values:
        unit = next(values, ("line",))[0]
    return [grid_of_records(path.name, records, unit, title=path.stem)]


def numbered_records(path: Path, encoding: str | None) -> tuple[Unit, list[tuple[int, Any]]]:
    """Return whether the numbers count lines or the records of an array, and all the records."""
    check_shape(path.name, rows=count_lines(path, starting=b"{"))
    values = list(_values(path, encoding))
    return values[0][0] if values else "line", [value[1:] for value in values]


def _values(path: Path, encoding: str | None) -> Generator[tuple[Unit, int, Any], None, None]:
    with opened_text(path, encoding) as file:
        text = _Text(file, path.name)
        is_first = True
        while start := text.next_character():
            if is_first and (start == "[" or text.enter_long_wrapper()):
                yield from (("record", *item) for item in enumerate(text.items(), 1))
                if start == "[" and text.next_character():
                    raise text.invalid("Extra data")
                return
            line, value = text.line(), text.value()
            is_alone = is_first and isinstance(value, dict) and not text.next_character()
            if is_alone and (items := _records_in(value)) is not None:
                yield from (("record", *item) for item in enumerate(items, 1))
            else:
                yield "line", line, value
            is_first = False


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


class _Text:
    """A window on a file, which always holds the longest record that may come next."""

    def __init__(self, file: IO[str], name: str) -> None:
        self._file, self._name = file, name
        self._text, self._at, self._ended = "", 0, False
        self._line, self._counted = 1, 0

    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def next_character(self) -> str:
        """Move past white space, and return what follows, or nothing at the end of the file."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._ended or len(self._text) - self._at >= MAX_RECORD_CHARACTERS:
                return self._text[self._at : self._at + 1]
            self.line()
            more = self._file.read(MAX_RECORD_CHARACTERS)
            self._text, self._ended = self._text[self._at :] + more, not more
            self._at = self._counted = 0

    def value(self) -> Any:
        try:
            value, self._at = _decode(self._text, self._at)
        except json.JSONDecodeError as error:
            if self._runs_past_the_window(error):
                raise record_too_long(self._name, self.line()) from error
            self._at = error.pos
            raise self.invalid(error.msg) from error
        except (RecursionError, ValueError) as error:
            raise UserError(
                _(
                    "{file} holds JSON that is nested too deeply, or a number that is too long. "
                    "Give one flat object for each record.",
                    file=self._name,
                )
            ) from error
        return value

    def items(self) -> Iterator[Any]:
        """Yield the items of the array that starts here."""
        self._at += 1
        while self.next_character() != "]":
            yield self.value()
            if (following := self.next_character()) not in (",", "]"):
                raise self.invalid("Expecting ',' delimiter")
            self._at += following == ","
        self._at += 1

    def enter_long_wrapper(self) -> bool:
        """Move to the array in an object such as {"data": […]} that is too long to read whole."""
        try:
            _decode(self._text, self._at)
        except json.JSONDecodeError as error:
            if self._runs_past_the_window(error) and (found := _WRAPPED_ARRAY.search(self._text)):
                self._at = found.end()
                return True
        except (RecursionError, ValueError):
            pass  # `value` reports it
        return False

    def _runs_past_the_window(self, error: json.JSONDecodeError) -> bool:
        cut_off = error.pos - self._at > MAX_RECORD_CHARACTERS - 20 or "Unterminated" in error.msg
        return cut_off and not self._ended

    def invalid(self, cause: str) -> UserError:
        return UserError(
            _(
                "{file}, line {line}: this is not valid JSON ({cause}). Mend the line, or export "
                "the file again.",
                file=self._name,
                line=self.line(),
                cause=cause,
            )
        )


def write(path: Path, table: Table) -> None:
    names, encode = list(table.columns), json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(encode(dict(zip(names, row, strict=True))) + "\n" for row in table.rows)
