"""One row of a table as a pair with its labels, or the reason why it is none."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus.errors import UserError
from corpus.formats.grid import Cells, Grid, ReadOptions
from corpus.formats.headers import sentence_columns
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.formats.mapping.columns import Columns, listed
from corpus.formats.sources import Source
from corpus.formats.values import STRAY_MARKS, is_label, parse_label, parse_split
from corpus.language import N_, _
from corpus.records import Pair
from corpus.text.spelling import display_text, fold

EMPTY_SENTENCE = "missing_sentence"
NOT_A_PAIR = "not_a_pair"
SPREADSHEET_ERROR = "spreadsheet_error"
ROW_REASONS = {
    EMPTY_SENTENCE: N_("a sentence is missing"),
    NOT_A_PAIR: N_("a heading, note or total"),
    SPREADSHEET_ERROR: N_("a spreadsheet error in place of a sentence"),
}

MAX_WARNINGS = 20
_SPREADSHEET_ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#ERROR!", "#NUM!"}
_TOTAL = re.compile(r"(grand |sub)?totals?|sum|tổng( cộng| số)?|cộng", re.IGNORECASE)
_JOINED = re.compile(r"(?<=[^\s_])_(?=[^\s_])")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Row(NamedTuple):
    grid: Grid
    number: int
    pair: Pair
    # (annotator, label), where the file says who labelled.
    votes: tuple[tuple[str, int], ...] = ()

    @property
    def place(self) -> str:
        return self.grid.place(self.number)


@dataclass
class Notes:
    """What was noticed on the way. Past a few of a kind, warnings are only counted."""

    warnings: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    _seen: Counter[str] = field(default_factory=Counter)

    def wants(self, kind: str) -> bool:
        self._seen[kind] += 1
        if self._seen[kind] == MAX_WARNINGS + 1:
            self.warnings.append(_("Further warnings of this kind are not listed."))
        return self._seen[kind] <= MAX_WARNINGS

    def drop(self, grid: Grid, number: int, reason: str) -> None:
        self.dropped[reason] += 1
        if self.wants(reason):
            self.warnings.append(
                _(
                    "{place}: left out ({reason}).",
                    place=grid.place(number),
                    reason=_(ROW_REASONS[reason]),
                )
            )


class RowReader:
    def __init__(
        self, source: Source, columns: Columns, options: ReadOptions, notes: Notes, *, votes: bool
    ) -> None:
        if columns.sentences is None:
            raise UserError(
                _(
                    "Cannot tell which columns of {file} hold the two sentences. Call them "
                    "sentence1 and sentence2, or choose with --sentence1 and --sentence2 from: "
                    "{names}.",
                    file=source.grid.name,
                    names=listed(columns.names),
                )
            )
        self.grid, self.columns, self.notes = source.grid, columns, notes
        self.first, self.second = columns.sentences
        self.split, self.underscores = source.split, options.underscores
        self.width, self.roles = len(columns.names), columns.roles
        self.spelled: dict[str, int | None] = {
            fold(value.strip()): label
            for values, label in ((options.yes, 1), (options.no, 0), (options.unlabelled, None))
            for value in values
        }
        self.labels: dict[str, int | None] = {}
        self.votes = votes
        # The one annotator of a whole file is named by an option, or by its name in a folder.
        named_by_file = votes or (self.grid.is_one_persons and source.annotator != "all")
        self.sole = options.annotator_name or (source.annotator if named_by_file else None)
        if votes and not (
            columns.annotators
            or ("label" in self.roles and ("annotator" in self.roles or self.sole))
        ):
            raise UserError(
                _(
                    "{file} does not say who gave which label. It needs the columns annotator "
                    "and label, or a column for each annotator; its columns are: {names}. If one "
                    "person labelled it all, name them with --by.",
                    file=self.grid.name,
                    names=listed(columns.names),
                )
            )

    def read(self, number: int, cells: Cells) -> Row | None:
        if not any(map(str.strip, cells)):
            return None
        given = len(cells)
        if given > self.width and any(map(str.strip, cells[self.width :])):
            raise self._misshapen(number, given)
        cells += [""] * (self.width - given)
        first = self._sentence(number, cells[self.first])
        second = self._sentence(number, cells[self.second])
        if given < self.width and self._is_broken(cells, given):
            raise self._misshapen(number, given)
        if reason := self._reason_to_drop(cells, first, second):
            self.notes.drop(self.grid, number, reason)
            return None
        roles = {role: cells[index] for role, index in self.roles.items()}
        label = self._label(number, roles["label"]) if "label" in roles else None
        votes = self._votes(number, cells, roles, label)
        if label is None and len({vote for _name, vote in votes}) == 1:
            label = votes[0][1]
        pair = Pair(
            first,
            second,
            label,
            group=display_text(roles["group"]) or None if "group" in roles else None,
            split=parse_split(roles.get("split", "")) or self.split,
            origin="rule" if roles.get("origin") == "rule" else "imported",
        )
        return Row(self.grid, number, pair, votes)

    def _sentence(self, number: int, cell: str) -> str:
        # Decomposed letters and padding take room that the stored sentence does not.
        text = display_text(cell[: 10 * MAX_SENTENCE_CHARACTERS])
        if len(text) > MAX_SENTENCE_CHARACTERS or len(cell) > 10 * MAX_SENTENCE_CHARACTERS:
            raise UserError(
                _(
                    "{place}: a sentence is longer than the limit of {limit:,} characters. Shorten "
                    "it or delete the row.",
                    place=self.grid.place(number),
                    limit=MAX_SENTENCE_CHARACTERS,
                )
            )
        if self.grid.header is not None and _HALF_CHARACTER.search(text):
            raise UserError(
                _(
                    "{place}: a sentence holds half of a character. Delete it.",
                    place=self.grid.place(number),
                )
            )
        return _JOINED.sub(" ", text) if self.underscores else text

    def _is_broken(self, cells: Cells, given: int) -> bool:
        """A short row may lack its last values, but not a sentence: a line break has cut it."""
        if given == 1 and cells[0].lstrip().startswith(("#", "```")):
            return False
        shifted = is_label(cells[self.first]) or is_label(cells[self.second])
        return shifted or (given <= max(self.first, self.second) and self.columns.has_header)

    def _reason_to_drop(self, cells: Cells, first: str, second: str) -> str | None:
        if not first or not second:
            is_total = any(_TOTAL.fullmatch(cell.strip(" :")) for cell in cells)
            is_note = cells[0].lstrip().startswith(("#", "```")) or not (first or second)
            return NOT_A_PAIR if is_total or is_note else EMPTY_SENTENCE
        if first in _SPREADSHEET_ERRORS or second in _SPREADSHEET_ERRORS:
            return SPREADSHEET_ERROR
        return NOT_A_PAIR if self.repeats_header(cells) else None

    def repeats_header(self, cells: Cells) -> bool:
        """Say whether the row is the header again, as in files that were joined end to end."""
        names = [self.columns.names[place] for place in (self.first, self.second)]
        return names[0] in cells and names[1] in cells and bool(sentence_columns(names))

    def _misshapen(self, number: int, given: int) -> UserError:
        return UserError(
            _(
                "{place}: the row has {given} cells where the table has {width} columns. Look "
                "for a missing cell, or a line break, separator or quotation mark inside a "
                "sentence.",
                place=self.grid.place(number),
                given=given,
                width=self.width,
            )
        )

    def _label(self, number: int, cell: str) -> int | None:
        if cell in self.labels:
            return self.labels[cell]
        value = cell.strip()
        try:
            label = self.spelled[fold(value)] if fold(value) in self.spelled else parse_label(value)
        except ValueError:
            raise UserError(
                _(
                    "{place}: cannot read the label “{value}”. Write 1 or 0 (or yes/no, "
                    "có/không), or say what it means with --yes, --no or --unlabelled.",
                    place=self.grid.place(number),
                    value=display_text(value)[:60],
                )
            ) from None
        if label is None or not value.endswith(tuple(STRAY_MARKS)):
            self.labels[cell] = label
        elif self.notes.wants("stray mark"):
            self.notes.warnings.append(
                _(
                    "{place}: read the label “{value}” as {label}.",
                    place=self.grid.place(number),
                    value=value,
                    label=label,
                )
            )
        return label

    def _votes(
        self, number: int, cells: Cells, roles: dict[str, str], label: int | None
    ) -> tuple[tuple[str, int], ...]:
        if self.columns.annotators:
            given = ((n, self._label(number, cells[i])) for i, n in self.columns.annotators.items())
            return tuple((name, vote) for name, vote in given if vote is not None)
        name = display_text(roles.get("annotator", "")) or self.sole
        if label is not None and self.votes and not name:
            raise UserError(
                _(
                    "{place}: the label has no annotator. Fill in the name.",
                    place=self.grid.place(number),
                )
            )
        return ((name, label),) if name and label is not None else ()
