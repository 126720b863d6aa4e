"""A whole file, read and checked before anything is stored. Each pair comes out of it once."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from corpus.accounts.people import LONGEST_NAME, name_key
from corpus.errors import UserError
from corpus.formats.grid import Grid, ReadOptions
from corpus.formats.mapping.answers import Answer
from corpus.formats.mapping.notes import ROW_REASONS, Notes
from corpus.formats.mapping.rows import Lineage, Row
from corpus.formats.reading import read_rows
from corpus.imports.bases import checked_name
from corpus.imports.spool import Spool, SpooledRow
from corpus.language import N_, _
from corpus.records import NEW, Progress, no_progress
from vietnamese.spelling import fold

MOST_ANNOTATORS = 1000
DROP_REASONS = ROW_REASONS | {
    "repeated": N_("repeated in the file"),
    "already_stored": N_("already stored"),
    "taken_down": N_("a sentence of it was taken down"),
    "no_label": N_("nobody labelled it"),
    "labelled_in_the_app": N_("this person gave another label in the app"),
    "pair_has_its_labels": N_("the pair has all the labels that its round asks"),
}
_CHANGED_VOTE = N_("{place}: {name} gave this pair the other label earlier. The last one counts.")
_OTHER_LABEL = N_(
    "{place}: the same pair has the other label at {earlier}. It waits for an adjudicator."
)
_OTHER_RELATION = N_(
    "{place}: the same pair has another relation at {earlier}. The last one counts."
)
_ROWS_PER_REPORT = 5000
# Fewer groups than this cannot fill train, dev and test, nor five folds.
_FEW_GROUPS = 5


@dataclass(slots=True)
class Entry:
    """A pair with all that the file says of it, in the order of `row`, the first to hold it."""

    row: SpooledRow
    # The labels of nobody in particular. Both labels make the pair disputed.
    labels: dict[int, Answer] = field(default_factory=dict)
    # By the key of each annotator's name.
    votes: dict[str, Answer] = field(default_factory=dict)
    # The label that stands beside the annotators' own, and settles them.
    settled: Answer | None = None

    @property
    def base(self) -> str:
        """The base corpus that Sánh's own export names for the pair, if any."""
        corpus = Lineage(*self.row.lineage).corpus if self.row.lineage else ""
        return "" if fold(corpus) == NEW else corpus

    def turned(self) -> "Entry":
        """Return what the file says of the pair, for its sentences the other way round."""
        return Entry(
            self.row,
            {label: answer.turned() for label, answer in self.labels.items()},
            {key: answer.turned() for key, answer in self.votes.items()},
            self.settled and self.settled.turned(),
        )


@dataclass(slots=True)
class Incoming:
    """A file that has been read and checked. `as_votes` is set for an import of labels."""

    source: str
    as_votes: bool
    spool: Spool
    notes: Notes = field(default_factory=Notes)
    # Each annotator's name as first written, by its key.
    names: dict[str, str] = field(default_factory=dict)
    # The tool that gave an annotator their name, by its key, unless the user has named them.
    named_by: dict[str, str | None] = field(default_factory=dict)
    # The file's own ids of the pairs that others were rewritten from.
    parents: set[str] = field(default_factory=set)
    has_labels: bool = False

    @property
    def layouts(self) -> set[str]:
        return {grid.layout for grid in self.spool.grids if grid.layout}

    @property
    def one_vote_is_final(self) -> bool:
        """Say whether nothing in the file shows that a pair was meant to get a second label."""
        return not (self.as_votes or self.notes.expects_several_votes or self.spool.has_two_voters)

    def each_pair(self) -> Iterator[Entry]:
        """Yield each pair, and note what its rows repeat or contradict. Call it once."""
        for rows in self.spool.rows_by_pair():
            entry = Entry(rows[0])
            for row in rows:
                self._merge(entry, row)
            yield entry

    def place(self, row: SpooledRow) -> str:
        return self.spool.grids[row.grid].place(row.number)

    def _merge(self, entry: Entry, row: SpooledRow) -> None:
        notes, swapped = self.notes, row.key1 != entry.row.key1
        if self.as_votes:
            notes.dropped["no_label"] += not row.votes
        elif row is not entry.row and all(key in entry.votes for key, *_given in row.votes):
            notes.dropped["repeated"] += 1
        for key, *given in row.votes:
            vote = Answer(*given).turned(swapped)
            if key in entry.votes:
                notes.dropped["repeated"] += self.as_votes
                if entry.votes[key].label != vote.label:
                    notes.warn(_CHANGED_VOTE, place=self.place(row), name=self.names[key])
            entry.votes[key] = vote
        if row.final and row.settles:
            entry.settled = Answer(*row.final).turned(swapped)
        elif row.final:
            self._add_label(entry, row, Answer(*row.final).turned(swapped))

    def _add_label(self, entry: Entry, row: SpooledRow, answer: Answer) -> None:
        earlier = entry.labels.get(answer.label)
        entry.labels[answer.label] = answer.after(earlier)
        if not earlier and len(entry.labels) > 1:
            self.notes.warn(_OTHER_LABEL, place=self.place(row), earlier=self.place(entry.row))
        elif earlier and earlier.relation not in (None, answer.after(earlier).relation):
            self.notes.warn(_OTHER_RELATION, place=self.place(row), earlier=self.place(entry.row))


def read_import(
    origin: Path | Grid,
    options: ReadOptions,
    *,
    as_votes: bool = False,
    progress: Progress = no_progress,
) -> Incoming:
    """Read and check every row of a file, or of a table that is in memory."""
    spool, groups = Spool(), set[str | int]()
    incoming = Incoming(
        origin.resolve().name if isinstance(origin, Path) else origin.name, as_votes, spool
    )
    with closing(read_rows(origin, options, incoming.notes, votes=as_votes)) as rows:
        for row in rows:
            spool.add(row, [_annotator(incoming, row, name) for name, _vote in row.votes])
            incoming.has_labels |= bool(row.final or row.votes)
            if row.lineage:
                incoming.parents.add(row.lineage.parent)
                _check_corpus(row, row.lineage.corpus)
            if len(groups) < _FEW_GROUPS:
                groups.add(row.pair.group or len(spool))
            if len(spool) % _ROWS_PER_REPORT == 0:
                progress(_("Reading the file"), len(spool), 0)
    spool.finish()
    for typed in (options.annotator_name or "", *options.names):
        incoming.named_by.pop(name_key(typed.rpartition("=")[2].strip()), None)
    if isinstance(origin, Path) and len(groups) < _FEW_GROUPS < len(spool) / 4:
        message = _(
            "The pairs form only {count:,} {count:group|groups}, and a group stays in one split. "
            "If the column of groups means something else, undo this import and leave it out with "
            "--ignore.",
            count=len(groups),
        )
        incoming.notes.warnings.append(message)
    return incoming


def _check_corpus(row: Row, name: str) -> None:
    try:
        checked_name("" if fold(name) == NEW else name)
    except UserError as error:
        raise UserError(f"{row.place}: {error}") from None


def _annotator(incoming: Incoming, row: Row, name: str) -> str:
    """Note the name of a row's annotator, and return its key."""
    key = name_key(name)
    incoming.names.setdefault(key, name)
    incoming.named_by[key] = row.grid.tool
    if len(name) > LONGEST_NAME or len(incoming.names) > MOST_ANNOTATORS:
        raise UserError(
            _(
                "{place}: a file may name {most} annotators, each in at most {longest} "
                "characters. Check that the right column was taken, or choose with --annotator.",
                place=row.place,
                most=MOST_ANNOTATORS,
                longest=LONGEST_NAME,
            )
        )
    return key
