"""What the reader of a file has to tell its user."""

from collections import Counter
from dataclasses import dataclass, field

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
    """Gathers the warnings, the rows left out and the use of each column, for the report."""

    warnings: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    columns: list[ColumnUse] = field(default_factory=list)
    # Each word that was found where a label stands, and what it was read as.
    label_words: dict[str, int | None] = field(default_factory=dict)
    # Whether a table has columns for several annotators.
    expects_several_votes: bool = False
    _seen: Counter[str] = field(default_factory=Counter)

    def warn(self, message: str, **values: object) -> None:
        """List a warning, translated and filled in, unless there are many like it already."""
        kind = f"{message} {values.get('reason')}"
        self._seen[kind] += 1
        if self._seen[kind] <= MAX_WARNINGS:
            self.warnings.append(_(message, **values))
        elif self._seen[kind] == MAX_WARNINGS + 1:
            self.warnings.append(_("Further warnings of this kind are not listed."))

    def drop(self, place: str, reason: str) -> None:
        """Count a row that is left out, and say where it is."""
        self.dropped[reason] += 1
        self.warn(N_("{place}: left out ({reason})."), place=place, reason=_(ROW_REASONS[reason]))
