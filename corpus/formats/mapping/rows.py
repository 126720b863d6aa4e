"""One row of a table as pairs with their labels, or the reason why it gives none."""

import re
from typing import NamedTuple, cast, get_args

from corpus.errors import UserError
from corpus.formats.files.delimited import unclosed_quotation
from corpus.formats.grid import Cells, Grid, ListCell, is_filled
from corpus.formats.headers import sentence_columns
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.formats.mapping.answers import Answer, AnswerReader, Votes
from corpus.formats.mapping.columns import Columns
from corpus.formats.mapping.lists import one_for_each_item
from corpus.formats.mapping.notes import EMPTY_SENTENCE, NOT_A_PAIR, SPREADSHEET_ERROR, Notes
from corpus.formats.tools.argilla import MAY_BE_DRAFTS
from corpus.formats.values import is_blank, is_label, is_spreadsheet_error, parse_split
from corpus.language import N_, _
from corpus.records import Origin, Pair, Split
from vietnamese.spelling import display_text

_TOTAL = re.compile(r"(grand |sub)?totals?|sum|tổng( cộng| số)?|cộng", re.IGNORECASE)
_JOINED = re.compile(r"(?<=[^\s_])_(?=[^\s_])")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_PRINTED = re.compile(r"""\s*(\[\s*['"{\[].*['"}\]]\s*\]|\{\s*['"].*['"]\s*:.*\})\s*""", re.DOTALL)
_ORIGINS = get_args(Origin)


class Lineage(NamedTuple):
    """What Sánh's own export says of where a pair comes from, with ids as they are in that file."""

    id: str
    parent: str
    kind: str
    corpus: str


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


class RowReader:
    """Reads the rows of one table, and notes each one that it leaves out."""

    def __init__(
        self, grid: Grid, columns: Columns, answers: AnswerReader, notes: Notes, underscores: bool
    ) -> None:
        assert columns.sentences
        self._grid, self._columns, self._answers, self._notes = grid, columns, answers, notes
        self._first, self._second = columns.sentences
        self._underscores, self._width = underscores, len(columns.names)
        self._empty_so_far = columns.still_empty - columns.uses().keys()

    def read(self, number: int, cells: Cells) -> list[Row]:
        """Return the row's pair, none if it is left out, or several if it lists paraphrases."""
        if not is_filled(cells):
            return []
        if self._grid.header is None and "[" not in "".join(cells):  # no list, and far quicker
            return [row] if (row := self._row(number, cells)) else []
        rows = (self._row(number, one) for one in one_for_each_item(self._columns, cells))
        return [row for row in rows if row]

    def repeats_header(self, cells: Cells) -> bool:
        """Say whether the row is the header again, as in files that were joined end to end."""
        names = [self._columns.names[place] for place in (self._first, self._second)]
        return names[0] in cells and names[1] in cells and bool(sentence_columns(names))

    def _row(self, number: int, cells: Cells) -> Row | None:
        first, second = self._sentences(number, cells)
        if reason := self._reason_to_drop(cells, first, second):
            self._notes.drop(self._grid.place(number), reason)
            return None
        for place in self._empty_so_far:
            if is_label(cells[place]):
                raise self._late_labels(number, place)
        final, votes = self._answers.read(number, cells)
        roles = {role: cells[place] for role, place in self._columns.roles.items()}
        waits = "status" in roles and self._waits(number, roles["status"])
        answer = final or (self._agreed(votes) if votes and not waits else None)
        pair = Pair(
            first,
            second,
            answer.label if answer else None,
            group=self._text(number, roles["group"]) or None if "group" in roles else None,
            split=self._split_in(number, roles["split"]) if "split" in roles else self._grid.split,
            origin=cast(Origin, roles["origin"]) if roles.get("origin") in _ORIGINS else "imported",
            relation=answer.relation if answer else None,
        )
        lineage = None
        if "parent" in roles:
            lineage = Lineage(*(self._text(number, roles.get(r, "")) for r in Lineage._fields))
        settles = bool(votes or self._columns.annotators)
        return Row(self._grid, number, pair, final, votes, settles, lineage, waits)

    def _sentences(self, number: int, cells: Cells) -> tuple[str, str]:
        """Fill the row up to the table's width and return its sentences, unless it is misshapen."""
        given = len(cells)
        if given > self._width and is_filled(cells[self._width :]):
            raise self._misshapen(number, given)
        cells += [""] * (self._width - given)
        first, second = cells[self._first], cells[self._second]
        sentences = self._sentence(number, first), self._sentence(number, second)
        if "\n" in first or "\n" in second:
            self._refuse_swallowed_rows(number, cells)
        if given < self._width and self._is_broken(cells, given):
            raise self._misshapen(number, given)
        return sentences

    def _agreed(self, votes: Votes) -> Answer | None:
        """Return the annotators' common answer. Where each has a column, it takes two."""
        is_enough = len(votes) >= min(2, len(self._columns.annotators))
        return votes[0][1] if is_enough and len({v.label for _name, v in votes}) == 1 else None

    def _waits(self, number: int, status: str) -> bool:
        """Say whether Argilla wanted more answers, and warn if it left some unread."""
        if status == MAY_BE_DRAFTS:
            message = N_(
                "{place}: this pending record's answers were not read, since the file does not say "
                "which are drafts. Export it from Argilla with flatten=True, which does."
            )
            self._notes.warn(message, place=self._grid.place(number))
        return status == "pending"

    def _split_in(self, number: int, cell: str) -> Split | None:
        """Refuse an unknown name, since a pair that was meant for testing could go to train."""
        if (split := parse_split(cell)) or is_blank(cell):
            return split or self._grid.split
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
