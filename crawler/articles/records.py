"""The records in a file of articles: JSON, a table, or a plain text."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice, takewhile
from pathlib import Path

from corpus.errors import UserError
from corpus.formats.decoding import read_text
from corpus.formats.files import json_records
from corpus.formats.grid import Grid, ListCell, ReadOptions, cell_text
from corpus.formats.headers import TITLE_ROWS
from corpus.formats.limits import check_shape
from corpus.formats.registry import FORMATS, format_of
from corpus.formats.values import is_blank, plain_name
from corpus.language import _
from crawler.articles.columns import Cells, Field, field_named, names_a_text
from crawler.text.markup import text_in

_TEXTS = (".txt", ".md")
_JSON = FORMATS["jsonl"].suffixes
ARTICLE_SUFFIXES = (*_JSON, ".csv", ".tsv", ".xlsx", ".parquet", *_TEXTS)

_MAX_TITLE_LINE = 200
_DEEPEST_FIELD = 2
_HEADING_LINE = re.compile(r"([^\W\d][\w ]{1,20}):[ \t]*(.*)")
_NO_HEADER = re.compile(r"https?://.*|.{80,}|.*\n.*\..*", re.DOTALL)

# Where a record stands, and its cells.
Record = tuple[str, Cells]


def files_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return a folder's texts, or else its JSON files, or else its tables; and those left over."""
    files = [f for f in sorted(folder.rglob("*")) if f.is_file() and f.name[0] not in ".~"]
    files = [file for file in files if plain_name(file.stem) not in ("readme", "license")]
    kinds = ((".txt",), _JSON, (".md",), ARTICLE_SUFFIXES)
    kind = next((kind for kind in kinds if any(f.suffix.lower() in kind for f in files)), ())
    if files and not kind:
        raise UserError(
            _(
                "{folder} holds only {found} files. If they are plain text, rename them to end in "
                ".txt. Articles are read from: {suffixes}.",
                folder=folder.name,
                found=", ".join(sorted({file.suffix or file.name for file in files})[:5]),
                suffixes=", ".join(ARTICLE_SUFFIXES),
            )
        )
    left = [file for file in files if file.suffix.lower() in set(ARTICLE_SUFFIXES) - set(kind)]
    return [file for file in files if file.suffix.lower() in kind], left


def records_in(file: Path, options: ReadOptions, chosen: Mapping[Field, str]) -> Iterator[Record]:
    if file.suffix.lower() not in (*ARTICLE_SUFFIXES, "") and not format_of(file):
        raise UserError(
            _(
                "Cannot read articles from {file}. Give one of {suffixes}, or a folder of .txt "
                "files. Saved web pages are imported apart from other files (`sanh import pages`).",
                file=file.name,
                suffixes=", ".join(ARTICLE_SUFFIXES),
            )
        )
    layout = format_of(file) or FORMATS["jsonl"]
    is_text = file.suffix.lower() in _TEXTS
    if is_text and not (text := read_text(file, options.encoding)).startswith('{"'):
        yield file.name, _plain_text(text)
    elif is_text or layout is FORMATS["jsonl"]:
        yield from _json_records(file, options.encoding)
    else:
        for grid in layout.read(file, options):
            check_shape(grid.name, rows=grid.size - 1)
            yield from _table_records(grid, chosen)


def _plain_text(text: str) -> dict[str, str]:
    """Read the story, below its title or below lines such as `Title: …` and `Link: …`."""
    lines = text.strip().removeprefix("---\n").split("\n")
    heading = list(takewhile(bool, map(_HEADING_LINE.fullmatch, lines)))
    cells = {line[1]: line[2].strip("\"' ") for line in heading if line}
    if sum(bool(field_named(name)) for name in cells) > 1:
        story = "\n".join(lines[len(heading) :]).removeprefix("---")
        name = next((name for name in cells if names_a_text(name, {})), "text")
        return cells | {name: f"{cells.get(name, '')}\n{story}"}
    first, _break, rest = text.strip().partition("\n")
    is_title = len(first) <= _MAX_TITLE_LINE and not first.rstrip().endswith(".")
    if is_title and rest.strip() and not rest.lstrip()[0].islower():
        return {"title": first, "text": rest}
    return {"text": text}


