"""A whole file, read and checked before anything is stored. Each pair is in it once."""

from dataclasses import dataclass, field
from pathlib import Path

from corpus.accounts.people import LONGEST_NAME, name_key
from corpus.errors import UserError
from corpus.formats.grid import Grid, ReadOptions
from corpus.formats.mapping.rows import ROW_REASONS, Notes, Row
from corpus.formats.reading import read_rows
from corpus.language import N_, _
from corpus.pairs.sentences import Sentence
from corpus.records import Progress, no_progress
from corpus.text.spelling import analyse, jaccard

MOST_ANNOTATORS = 1000
DROP_REASONS = ROW_REASONS | {
    "repeated": N_("repeated in the file"),
    "already_stored": N_("already stored"),
    "no_label": N_("nobody labelled it"),
    "labelled_in_the_app": N_("this person gave another label in the app"),
    "pair_has_its_labels": N_("the pair has all the labels that its round asks"),
}
_ROWS_PER_REPORT = 5000


@dataclass(slots=True)
class Entry:
    """`row` is the first that holds the pair."""

    row: Row
    first: Sentence
    second: Sentence
    wor: float
    # Both labels make it disputed.
    labels: tuple[int, ...] = ()
    # By the key of each annotator's name.
    votes: dict[str, int] = field(default_factory=dict)
    # A final label that some of the file's own annotators dispute.
    ruling: int | None = None


@dataclass(slots=True)
class Incoming:
    """`as_votes`: count labels, where an import of pairs counts pairs."""

    source: str
    as_votes: bool
    notes: Notes
    entries: list[Entry] = field(default_factory=list)
    # Each annotator's name as first written, by its key.
    names: dict[str, str] = field(default_factory=dict)
    layouts: set[str] = field(default_factory=set)
    rows: int = 0


def read_import(
    origin: Path | Grid,
    options: ReadOptions,
    *,
    as_votes: bool = False,
    progress: Progress = no_progress,
) -> Incoming:
    name = origin.resolve().name if isinstance(origin, Path) else origin.name
    incoming = Incoming(name, as_votes, Notes())
    by_sentences: dict[tuple[bytes, bytes], Entry] = {}
    for found in map(_as_entry, read_rows(origin, options, incoming.notes, votes=as_votes)):
        keys = found.first.key, found.second.key
        entry = by_sentences.setdefault((min(keys), max(keys)), found)
        _merge(incoming, entry, found.row)
        incoming.rows += 1
        if incoming.rows % _ROWS_PER_REPORT == 0:
            progress(_("Reading the file"), incoming.rows, 0)
    incoming.entries = list(by_sentences.values())
    incoming.layouts = {e.row.grid.layout for e in incoming.entries if e.row.grid.layout}
    for entry in incoming.entries:
        # Imported as pairs, a file that one person labelled gives final labels.
        if not incoming.as_votes and len(given := set(entry.votes.values())) == 1:
            entry.labels = entry.labels or tuple(given)
    return incoming


def _as_entry(row: Row) -> Entry:
    first, second = row.pair.sentence1, row.pair.sentence2
    (key1, words1, bare1), (key2, words2, bare2) = analyse(first), analyse(second)
    sentences = Sentence(key1, first, bare1), Sentence(key2, second, bare2)
    return Entry(row, *sentences, jaccard(words1, words2))


def _merge(incoming: Incoming, entry: Entry, row: Row) -> None:
    notes, label = incoming.notes, row.pair.label
    if incoming.as_votes:
        notes.dropped["no_label"] += not row.votes
    elif row is not entry.row:
        notes.dropped["repeated"] += 1
    for name, vote in row.votes:
        key = _annotator(incoming, row, name)
        if key in entry.votes:
            notes.dropped["repeated"] += incoming.as_votes
            if entry.votes[key] != vote and notes.wants("changed vote"):
                message = _(
                    "{place}: {name} gave this pair the other label earlier. The last one counts.",
                    place=row.place,
                    name=name,
                )
                notes.warnings.append(message)
        entry.votes[key] = vote
    if label is None:
        return
    if any(vote != label for _name, vote in row.votes):
        entry.ruling = label
    elif not row.votes and label not in entry.labels:
        entry.labels += (label,)
        if len(entry.labels) > 1 and notes.wants("conflict"):
            message = _(
                "{place}: the same pair has the other label at {earlier}. It waits for an "
                "adjudicator.",
                place=row.place,
                earlier=entry.row.place,
            )
            notes.warnings.append(message)


def _annotator(incoming: Incoming, row: Row, name: str) -> str:
    key = name_key(name)
    incoming.names.setdefault(key, name)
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
