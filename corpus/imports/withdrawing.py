"""Withdrawing an import's labels, and putting back what the other imports say."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from corpus.accounts.people import name_key
from corpus.adjudication.rulings import refresh_ruling, standing_ruling
from corpus.compute.parallel import chunked
from corpus.imports.claims import (
    UNKNOWN_ADJUDICATOR,
    Events,
    Labels,
    add_labels,
    answer_in,
    labels_after,
)
from corpus.pairs.withholding import STANDING_IMPORTS
from corpus.workspace.batches import ROWS_PER_WRITE
from db.item_counts import recount_pairs
from db.tables.imports import import_claims
from db.tables.labelling import label_events, votes
from db.tables.pairs import imported_labels
from db.tables.people import people

_claim = import_claims.c


class Withdrawal:
    """Works out which labels an undo changes, beforehand, so that its transaction is short."""

    def __init__(self, connection: Connection, import_id: int) -> None:
        self._import_id = import_id
        self._own = select(_claim.pair_id).where(_claim.batch_id == import_id)
        self._labels: defaultdict[int, Labels] = defaultdict(dict)
        self._label_batches: dict[int, int] = {}
        for row in self._others(connection, "label"):
            earlier = self._labels[row.pair_id]
            self._labels[row.pair_id] = labels_after(earlier, answer_in(row), replaces=row.replaces)
            self._label_batches[row.pair_id] = row.batch_id
        self._rulings = {row.pair_id: answer_in(row) for row in self._others(connection, "ruling")}
        self._ruled = connection.scalars(self._own.filter_by(kind="ruling")).all()
        settled = self._own.add_columns(_claim.label).where(_claim.kind.in_(["label", "ruling"]))
        self.final_labels = sum(
            label not in self._labels.get(pair, ()) and label != self._rulings.get(pair, (None,))[0]
            for pair, label in connection.execute(settled)
        )
        # Each vote that changes, with the claim that stands in its place, if there is one.
        self.votes: list[tuple[Row[Any], Row[Any] | None]] = []
        standing = {(row.pair_id, row.person_id): row for row in self._others(connection, "vote")}
        cast = select(*votes.c["pair_id", "person_id", "label", "relation", "round_id"]).where(
            votes.c.batch_id.is_not(None),
            _claim.batch_id == import_id,
            _claim.pair_id == votes.c.pair_id,
            _claim.person_id == votes.c.person_id,
        )
        for vote in connection.execute(cast.distinct()):
            other = standing.get((vote.pair_id, vote.person_id))
            if other is None or (other.label, other.relation) != (vote.label, vote.relation):
                self.votes.append((vote, other))

    def apply(self, connection: Connection, batch_id: int) -> None:
        labelled = self._own.filter_by(kind="label")
        connection.execute(delete(imported_labels).where(imported_labels.c.pair_id.in_(labelled)))
        left = ((pair, one) for pair, labels in self._labels.items() for one in labels.values())
        add_labels(connection, ((pair, one, self._label_batches[pair]) for pair, one in left))
        events = Events(batch_id)
        self._withdraw_votes(connection, events)
        self._withdraw_rulings(connection, events)
        recount_pairs(connection, {vote.pair_id for vote, _other in self.votes}.union(self._ruled))

    def _others(self, connection: Connection, kind: str) -> list[Row[Any]]:
        """Return the other imports' claims of this kind on the same pairs, the oldest first."""
        own = self._own.filter_by(kind=kind).correlate(None)
        query = select(import_claims).where(_claim.kind == kind, _claim.pair_id.in_(own))
        query = query.where(
            _claim.batch_id.in_(STANDING_IMPORTS), _claim.batch_id != self._import_id
        )
        return list(connection.execute(query.order_by(_claim.batch_id, _claim.position)))

    def _withdraw_votes(self, connection: Connection, events: Events) -> None:
        whose = (votes.c.pair_id == bindparam("pair"), votes.c.person_id == bindparam("person"))
        for some in chunked(self.votes, ROWS_PER_WRITE):
            gone, changed = [], []
            for vote, other in some:
                answer = answer_in(other) if other else None
                events.add("vote", vote.pair_id, vote.person_id, answer, vote.round_id)
                key = {"pair": vote.pair_id, "person": vote.person_id}
                if answer is None:
                    gone.append(key)
                else:
                    # A label that was imported by mistake leaves kappa too.
                    now = {"label": answer.label, "relation": answer.relation}
                    changed.append(key | now | {f"blind_{name}": now[name] for name in now})
            for statement, rows in ((delete(votes), gone), (update(votes), changed)):
                if rows:
                    connection.execute(statement.where(*whose), rows)
            events.store(connection)

    def _withdraw_rulings(self, connection: Connection, events: Events) -> None:
        named = select(people.c.id).filter_by(name_key=name_key(UNKNOWN_ADJUDICATOR))
        person_id = connection.scalar(named) or 0
        for pair_id in self._ruled:
            actions = select(label_events.c.action).filter_by(pair_id=pair_id, person_id=person_id)
            depth = sum(-1 if action == "undo" else 1 for action in connection.scalars(actions))
            for _step in range(depth):
                events.add("ruling", pair_id, person_id, None, None)
            events.store(connection)
            # An adjudicator's own decision stands above any import's.
            if pair_id in self._rulings and not standing_ruling(connection, pair_id):
                events.add("ruling", pair_id, person_id, self._rulings[pair_id], None)
                events.store(connection)
            refresh_ruling(connection, pair_id)
