"""What a file adds to what is stored. A dry run stops here."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from corpus.compute.parallel import chunked
from corpus.imports.incoming import Entry, Incoming
from corpus.language import _
from corpus.pairs.final_labels import verdicts
from corpus.pairs.sentences import find_sentences
from corpus.pairs.storing import StoredPair, find_pairs, pair_key
from corpus.workspace import Workspace
from db.tables.labelling import round_items, rulings, votes
from db.tables.pairs import imported_labels
from db.tables.people import people

PAIRS_AT_ONCE = 500
LABELS_PER_PAIR = 2

Placed = Sequence[tuple[StoredPair, Entry]]


@dataclass(slots=True)
class Imported:
    """`stored` counts the pairs that are new or gained a label; for an import of labels, those."""

    rows: int
    dropped: dict[str, int]
    warnings: list[str]
    stored: int = 0
    new_pairs: int = 0
    labels: int = 0
    conflicts: int = 0
    withheld: int = 0
    annotators: list[str] = field(default_factory=list)
    round: str | None = None
    dry_run: bool = False
    file: str = ""


class NewVote(NamedTuple):
    pair_id: int
    name_key: str
    label: int
    # None revises a label from an earlier import.
    slot: int | None
    needed: int


@dataclass(slots=True)
class Changes:
    labels: list[tuple[int, int]] = field(default_factory=list)
    votes: list[NewVote] = field(default_factory=list)
    rulings: list[tuple[int, int]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.labels) + len(self.votes) + len(self.rulings)


class _Stored:
    """What the workspace has on some pairs."""

    def __init__(self, connection: Connection | None, pair_ids: list[int]) -> None:
        self.final: dict[int, int | None] = {}
        self.imported: set[tuple[int, int]] = set()
        self.votes: defaultdict[int, dict[str, Row[Any]]] = defaultdict(dict)
        self.asked: dict[int, int] = {}
        self.ruled: set[int] = set()
        if connection is None or not pair_ids:
            return

        def rows(table: Any, *columns: Any) -> Any:
            return select(table.c.pair_id, *columns).where(table.c.pair_id.in_(pair_ids))

        final = select(*verdicts(pair_ids).c["pair_id", "label"])
        self.final = {pair_id: label for pair_id, label in connection.execute(final)}
        labels = rows(imported_labels, imported_labels.c.label)
        self.imported = {(pair_id, label) for pair_id, label in connection.execute(labels)}
        cast = rows(votes, people.c.name_key, *votes.c["slot", "label", "batch_id"])
        for vote in connection.execute(cast.join_from(votes, people)):
            self.votes[vote.pair_id][vote.name_key] = vote
        items = rows(round_items, func.max(round_items.c.needed)).group_by(round_items.c.pair_id)
        items = items.where(round_items.c.answer.is_(None))
        self.asked = {pair_id: needed for pair_id, needed in connection.execute(items)}
        self.ruled = set(connection.scalars(rows(rulings)))


class Comparison:
    """Works out the changes some pairs at a time, and keeps the count."""

    def __init__(self, incoming: Incoming) -> None:
        self._incoming = incoming
        self._dropped = Counter(incoming.notes.dropped)
        self._result = Imported(incoming.rows, {}, incoming.notes.warnings, file=incoming.source)
        self._result.annotators = list(incoming.names.values())

    def changes(self, connection: Connection | None, placed: Placed) -> Changes:
        stored = _Stored(connection, [pair.id for pair, _entry in placed if not pair.is_new])
        changes, result = Changes(), self._result
        for pair, entry in placed:
            before = len(changes)
            self._compare_labels(pair.id, entry, stored, changes)
            if entry.votes:
                self._compare_votes(pair.id, entry, stored, changes)
            result.new_pairs += pair.is_new
            result.withheld += pair.joins_two_splits
            if not self._incoming.as_votes:
                adds = pair.is_new or len(changes) > before
                result.stored += adds
                self._dropped["already_stored"] += not adds
        result.labels += len(changes.votes)
        return changes

    def result(self) -> Imported:
        self._result.dropped = dict(+self._dropped)
        if self._incoming.as_votes:
            self._result.stored = self._result.labels
        return self._result

    def _compare_labels(self, pair_id: int, entry: Entry, stored: _Stored, into: Changes) -> None:
        final = stored.final.get(pair_id)
        new = [label for label in entry.labels if (pair_id, label) not in stored.imported]
        # Where annotators are named, their votes say it all once the pair has others' too.
        if not new or entry.labels == (final,) or (entry.votes and stored.votes.get(pair_id)):
            return
        into.labels += [(pair_id, label) for label in new]
        self._result.conflicts += len(entry.labels) > 1 or final is not None
        if final is not None and self._incoming.notes.wants("stored conflict"):
            self._result.warnings.append(
                _(
                    "{place}: the workspace has the other label for this pair.",
                    place=entry.row.place,
                )
            )

    def _compare_votes(self, pair_id: int, entry: Entry, stored: _Stored, into: Changes) -> None:
        cast: Mapping[str, Row[Any]] = stored.votes.get(pair_id, {})
        needed = stored.asked.get(pair_id) or max(LABELS_PER_PAIR, len({*cast, *entry.votes}))
        free = sorted(set(range(needed)) - {vote.slot for vote in cast.values()})
        for key, label in entry.votes.items():
            earlier = cast.get(key)
            if earlier and earlier.label == label:
                self._dropped["already_stored"] += self._incoming.as_votes
            elif earlier and earlier.batch_id is None:
                self._dropped["labelled_in_the_app"] += 1
            elif earlier or free:
                slot = None if earlier else free.pop(0)
                into.votes.append(NewVote(pair_id, key, label, slot, needed))
            else:
                self._dropped["pair_has_its_labels"] += 1
        if entry.ruling is not None and pair_id not in stored.ruled:
            into.rulings.append((pair_id, entry.ruling))


def dry_run(workspace: Workspace | None, incoming: Incoming) -> Imported:
    """What importing would report, except `withheld`, which depends on the splits drawn."""
    comparison = Comparison(incoming)
    for entries in chunked(incoming.entries, PAIRS_AT_ONCE):
        with workspace.read() if workspace else nullcontext() as connection:
            ids = stored_ids(connection, entries) if connection else [0] * len(entries)
            placed = [(StoredPair(id_, not id_), e) for id_, e in zip(ids, entries, strict=True)]
            comparison.changes(connection, placed)
    return replace(comparison.result(), dry_run=True)


def stored_ids(connection: Connection, entries: Sequence[Entry]) -> list[int]:
    """Each entry's pair, or 0 where the workspace lacks it."""
    known = find_sentences(connection, {s.key for e in entries for s in (e.first, e.second)})
    keys = [pair_key(known.get(e.first.key, 0), known.get(e.second.key, 0)) for e in entries]
    found = find_pairs(connection, keys)
    return [found.get(key, 0) for key in keys]
