"""An import's claims: what it says of each pair, kept so that any import can be undone."""

import json
import time
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, insert

from corpus.formats.mapping.answers import Answer
from corpus.records import answer_of
from db.bulk import insert_rows
from db.tables.imports import import_claims
from db.tables.labelling import label_events
from db.tables.pairs import imported_labels

# A file gives its final label without saying who decided it.
UNKNOWN_ADJUDICATOR = "(imported)"
Kind = Literal["pair", "label", "vote", "ruling"]
Labels = dict[int, Answer]


class Claim(NamedTuple):
    pair_id: int
    kind: Kind
    answer: Answer | None = None
    # The key of the annotator's name, for a vote.
    name_key: str | None = None
    replaces: bool = False


def labels_after(labels: Mapping[int, Answer], answer: Answer, *, replaces: bool) -> Labels:
    """Return a pair's imported labels once one more is claimed."""
    if replaces:
        return {answer.label: answer}
    return {**labels, answer.label: answer.after(labels.get(answer.label))}


def answer_in(row: Row[Any]) -> Answer:
    """Return the answer in a row of `import_claims` or `imported_labels`."""
    return Answer(row.label, row.relation, tuple(row.tags or ()))


def _columns_of(answer: Answer | None) -> tuple[Any, ...]:
    if answer is None:
        return None, None, None
    return answer.label, answer.relation, json.dumps(answer.tags) if answer.tags else None


def store_claims(
    connection: Connection, batch_id: int, claims: Iterable[Claim], people: Mapping[str, int]
) -> None:
    rows: list[tuple[Any, ...]] = []
    for pair_id, kind, answer, key, replaces in claims:
        position = rows[-1][2] + 1 if rows and rows[-1][0] == pair_id else 0
        person = people[key] if key else None
        rows.append((pair_id, batch_id, position, kind, person, *_columns_of(answer), replaces))
    insert_rows(connection, import_claims, import_claims.c.keys(), rows)


def add_labels(connection: Connection, labels: Iterable[tuple[int, Answer, int]]) -> None:
    """Store imported labels, each given as the pair, the answer and the batch."""
    rows = [(pair_id, *_columns_of(answer), batch_id) for pair_id, answer, batch_id in labels]
    columns = ("pair_id", "label", "relation", "tags", "batch_id")
    insert_rows(connection, imported_labels, columns, rows)


def replace_labels(connection: Connection, labels: Mapping[int, Labels], batch_id: int) -> None:
    """Make these the only imported labels of their pairs."""
    removal = delete(imported_labels).where(imported_labels.c.pair_id == bindparam("pair"))
    connection.execute(removal, [{"pair": pair_id} for pair_id in labels])
    rows = ((pair, answer, batch_id) for pair, now in labels.items() for answer in now.values())
    add_labels(connection, rows)


class Events:
    """The label events of one batch, gathered and then stored together."""

    def __init__(self, batch_id: int) -> None:
        self._batch_id, self._at = batch_id, time.time()
        self._numbers = count()
        self._rows: list[dict[str, Any]] = []

    def add(
        self, kind: Kind, pair_id: int, person_id: int, answer: Answer | None, round_id: int | None
    ) -> None:
        """Note a vote or a ruling, or with no answer that it is withdrawn."""
        event = {
            # With a space, which the id of no answer sent by a browser or a script has.
            "operation_id": f"import {self._batch_id} {next(self._numbers)}",
            "action": answer_of(answer.label) if answer else "undo",
            "relation": answer and answer.relation,
            "tags": (answer and list(answer.tags)) or None,
        }
        whose = {"person_id": person_id, "pair_id": pair_id, "round_id": round_id}
        self._rows.append(event | whose | {"counts_as": kind})

    def store(self, connection: Connection) -> None:
        if self._rows:
            stamped = insert(label_events).values(at=self._at, batch_id=self._batch_id)
            connection.execute(stamped, self._rows)
            self._rows = []
