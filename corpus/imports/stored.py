"""What the workspace already has on the pairs of a file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from corpus.accounts.people import name_key
from corpus.compute.parallel import chunked
from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.mapping.answers import Answer
from corpus.imports.claims import UNKNOWN_ADJUDICATOR, Labels, answer_in
from corpus.imports.corrected_pairs import as_corrected
from corpus.imports.incoming import Entry, Incoming, read_import
from corpus.language import _
from corpus.pairs.erasing import erased_wordings
from corpus.pairs.final_labels import verdicts
from corpus.pairs.sentences import find_sentences
from corpus.pairs.storing import StoredPair, find_stored, pair_key
from corpus.workspace import Workspace
from db.bulk import Among
from db.tables.labelling import round_items, rulings, votes
from db.tables.pairs import base_pairs, imported_labels
from db.tables.people import people

PAIRS_AT_ONCE = 500


class StoredAnswer(NamedTuple):
    """A stored vote or ruling. Its label is None if it was withdrawn, or discards the pair."""

    answer: Answer
    is_imported: bool
    slot: int | None = None


class StoredLabels:
    """The labels of some pairs, each by the pair's id."""

    def __init__(self, connection: Connection | None, pair_ids: list[int]) -> None:
        self.final: dict[int, int | None] = {}
        self.decided_by_people: set[int] = set()
        self.imported: defaultdict[int, Labels] = defaultdict(dict)
        self.votes: defaultdict[int, dict[str, StoredAnswer]] = defaultdict(dict)
        self.rulings: dict[int, StoredAnswer] = {}
        # The base corpus and its label.
        self.published: dict[int, tuple[str, int]] = {}
        # How many labels the pair's round asks.
        self.asked: dict[int, int] = {}
        if connection and pair_ids:
            self._load(connection, pair_ids)

    def _load(self, connection: Connection, pair_ids: list[int]) -> None:
        def rows(table: Any, *columns: Any) -> Any:
            return select(table.c.pair_id, *columns).where(Among(table.c.pair_id, pair_ids))

        for row in connection.execute(select(*verdicts(pair_ids).c["pair_id", "label", "state"])):
            self.final[row.pair_id] = row.label
            if row.state != "imported":
                self.decided_by_people.add(row.pair_id)
        labels = rows(imported_labels, *imported_labels.c["label", "relation", "tags"])
        for row in connection.execute(labels):
            self.imported[row.pair_id][row.label] = answer_in(row)
        published = rows(base_pairs, *base_pairs.c["corpus", "label"])
        for row in connection.execute(published.where(base_pairs.c.label.is_not(None))):
            self.published[row.pair_id] = row.corpus, row.label
        cast = rows(votes, people.c.name_key, *votes.c["slot", "label", "relation", "batch_id"])
        for row in connection.execute(cast.join_from(votes, people)):
            vote = StoredAnswer(Answer(row.label, row.relation), row.batch_id is not None, row.slot)
            self.votes[row.pair_id][row.name_key] = vote
        ruled = rows(rulings, people.c.name_key, *rulings.c["label", "relation"])
        for row in connection.execute(ruled.join_from(rulings, people)):
            is_imported = row.name_key == name_key(UNKNOWN_ADJUDICATOR)
            self.rulings[row.pair_id] = StoredAnswer(Answer(row.label, row.relation), is_imported)
        items = rows(round_items, func.max(round_items.c.needed)).group_by(round_items.c.pair_id)
        items = items.where(round_items.c.answer.is_(None))
        self.asked = {pair_id: needed for pair_id, needed in connection.execute(items)}


def stored_pairs(connection: Connection | None, entries: Sequence[Entry]) -> list[StoredPair]:
    """Return each entry's pair. One that the workspace lacks is new, and has the id 0."""
    new = StoredPair(0, is_new=True)
    if connection is None:
        return [new] * len(entries)
    known = find_sentences(connection, {k for e in entries for k in (e.row.key1, e.row.key2)})
    sides = [(known.get(e.row.key1, 0), known.get(e.row.key2, 0)) for e in entries]
    sides = as_corrected(connection, sides)
    found = find_stored(connection, [pair_key(*both) for both in sides])
    return [
        StoredPair.of(found[key], first) if (key := pair_key(first, second)) in found else new
        for first, second in sides
    ]


def without_taken_down(workspace: Workspace | None, incoming: Incoming) -> Iterator[Entry]:
    """Yield each pair of the file, but count and leave out those with an erased sentence."""
    with workspace.read() if workspace else nullcontext() as connection:
        erased = erased_wordings(connection) if connection else set()
    for entry in incoming.each_pair():
        if entry.row.wording1 in erased or entry.row.wording2 in erased:
            incoming.notes.dropped["taken_down"] += 1
        else:
            yield entry


def pairs_listed_in(workspace: Workspace, path: Path) -> list[int]:
    """Return the ids of a file's pairs, all of which the workspace must have."""
    ids = []
    incoming = read_import(path, ReadOptions(label="", annotator=""))
    with workspace.read() as connection:
        for entries in chunked(incoming.each_pair(), PAIRS_AT_ONCE):
            for pair, entry in zip(stored_pairs(connection, entries), entries, strict=True):
                if pair.is_new or pair.was_undone:
                    raise UserError(
                        _(
                            "{place}: the workspace lacks this pair. Import the file first.",
                            place=incoming.place(entry.row),
                        )
                    )
                ids.append(pair.id)
    return ids
