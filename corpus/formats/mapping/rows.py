"""One row of a table as pairs with their labels, or the reason why it gives none."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast, get_args

from corpus.errors import UserError
from corpus.formats.files.delimited import unclosed_quotation
from corpus.formats.grid import Cells, Grid, ListCell, ReadOptions, is_filled
from corpus.formats.headers import sentence_columns
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.formats.mapping.answers import Answer, AnswerReader, Votes
from corpus.formats.mapping.columns import Columns
from corpus.formats.mapping.notes import EMPTY_SENTENCE, NOT_A_PAIR, SPREADSHEET_ERROR, Notes
from corpus.formats.printed import parse_printed
from corpus.formats.sources import Source
from corpus.formats.tools.argilla import MAY_BE_DRAFTS
from corpus.formats.values import is_blank, is_label, is_spreadsheet_error, parse_split
from corpus.language import _
from corpus.records import Origin, Pair, Split
from vietnamese.spelling import display_text

_TOTAL = re.compile(r"(grand |sub)?totals?|sum|tổng( cộng| số)?|cộng", re.IGNORECASE)
_JOINED = re.compile(r"(?<=[^\s_])_(?=[^\s_])")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_PRINTED = re.compile(r"""\s*(\[\s*['"{\[].*['"}\]]\s*\]|\{\s*['"].*['"]\s*:.*\})\s*""", re.DOTALL)
_ORIGINS = get_args(Origin)


class Lineage(NamedTuple):
    """What Sánh's own export says of how a pair was made, with ids as they are in that file."""

    id: str
    parent: str
    kind: str


class Row(NamedTuple):
    grid: Grid
    number: int
    # Its label is the final one, or else the one that the row's annotators agree on.
    pair: Pair
    final: Answer | None
    votes: Votes
    # Whether `final` stands beside annotators' labels.
    settles: bool
    lineage: Lineage | None
    # Whether the tool that it comes from still wanted more labels for the pair.
    waits: bool

    @property
    def place(self) -> str:
        return self.grid.place(self.number)


def one_for_each_item(columns: Columns, cells: Cells) -> list[Cells]:
    """Return a row for each item in a list of paraphrases or of answers, or else the row itself."""
    places = [place for place in columns.sentences or () if place < len(cells)]
    lists = {place: items for place in places if (items := _sentences_in(cells[place]))}
    place = columns.roles.get("annotator", len(cells))
    if not lists and place < len(cells) and isinstance(people := cells[place], ListCell):
        lists = {place: people.items} if people.items else {}
    # The fields of a list of objects are columns with one prefix, and run in parallel.
    prefixes = {columns.names[place].rpartition(".")[0] or place for place in lists}
    if len(lists) == 2 and len(set(map(len, lists.values()))) == 1:
        # A whole table in one row, with a list for each column.
        size = len(lists[places[0]])
        listed = ((i, cell.items) for i, cell in enumerate(cells) if isinstance(cell, ListCell))
        lists |= {place: items for place, items in listed if len(items) == size}
    elif len(prefixes) != 1:
        return [cells]
    for place, (name, cell) in enumerate(zip(columns.names, cells, strict=False)):
        if isinstance(cell, ListCell) and name.rpartition(".")[0] in prefixes:
            lists[place] = cell.items
    return [
        [lists[place][item] if place in lists else cell for place, cell in enumerate(cells)]
        for item in range(min(map(len, lists.values())))
    ]


def _sentences_in(cell: str) -> Cells:
    """Return the items of a list, also as pandas prints one, unless they are single words."""
    items = cell.items if isinstance(cell, ListCell) else parse_printed(cell[:100_000].strip())
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return items if any(len(item.split()) > 2 for item in items) else []
    return []


class RowReader:
    def __init__(
        self,
        source: Source,
        columns: Columns,
        sample: Sequence[Cells],
        options: ReadOptions,
        notes: Notes,
        *,
        votes: bool = False,
    ) -> None:
        if columns.question or columns.sentences is None:
            raise UserError(columns.question)
        self._grid, self._columns, self._notes = source.grid, columns, notes
        self._first, self._second = columns.sentences
        self._split, self._underscores = source.split, options.underscores
        self._width = len(columns.names)
        self._answers = AnswerReader(source, columns, sample, options, notes, votes=votes)
        self._votes_needed = min(2, len(columns.annotators))
        self._watched = columns.still_empty - columns.uses().keys()
        self._gives_lists = source.grid.header is not None

    def read(self, number: int, cells: Cells) -> list[Row]:
        """Return the row's pair, none if it is left out, or several if it lists paraphrases."""
        if not is_filled(cells):
            return []
        if not self._gives_lists and "[" not in "".join(cells):  # the usual row, and far quicker
            return [row] if (row := self._row(number, cells)) else []
        rows = (self._row(number, one) for one in one_for_each_item(self._columns, cells))
        return [row for row in rows if row]

    def repeats_header(self, cells: Cells) -> bool:
        """Say whether the row is the header again, as in files that were joined end to end."""
        names = [self._columns.names[place] for place in (self._first, self._second)]
        return names[0] in cells and names[1] in cells and bool(sentence_columns(names))

    def _row(self, number: int, cells: Cells) -> Row | None:
        given = len(cells)
        if given > self._width and is_filled(cells[self._width :]):
            raise self._misshapen(number, given)
        cells += [""] * (self._width - given)
        first = self._sentence(number, cells[self._first])
        second = self._sentence(number, cells[self._second])
        if "\n" in cells[self._first] or "\n" in cells[self._second]:
            self._refuse_swallowed_rows(number, cells)
        if given < self._width and self._is_broken(cells, given):
            raise self._misshapen(number, given)
        if reason := self._reason_to_drop(cells, first, second):
            self._notes.drop(self._grid, number, reason)
            return None
        for place in self._watched:
            if is_label(cells[place]):
                raise self._late_labels(number, place)
        final, votes = self._answers.read(number, cells)
        answer = final
        roles = {role: cells[place] for role, place in self._columns.roles.items()}
        waits = roles.get("status") == "pending"
        if roles.get("status") == MAY_BE_DRAFTS and self._notes.wants(MAY_BE_DRAFTS):
            message = _(
                "{place}: this pending record's answers were not read, since the file does not say "
                "which are drafts. Export it from Argilla with flatten=True, which does.",
                place=self._grid.place(number),
            )
            self._notes.warnings.append(message)
        if final is None and len(votes) >= self._votes_needed and not waits:
            answer = votes[0][1] if len({vote.label for _name, vote in votes}) == 1 else None
        pair = Pair(
            first,
            second,
            answer.label if answer else None,
            group=self._text(number, roles["group"]) or None if "group" in roles else None,
            split=self._split_in(number, roles["split"]) if "split" in roles else self._split,
            origin=cast(Origin, roles["origin"]) if roles.get("origin") in _ORIGINS else "imported",
            relation=answer.relation if answer else None,
        )
        lineage = None
        if "parent" in roles:
            lineage = Lineage(
                *(self._text(number, roles.get(role, "")) for role in Lineage._fields)
            )
        settles = self._answers.settles(votes)
        return Row(self._grid, number, pair, final, votes, settles, lineage, waits)

    def _split_in(self, number: int, cell: str) -> Split | None:
        """Refuse an unknown name, since a pair that was meant for testing could go to train."""
        if (split := parse_split(cell)) or is_blank(cell):
            return split or self._split
        raise UserError(
            _(
                "{place}: cannot read the split “{value}”. Write train, dev or test, or leave the "
                "column out with --ignore.",
                place=self._grid.place(number),
                value=self._text(number, cell)[:60],
            )
        )

    def _sentence(self, number: int, cell: str) -> str:
        text = self._text(number, cell)
        if (text[:1] in "[{" and _PRINTED.fullmatch(text)) or (isinstance(cell, ListCell) and text):
            raise UserError(
                _(
                    "{place}: expected a sentence, but found a list or an object: {value}. Give "
                    "each sentence as plain text, or choose other columns with --sentence1 and "
                    "--sentence2.",
                    place=self._grid.place(number),
                    value=text[:60],
                )
            )
        return _JOINED.sub(" ", text) if self._underscores else text

    def _text(self, number: int, cell: str) -> str:
        # Decomposed letters and padding take room that the stored sentence does not.
        text = display_text(cell[: 10 * MAX_SENTENCE_CHARACTERS])
        if len(text) > MAX_SENTENCE_CHARACTERS or len(cell) > 10 * MAX_SENTENCE_CHARACTERS:
            raise UserError(
                _(
                    "{place}: a sentence is longer than the limit of {limit:,} characters. Shorten "
                    "it or delete the row.",
                    place=self._grid.place(number),
                    limit=MAX_SENTENCE_CHARACTERS,
                )
            )
        if self._grid.header is not None and _HALF_CHARACTER.search(text):
            raise UserError(
                _(
                    "{place}: a sentence holds half of a character. Delete it.",
                    place=self._grid.place(number),
                )
            )
        return text

    def _refuse_swallowed_rows(self, number: int, cells: Cells) -> None:
        """Refuse a sentence in which an unclosed quotation mark has gathered several whole rows."""
        if separator := self._grid.separator:
            mark, lines = re.escape(separator), separator.join(cells).split("\n")
            sentences = cells[self._first] + "\n " + cells[self._second]
            if all(
                line.count(separator) >= self._width - 1 for line in lines if line
            ) and re.search(rf"{mark}[^\s\d]|{mark}\d*\n(?! )", sentences):
                raise unclosed_quotation(self._grid.name, number)

    def _is_broken(self, cells: Cells, given: int) -> bool:
        """Say whether a short row lacks a sentence, as when a line break has cut it."""
        if given == 1 and cells[0].lstrip().startswith(("#", "```")):
            return False
        shifted = is_label(cells[self._first]) or is_label(cells[self._second])
        return shifted or (given <= max(self._first, self._second) and self._columns.has_header)

    def _reason_to_drop(self, cells: Cells, first: str, second: str) -> str | None:
        if not first or not second:
            is_total = any(_TOTAL.fullmatch(cell.strip(" :")) for cell in cells)
            is_note = cells[0].lstrip().startswith(("#", "```")) or not (first or second)
            return NOT_A_PAIR if is_total or is_note else EMPTY_SENTENCE
        if is_spreadsheet_error(first) or is_spreadsheet_error(second):
            return SPREADSHEET_ERROR
        return NOT_A_PAIR if self.repeats_header(cells) else None

    def _late_labels(self, number: int, place: int) -> UserError:
        return UserError(
            _(
                "{place}: labels begin here in the column {name}, which was empty above. Say what "
                "it is with --label, --final or --annotator-column, or leave it out with --ignore.",
                place=self._grid.place(number),
                name=self._columns.names[place],
            )
        )

    def _misshapen(self, number: int, given: int) -> UserError:
        return UserError(
            _(
                "{place}: the row has {given} {given:cell|cells} where the table has {width} "
                "columns. Look for a missing cell, or a line break, separator or quotation mark "
                "inside a sentence.",
                place=self._grid.place(number),
                given=given,
                width=self._width,
            )
        )
