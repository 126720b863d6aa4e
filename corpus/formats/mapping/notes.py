"""What the reader of a file has to tell its user."""

from collections import Counter
from dataclasses import dataclass, field

from corpus.formats.grid import Grid
from corpus.language import N_, _

EMPTY_SENTENCE = "missing_sentence"
NOT_A_PAIR = "not_a_pair"
SPREADSHEET_ERROR = "spreadsheet_error"
ROW_REASONS = {
    EMPTY_SENTENCE: N_("a sentence is missing"),
    NOT_A_PAIR: N_("a heading, note or total"),
    SPREADSHEET_ERROR: N_("a spreadsheet error in place of a sentence"),
}
MAX_WARNINGS = 20


@dataclass(frozen=True, slots=True)
class ColumnUse:
    name: str
    # A key of `options.USES`, or None for a column that was not read.
    used_as: str | None


@dataclass
class Notes:
    """Past a few of a kind, warnings are only counted."""

    warnings: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    columns: list[ColumnUse] = field(default_factory=list)
    # Each word that was found where a label stands, and what it was read as.
    label_words: dict[str, int | None] = field(default_factory=dict)
    # Whether a table has columns for several annotators.
    expects_several_votes: bool = False
    _seen: Counter[str] = field(default_factory=Counter)

    def wants(self, kind: str) -> bool:
        """Count a warning of this kind, and say whether it should be listed."""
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