def _json_records(file: Path, encoding: str | None) -> Iterator[Record]:
    unit, records = json_records.numbered_records(file, encoding)
    place = Grid(file.name, iter(()), unit).place
    for number, record in records():
        if not isinstance(record, dict):
            raise UserError(
                _(
                    "{place}: expected an object such as {example}.",
                    place=place(number),
                    example='{"title": "…", "text": "…"}',
                )
            )
        if articles := _articles_inside(record):
            for index, article in enumerate(articles, 1):
                yield f"{place(number)} ({index})", _flattened(article)
        else:
            yield place(number), _flattened(record)


def _articles_inside(record: Mapping[str, object], depth: int = 0) -> list[dict[str, object]]:
    """Return the articles that an object only wraps, as a page of an API's results does."""
    if depth > _DEEPEST_FIELD or _fields_in(record) & {"title", "url"}:
        return []
    found: list[dict[str, object]] = []
    for key, value in record.items():
        if isinstance(value, dict):
            if _fields_in(value) & {"title", "url"}:
                return []
            found += _articles_inside(value, depth + 1)
        elif isinstance(value, list) and value and all(isinstance(one, dict) for one in value):
            fields = _fields_in(_flattened(value[0]))
            found += value if {"text", "url"} <= fields and "type" not in value[0] else []
        elif isinstance(value, str | list) and field_named(key) == "text":
            return []
    return found


def _fields_in(record: Mapping[str, object]) -> set[Field | None]:
    return {field_named(key.rpartition(".")[2]) for key, value in record.items() if value}


def _flattened(record: Mapping[str, object], depth: int = 0) -> dict[str, str]:
    """Give the fields of a nested object names such as `meta.url`."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        # MongoDB exports a date as {"$date": …}.
        if isinstance(value, dict) and "$date" not in value and depth < _DEEPEST_FIELD:
            cells |= {f"{key}.{k}": text for k, text in _flattened(value, depth + 1).items()}
        else:
            cells[key] = _as_text(value)
    return cells


def _as_text(value: object) -> str:
    if isinstance(value, list | ListCell):
        value = text_in(value.items if isinstance(value, ListCell) else value)
    elif isinstance(value, dict):
        value = date.get("$numberLong") if isinstance(date := value.get("$date"), dict) else date
    # A lone surrogate cannot be stored.
    text = cell_text(value).encode(errors="ignore").decode()
    return "" if is_blank(text) else text


def _table_records(grid: Grid, chosen: Mapping[Field, str]) -> Iterator[Record]:
    rows = (row for row in grid.rows if any(map(str.strip, row[1])))
    header = grid.header
    if not header:
        # A title may stand above the header.
        top = list(islice(rows, TITLE_ROWS))
        widest = max((sum(map(bool, cells)) for _number, cells in top), default=0)
        full = [n for n, (_row, cells) in enumerate(top) if sum(map(bool, cells)) >= min(widest, 2)]
        named = (n for n in full if any(names_a_text(cell, chosen) for cell in top[n][1]))
        start = next(chain(named, full), 0)
        header = top[start][1] if top else []
        if any(map(_NO_HEADER.fullmatch, header)):
            header, start = [""] * max(len(cells) for _number, cells in top), start - 1
        rows = (row for row in chain(top[start + 1 :], rows))
    names = [name.strip() or str(number) for number, name in enumerate(header, 1)]
    names = [f"{name} ({n})" if name in names[: n - 1] else name for n, name in enumerate(names, 1)]
    for number, cells in rows:
        if any(map(str.strip, cells[len(names) :])):
            raise UserError(
                _(
                    "{place} has more cells than the header. Put quotation marks round a "
                    "text that holds the separator, or save the table as xlsx.",
                    place=grid.place(number),
                )
            )
        if cells != header:
            yield grid.place(number), dict(zip(names, map(_as_text, cells), strict=False))
