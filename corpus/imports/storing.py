"""Writing a file's pairs and labels: all of them, or none."""

import math
import time
from collections.abc import Sequence
from functools import partial
from itertools import count

from sqlalchemy import Connection, insert, select

from corpus.accounts.people import ensure_person
from corpus.compute.parallel import chunked
from corpus.imports.changes import (
    LABELS_PER_PAIR,
    PAIRS_AT_ONCE,
    Changes,
    Comparison,
    Imported,
)
from corpus.imports.incoming import Entry, Incoming
from corpus.labelling.rounds import LONGEST_NAME, taken_names
from corpus.labelling.votes import Vote, cast_votes, revise_vote
from corpus.language import _
from corpus.pairs.sentences import add_sentences
from corpus.pairs.storing import NewPair, pair_writer
from corpus.records import Progress, answer_of, no_progress
from corpus.text.spelling import fold
from corpus.workspace import Workspace
from corpus.workspace.batches import Batch, batch, short_write
from db.bulk import insert_rows, select_in
from db.item_counts import recount
from db.tables.labelling import label_events, round_items, rounds, rulings
from db.tables.pairs import imported_labels

IMPORT_STAGE = "import_pairs"
# A file gives its final label without saying who decided it.
UNKNOWN_ADJUDICATOR = "(imported)"
_ENTRIES_PER_STEP = 5000
_EVENT = (
    *("operation_id", "person_id", "pair_id", "action", "counts_as"),
    *("swapped", "hint_visible", "round_id", "at", "batch_id"),
)


def store_import(
    workspace: Workspace,
    incoming: Incoming,
    *,
    citation: str = "",
    progress: Progress = no_progress,
    patience: float = math.inf,
) -> Imported:
    """`citation` is what a release's card says of where these pairs come from."""
    details = {"layouts": sorted(incoming.layouts), "citation": citation}
    comparison = Comparison(incoming)
    with batch(
        workspace,
        IMPORT_STAGE,
        incoming.source,
        details=details,
        progress=progress,
        patience=patience,
    ) as now:
        labels = _LabelWriter(now, incoming)
        with pair_writer(now, "imported") as writer:
            for step, entries in enumerate(chunked(incoming.entries, _ENTRIES_PER_STEP)):
                progress(_("Storing pairs"), step * _ENTRIES_PER_STEP, len(incoming.entries))
                stored = writer.add(_new_pairs(now, entries))
                for placed in chunked(zip(stored, entries, strict=True), PAIRS_AT_ONCE):
                    # Compared within the write, since people may be labelling these pairs.
                    with short_write(workspace) as connection:
                        labels.write(connection, comparison.changes(connection, placed))
        result = comparison.result()
        now.dropped.update(result.dropped)
    result.round = labels.round_name
    if result.withheld:
        result.warnings.append(
            _(
                "Pairs stored but withheld, because each would link two splits (such as training "
                "and test data): {count}.",
                count=result.withheld,
            )
        )
    return result


def _new_pairs(current: Batch, entries: Sequence[Entry]) -> list[NewPair]:
    ids = add_sentences(current, (s for entry in entries for s in (entry.first, entry.second)))
    return [
        NewPair(
            first,
            second,
            entry.wor,
            group_name=entry.row.pair.group,
            split=entry.row.pair.split,
            origin=entry.row.pair.origin if first != second else None,
        )
        for entry, first, second in zip(entries, ids[::2], ids[1::2], strict=True)
    ]


class _LabelWriter:
    """Creates the import's round and people when it first needs them."""

    def __init__(self, current: Batch, incoming: Incoming) -> None:
        self._batch, self._incoming = current, incoming
        self._people: dict[str, int] = {}
        self._round_id: int | None = None
        self._operations = count()
        self._at = time.time()
        self.round_name: str | None = None

    def write(self, connection: Connection, changes: Changes) -> None:
        batch_id = self._batch.id
        labels = [(*label, batch_id) for label in changes.labels]
        insert_rows(connection, imported_labels, ("pair_id", "label", "batch_id"), labels)
        if not (changes.votes or changes.rulings):
            return
        stamp = (self._round(connection), self._at, batch_id)
        events, cast, ruled = [], [], []
        for vote in changes.votes:
            person = self._person(connection, self._incoming.names[vote.name_key])
            events.append((*self._event(person, vote.pair_id, vote.label, "vote"), *stamp))
            if vote.slot is None:
                self._batch.last_steps.append(
                    partial(revise_vote, pair_id=vote.pair_id, person_id=person, label=vote.label)
                )
            else:
                cast.append(Vote(vote.pair_id, person, vote.slot, vote.needed, vote.label, *stamp))
        for pair_id, label in changes.rulings:
            person = self._person(connection, UNKNOWN_ADJUDICATOR)
            events.append((*self._event(person, pair_id, label, "ruling"), *stamp))
            ruled.append((pair_id, person, label, self._at, batch_id))
        insert_rows(connection, label_events, _EVENT, events)
        cast_votes(connection, cast)
        insert_rows(connection, rulings, ("pair_id", "person_id", "label", "at", "batch_id"), ruled)
        touched = {row[0] for row in (*cast, *ruled)}
        for (item,) in select_in(
            connection, select(round_items.c.id), round_items.c.pair_id, touched
        ):
            self._batch.last_steps.append(partial(recount, item_id=item))

    def _event(self, person: int, pair_id: int, label: int, kind: str) -> tuple[object, ...]:
        # With a space, which the id of no answer sent by a browser or a script has.
        operation = f"import {self._batch.id} {next(self._operations)}"
        return operation, person, pair_id, answer_of(label), kind, False, False

    def _person(self, connection: Connection, name: str) -> int:
        if name not in self._people:
            self._people[name] = ensure_person(connection, name, batch_id=self._batch.id)
        return self._people[name]

    def _round(self, connection: Connection) -> int:
        if self._round_id is None:
            stem, taken = self._incoming.source[: LONGEST_NAME - 10], taken_names(connection)
            names = (f"{stem} ({n})" if n > 1 else stem for n in count(1))
            self.round_name = next(name for name in names if fold(name) not in taken)
            made = insert(rounds).values(
                name=self.round_name,
                kind="imported",
                labels_per_pair=LABELS_PER_PAIR,
                opened_at=self._at,
                closed_at=self._at,
                batch_id=self._batch.id,
            )
            self._round_id = connection.scalars(made.returning(rounds.c.id)).one()
        return self._round_id
