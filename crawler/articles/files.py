"""Articles from a user's file or folder, with an account of what was read as what."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from corpus.compute.isolation import attempt
from corpus.errors import NotFound, UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.limits import check_shape
from corpus.language import _
from crawler import reasons
from crawler.articles.article import Article
from crawler.articles.columns import (
    Cells,
    Field,
    UnclearColumn,
    address_columns,
    listed,
    match_columns,
)
from crawler.articles.date_column import read_dates
from crawler.articles.records import Record, files_in, records_in
from crawler.outlets.addresses import outlet_of, typed_url
from crawler.outlets.catalogue import Outlet, credited_outlet
from crawler.text.markup import plain_paragraphs
from vietnamese.spelling import display_text

# What most Vietnamese vowels become when UTF-8 is read as a Western encoding.
_GARBLED = re.compile("á[º»]")
_STOP_INSIDE = re.compile(r"[.!?…\n]\D")
_LONG_SENTENCE = 500
_JOINED_WORD = re.compile(r"[^\W\d_]_[^\W\d_]")


@dataclass(frozen=True, slots=True)
class ArticleFile:
    """A file's records, and the columns that each field is read from."""

    name: str
    records: list[Record]
    columns: list[str]
    matched: dict[Field, list[str]]
    # The files of another kind in a folder.
    left_over: list[Path]

    def uses(self) -> dict[str, Field | None]:
        """Return what each column is read as, or None for one that is not read."""
        uses: dict[str, Field | None] = dict.fromkeys(self.columns)
        for field in self.matched:
            used = (self._filled_columns(cells, field)[:1] for _place, cells in self.records)
            uses |= dict.fromkeys(chain.from_iterable(used), field)
        return uses

    def articles(self, outlets: dict[str, Outlet]) -> tuple[list[Article | str], list[str]]:
        """Return an article, or the reason why there is none, for each record; and warnings."""
        places = [place for place, _cells in self.records]
        fields = [self._fields_of(cells) for _place, cells in self.records]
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
        items = [
            attempt(partial(_article, one, date, outlets), one["text"], place) or reasons.UNREADABLE
            for place, one, date in zip(places, fields, dates, strict=True)
        ]
        return items, [
            *warnings,
            *self._warnings_on_columns(fields),
            *_warnings_on_records(places, fields),
        ]

    def _warnings_on_columns(self, fields: Sequence[Mapping[Field, str]]) -> Iterator[str]:
        """Yield a warning for each thing that was not read, and perhaps should have been."""
        records = [cells for _place, cells in self.records]
        unread = [column for column, field in self.uses().items() if not field]
        if self.left_over:
            yield _(
                "The folder's files of another kind were not read: {names}. Import them apart.",
                names=listed([file.name for file in self.left_over]),
            )
        if not any(one["url"] for one in fields) and (found := address_columns(unread, records)):
            yield _(
                "The articles have no address, so a takedown cannot find them by it. If one of "
                "{names} holds it, undo this import and choose that column.",
                names=listed(found),
            )
        written = [one["url"] for one in fields if one["url"]]
        if written and not any(map(typed_url, written)):
            yield _(
                "The addresses, such as “{value}”, name no site, so excluding an outlet may miss "
                "these articles. If you have whole addresses, undo this import and give those.",
                value=written[0][:60],
            )
        read = sum(len(one["text"]) for one in fields)
        for column in (column for column in self.matched["text"] if column in unread):
            if sum(len(cells.get(column, "")) for cells in records) > 2 * read:
                yield _(
                    "The column {name} was not read, but has far more text than the one that was. "
                    "If it holds the story, undo this import and choose that column.",
                    name=column,
                )

    def _fields_of(self, cells: Cells) -> dict[Field, str]:
        filled = {field: self._filled_columns(cells, field) for field in self.matched}
        return {field: cells[found[0]] if found else "" for field, found in filled.items()}

    def _filled_columns(self, cells: Cells, field: Field) -> list[str]:
        """Return the field's columns that this record fills. It is read from the first."""
        return [column for column in self.matched[field] if cells.get(column, "").strip()]


def read_articles(
    path: Path, options: ReadOptions | None = None, chosen: Mapping[Field, str] | None = None
) -> ArticleFile:
    """Read a file or folder. `chosen` gives the columns that the user has named."""
    if not path.exists():
        raise NotFound(_("There is no file or folder {path}. Check the name.", path=path))
    files, left_over = files_in(path) if path.is_dir() else ([path], [])
    options, chosen = options or ReadOptions(), chosen or {}
    records = [record for file in files for record in records_in(file, options, chosen)]
    if not any(cell.strip() for _place, cells in records for cell in cells.values()):
        raise UserError(
            _(
                "{file} holds no article. Each record needs its story in a field or column called "
                "text; url, title, summary and published may stand beside it.",
                file=path.name,
            )
        )
    columns = list({column: None for _place, cells in records for column in cells if column})
    check_shape(path.name, rows=len(records), columns=len(columns))
    matched = match_columns(columns, [cells for _place, cells in records], chosen)
    return ArticleFile(path.name, records, columns, matched, left_over)


def _warnings_on_records(
    places: Sequence[str], fields: Sequence[Mapping[Field, str]]
) -> Iterator[str]:
    """Yield a warning for each kind of fault in the records, with its count and first place."""
    first_texts = {one["url"]: one["text"] for one in reversed(fields) if one["text"].strip()}
    faults: dict[str, Callable[[str, str], object]] = {
        _("Records without text were left out: {count}. The first is at {place}."): (
            lambda _url, text: not text
        ),
        _(
            "Records with an earlier record's address but another text were left out: {count}. The "
            "first is at {place}. Give each article one record, with all of its text."
        ): lambda url, text: text and typed_url(url) and first_texts[url].strip() != text,
        _(
            "Articles with garbled letters, such as “Viá»‡t”: {count}. The first is at {place}. "
            "Undo this import, and have the scraper read its pages as UTF-8."
        ): lambda _url, text: _GARBLED.search(text),
        _(
            "Articles whose words look joined_by_underscores: {count}. The first is at {place}. "
            "Annotators would see them so. If you have the plain text, import that instead."
        ): lambda _url, text: len(_JOINED_WORD.findall(text[:2000])) > text[:2000].count(" ") / 10,
        _(
            "Articles without punctuation, which cannot be split into sentences: {count}. The "
            "first is at {place}. If you have the text as it was published, import that instead."
        ): lambda _url, text: len(text) > _LONG_SENTENCE and not _STOP_INSIDE.search(text),
    }
    for message, has_it in faults.items():
        both = zip(places, fields, strict=True)
        if found := [place for place, one in both if has_it(one["url"], one["text"].strip())]:
            yield message.format(count=len(found), place=found[0])


def _article(
    fields: Mapping[Field, str], published: float | None, outlets: dict[str, Outlet]
) -> Article | str:
    if not fields["text"].strip():
        return reasons.NO_TEXT
    url, outlet = display_text(fields["url"]), display_text(fields["outlet"])
    lead, story = plain_paragraphs(fields["summary"]), plain_paragraphs(fields["text"])
    # Feeds and page descriptions give the story's opening, cut off in mid-sentence.
    if lead and " ".join(story).startswith(" ".join(lead).rstrip(".… ")):
        lead = []
    return Article(
        (*lead, *story),
        url or None,
        " ".join(plain_paragraphs(fields["title"].lstrip("# "))),
        published,
        credited_outlet(typed_url(url) or "", outlets)
        or outlet_of(typed_url(outlet) or "")
        or outlet[:100],
    )
