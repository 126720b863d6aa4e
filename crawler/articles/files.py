"""Articles in a user's files: JSON Lines, a table, or a folder of plain texts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from corpus.errors import NotFound, UserError
from corpus.formats.decoding import read_text
from corpus.formats.files import json_records
from corpus.formats.grid import Grid, ReadOptions, cell_text
from corpus.formats.headers import TITLE_ROWS
from corpus.formats.limits import check_shape
from corpus.formats.registry import FORMATS, format_of
from corpus.formats.values import plain_name
from corpus.language import _
from corpus.text.spelling import display_text
from crawler import reasons
from crawler.articles.article import Article
from crawler.articles.columns import (
    Cells,
    Field,
    UnclearColumn,
    listed,
    match_columns,
    names_a_text,
)
from crawler.articles.date_column import read_dates
from crawler.outlets.addresses import outlet_of, typed_url
from crawler.outlets.catalogue import Outlet, credited_outlet
from crawler.text.markup import plain_paragraphs

ARTICLE_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".txt")

_MAX_TITLE_LINE = 200
_DEEPEST_FIELD = 2

# Where a record stands, and its cells.
Record = tuple[str, Cells]


@dataclass(frozen=True, slots=True)
class ArticleFile:
    """A file's records, and the columns that each field is read from."""

    name: str
    records: list[Record]
    columns: list[str]
    matched: dict[Field, list[str]]

    def uses(self) -> dict[str, Field | None]:
        """Return what each column is read as, or None for one that is not read."""
        uses: dict[str, Field | None] = dict.fromkeys(self.columns)
        for field in self.matched:
            uses |= {self._source(cells, field): field for _place, cells in self.records}
        return {column: uses[column] for column in self.columns}

    def articles(self, outlets: dict[str, Outlet]) -> tuple[list[Article | str], list[str]]:
        """Return an article, or the reason why there is none, for each record; and warnings."""
        places = [place for place, _cells in self.records]
        fields = [
            {field: cells.get(self._source(cells, field), "") for field in self.matched}
            for _place, cells in self.records
        ]
        if not any(one["text"].strip() for one in fields):
            raise UnclearColumn(
                _(
                    "It is not clear which column of {file} holds the articles' text. It has: "
                    "{columns}.",
                    file=self.name,
                    columns=listed(self.columns),
                )
            )
        written = [(place, one["published"]) for place, one in zip(places, fields, strict=True)]
        dates, warnings = read_dates(written)
        items = [_article(one, date, outlets) for one, date in zip(fields, dates, strict=True)]
        if reasons.NO_TEXT in items:
            warnings.append(
                _(
                    "Records without text were left out: {count:,}. The first is at {place}.",
                    count=items.count(reasons.NO_TEXT),
                    place=places[items.index(reasons.NO_TEXT)],
                )
            )
        return items, warnings

    def _source(self, cells: Cells, field: Field) -> str:
        return next((c for c in self.matched[field] if cells.get(c, "").strip()), "")


def read_articles(
    path: Path, *, encoding: str | None = None, chosen: Mapping[Field, str] | None = None
) -> ArticleFile:
    """Read a file or folder. `chosen` gives the columns that the user has named."""
    if not path.exists():
        raise NotFound(_("There is no file or folder {path}. Check the name.", path=path))
    files = _files_in(path) if path.is_dir() else [path]
    records = [record for file in files for record in _records(file, encoding, chosen or {})]
    if not records:
        raise UserError(
            _(
                "{file} holds no article. Each record needs its story in a field or column called "
                "text; url, title, summary and published may stand beside it.",
                file=path.name,
            )
        )
    columns = list({column: None for _place, cells in records for column in cells if column})
    check_shape(path.name, rows=len(records), columns=len(columns))
    matched = match_columns(columns, [cells for _place, cells in records], chosen or {})
    return ArticleFile(path.name, records, columns, matched)


def _files_in(folder: Path) -> list[Path]:
    """Return a folder's texts or, if it has none, its JSON files."""
    files = [f for f in sorted(folder.rglob("*")) if f.is_file() and f.name[0] not in ".~"]
    files = [file for file in files if plain_name(file.stem) not in ("readme", "license")]
    return [file for file in files if file.suffix.lower() == ".txt"] or [
        file for file in files if format_of(file) is FORMATS["jsonl"]
    ]


def _records(file: Path, encoding: str | None, chosen: Mapping[Field, str]) -> Iterator[Record]:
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
    if file.suffix.lower() == ".txt" and not (text := read_text(file, encoding)).startswith('{"'):
        yield file.name, _plain_text(text)
    elif file.suffix.lower() == ".txt" or layout is FORMATS["jsonl"]:
        yield from _json_records(file, encoding)
    else:
        for grid in layout.read(file, ReadOptions(encoding=encoding)):
            yield from _table_records(grid, chosen)


def _plain_text(text: str) -> dict[str, str]:
    first, _break, rest = text.strip().partition("\n")
    is_title = len(first) <= _MAX_TITLE_LINE and not first.rstrip().endswith(".")
    if is_title and rest.strip() and not rest.lstrip()[0].islower():
        return {"title": first, "text": rest}
    return {"text": text}


def _json_records(file: Path, encoding: str | None) -> Iterator[Record]:
    unit, records = json_records.numbered_records(file, encoding)
    place = Grid(file.name, iter(()), unit).place
    for number, record in records:
        if not isinstance(record, dict):
            raise UserError(
                _(
                    "{place}: expected an object such as {example}.",
                    place=place(number),
                    example='{"title": "…", "text": "…"}',
                )
            )
        yield place(number), _flattened(record)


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
    if isinstance(value, list):
        parts = (item.get("text") if isinstance(item, dict) else item for item in value)
        value = "\n".join(part for part in parts if isinstance(part, str))
    elif isinstance(value, dict):
        value = None if isinstance(date := value.get("$date"), dict) else date
    # pandas writes NaN for an empty field, and a lone surrogate cannot be stored.
    return "" if value != value else cell_text(value).encode(errors="ignore").decode()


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
        header, rows = top[start][1] if top else [], (row for row in chain(top[start + 1 :], rows))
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
            texts = (_as_text(list(getattr(cell, "items", ())) or cell) for cell in cells)
            yield grid.place(number), dict(zip(names, texts, strict=False))


def _article(
    fields: Mapping[Field, str], published: float | None, outlets: dict[str, Outlet]
) -> Article | str:
    if not fields["text"].strip():
        return reasons.NO_TEXT
    url, outlet = display_text(fields["url"]), display_text(fields["outlet"])
    return Article(
        (*plain_paragraphs(fields["summary"]), *plain_paragraphs(fields["text"])),
        url or None,
        " ".join(plain_paragraphs(fields["title"].lstrip("# "))),
        published,
        credited_outlet(typed_url(url) or "", outlets)
        or outlet_of(typed_url(outlet) or "")
        or outlet[:100],
    )
