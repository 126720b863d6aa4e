"""Writing the labels of an import. New rows appear, and old ones change, when it ends."""

import time
from functools import partial
from itertools import count

from sqlalchemy import Connection, insert, select

from corpus.accounts.people import ensure_person
from corpus.adjudication.rulings import refresh_ruling
from corpus.formats.mapping.answers import Answer
from corpus.imports.changes import LABELS_PER_PAIR, Changes
from corpus.imports.claims import (
    UNKNOWN_ADJUDICATOR,
    Events,
    add_labels,
    replace_labels,
    store_claims,
)
from corpus.imports.incoming import Incoming
from corpus.labelling.rounds import LONGEST_NAME, taken_names
from corpus.labelling.votes import Vote, cast_votes, revise_vote
from corpus.workspace.batches import Batch
from db.bulk import Among, insert_rows
from db.item_counts import recount_pairs
from db.tables.labelling import round_items, rounds, rulings
from vietnamese.spelling import fold


class LabelWriter:
    """Writes an import's changes, creating its round and people when it first needs them."""

    def __init__(self, current: Batch, incoming: Incoming) -> None:
        self._batch, self._incoming = current, incoming
        self._people: dict[str, int] = {}
        self._round_id: int | None = None
        self._at = time.time()
        self._events = Events(current.id)
        self.round_name: str | None = None

    def write(self, connection: Connection, changes: Changes) -> None:
        batch = self._batch
        for claim in changes.claims:
            if (key := claim.name_key) and key not in self._people:
                name = self._incoming.names[key]
                self._people[key] = ensure_person(connection, name, batch_id=batch.id)
        store_claims(connection, batch.id, changes.claims, self._people)
        add_labels(connection, ((*label, batch.id) for label in changes.labels))
        if changes.relabelled:
            step = partial(replace_labels, labels=changes.relabelled, batch_id=batch.id)
            batch.last_steps.append(step)
        if changes.votes or changes.rulings:
            round_id = self._round(connection)
            touched = self._vote(connection, changes, round_id)
            touched += self._rule(connection, changes.rulings, round_id)
            self._events.store(connection)
            item = round_items.c.pair_id
            if queued := connection.scalars(select(item).where(Among(item, touched))).all():
                batch.last_steps.append(partial(recount_pairs, pair_ids=queued))

    def _vote(self, connection: Connection, changes: Changes, round_id: int) -> list[int]:
        cast = []
        for pair_id, key, answer, slot, needed in changes.votes:
            person_id, (label, relation, _tags) = self._people[key], answer
            self._events.add("vote", pair_id, person_id, answer, round_id)
            if slot is None:
                revise = partial(revise_vote, pair_id=pair_id, person_id=person_id)
                self._batch.last_steps.append(partial(revise, label=label, relation=relation))
            else:
                stamp = (round_id, self._at, self._batch.id)
                cast.append(Vote(pair_id, person_id, slot, needed, label, *stamp, None, relation))
        cast_votes(connection, cast)
        return [vote.pair_id for vote in cast]

    def _rule(
        self, connection: Connection, ruled: list[tuple[int, Answer]], round_id: int
    ) -> list[int]:
        if not ruled:
            return []
        batch, pair_ids = self._batch, [pair_id for pair_id, _answer in ruled]
        person_id = ensure_person(connection, UNKNOWN_ADJUDICATOR, batch_id=batch.id)
        earlier = select(rulings.c.pair_id).where(rulings.c.pair_id.in_(pair_ids))
        replaced, rows = set(connection.scalars(earlier)), []
        for pair_id, answer in ruled:
            self._events.add("ruling", pair_id, person_id, answer, round_id)
            if pair_id in replaced:
                batch.last_steps.append(partial(refresh_ruling, pair_id=pair_id))
            else:
                rows.append((pair_id, person_id, answer.label, answer.relation, self._at, batch.id))
        columns = ("pair_id", "person_id", "label", "relation", "at", "batch_id")
        insert_rows(connection, rulings, columns, rows)
        return pair_ids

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
