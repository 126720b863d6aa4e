"""Articles in a user's files: JSON Lines, a table, or a folder of plain texts."""

import re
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
from crawler import reasons
from crawler.articles.article import Article
from crawler.articles.date_column import read_dates
from crawler.outlets.addresses import outlet_of, typed_url
from crawler.text.paragraphs import ends_like_a_sentence

ARTICLE_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".txt")

# The names that scrapers and people give each field, the most telling first.
_FIELD_NAMES = {
    "text": "text content body maintext articlebody fulltext noidung paragraphs sentences "
    "article document baiviet vanban",
    "summary": "summary sapo lead description abstract tomtat mota",
    "title": "title headline tieude",
    "url": "url link href duongdan lienket diachi",
    "published": "published publishedat publisheddate publishdate datepublished datepublish "
    "pubdate publishtime date datetime ngaydang ngay thoigian timestamp time",
    "outlet": "outlet source publisher domain nguon bao",
}
_MAX_TITLE_LINE = 200
_MARKUP = re.compile(r"\s*<(?:p|div|article|h\d)[\s>]", re.IGNORECASE)
_BLOCK_END = re.compile(r"<br\b[^<>]*>|</(?:p|div|h\d|li|figcaption|td)>", re.IGNORECASE)

# Where a record stands, and its fields under our names.
Record = tuple[str, dict[str, str]]


@dataclass(frozen=True, slots=True)
class ArticleFile:
    """An item that is a string is the reason why a record gave no article."""

    items: list[Article | str]
    warnings: list[str]


def read_articles(path: Path, *, encoding: str | None = None) -> ArticleFile:
    if not path.exists():
        raise NotFound(_("There is no file or folder {path}. Check the name.", path=path))
    files = _files_in(path) if path.is_dir() else [path]
    records = [record for file in files for record in _records(file, encoding)]
    if not any(fields.get("text", "").strip() for _place, fields in records):
        raise UserError(
            _(
                "{file} holds no article. Each record needs its story in a field or column called "
                "text; url, title, summary and published may stand beside it.",
                file=path.name,
            )
        )
    dates, warnings = read_dates([(place, f.get("published", "")) for place, f in records])
    items = [_article(fields, date) for (_place, fields), date in zip(records, dates, strict=True)]
    if reasons.NO_TEXT in items:
        warnings.append(
            _(
                "Records without text were left out: {count}. The first is at {place}.",
                count=items.count(reasons.NO_TEXT),
                place=records[items.index(reasons.NO_TEXT)][0],
            )
        )
    return ArticleFile(items, warnings)


def _files_in(folder: Path) -> list[Path]:
    """A folder's texts or, if it has none, its JSON files. Tables beside them are not articles."""
    files = [f for f in sorted(folder.rglob("*")) if f.is_file() and f.name[0] not in ".~"]
    files = [file for file in files if plain_name(file.stem) not in ("readme", "license")]
    return [file for file in files if file.suffix.lower() == ".txt"] or [
        file for file in files if format_of(file) is FORMATS["jsonl"]
    ]


def _records(file: Path, encoding: str | None) -> Iterator[Record]:
    if file.suffix.lower() not in (*ARTICLE_SUFFIXES, "") and not format_of(file):
        raise UserError(
            _(
                "Cannot read articles from {file}. Give one of {suffixes}, or a folder of .txt "
                "files. Saved web pages go to `sanh import pages`.",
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
            yield from _table_records(grid)


def _plain_text(text: str) -> dict[str, str]:
    first, _break, rest = text.strip().partition("\n")
    is_title = len(first) <= _MAX_TITLE_LINE and not first.rstrip().endswith(".")
    if is_title and rest.strip() and not rest.lstrip()[0].islower():
        return {"title": first, "text": rest}
    return {"text": text}


def _json_records(file: Path, encoding: str | None) -> Iterator[Record]:
    unit, records = json_records.numbered_records(file, encoding)
    check_shape(file.name, rows=len(records))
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
        fields = _named_fields({plain_name(key): value for key, value in record.items()})
        yield place(number), {name: _as_text(value) for name, value in fields.items()}


def _table_records(grid: Grid) -> Iterator[Record]:
    rows = (row for row in grid.rows if any(map(str.strip, row[1])))
    headers = [grid.header] if grid.header else (cells for _n, cells in islice(rows, TITLE_ROWS))
    for header in headers:
        names = list(map(plain_name, header))
        if set(names).isdisjoint(_FIELD_NAMES["text"].split()):
            continue
        for number, cells in rows:
            if any(map(str.strip, cells[len(names) :])):
                raise UserError(
                    _(
                        "{place} has more cells than the header. Put quotation marks round a "
                        "text that holds the separator, or save the table as xlsx.",
                        place=grid.place(number),
                    )
                )
            if list(map(plain_name, (cell[:80] for cell in cells))) != names:
                fields = _named_fields(dict(zip(names, cells, strict=False)))
                yield grid.place(number), {name: str(value) for name, value in fields.items()}
        return


def _named_fields(record: Mapping[str, object]) -> dict[str, object]:
    return {
        field: next((record[name] for name in names.split() if record.get(name)), "")
        for field, names in _FIELD_NAMES.items()
    }


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(item for item in value if isinstance(item, str))
    if isinstance(value, dict):
        # MongoDB exports a date as {"$date": …}.
        return cell_text(value.get("$date"))
    # pandas writes NaN for an empty field, and a lone surrogate cannot be stored.
    return "" if value != value else cell_text(value).encode(errors="ignore").decode()


def _article(fields: Mapping[str, str], published: float | None) -> Article | str:
    if not fields["text"].strip():
        return reasons.NO_TEXT
    url = fields.get("url", "").strip()
    return Article(
        tuple(chain(_paragraphs(fields.get("summary", "")), _paragraphs(fields["text"]))),
        url or None,
        fields.get("title", ""),
        published,
        outlet_of(typed_url(url) or "") or fields.get("outlet", "").strip()[:100],
    )


def _paragraphs(text: str) -> list[str]:
    """A paragraph for each line, except where a sentence runs on into the next line."""
    if _MARKUP.match(text):
        from bs4 import BeautifulSoup

        text = BeautifulSoup(_BLOCK_END.sub("\\g<0>\n", " ".join(text.split())), "lxml").get_text()
    paragraphs: list[list[str]] = []
    before = ""
    for line in map(str.strip, text.splitlines()):
        if before and line[:1].islower() and line[1:2] != ")" and not ends_like_a_sentence(before):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        before = line
    return [" ".join(lines) for lines in paragraphs]
