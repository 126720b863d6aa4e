"""Everything that was said about one pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, and_, select

from corpus.adjudication.corrections import Correction, corrections_of
from corpus.adjudication.rulings import standing_ruling
from corpus.errors import NotFound
from corpus.labelling.blindness import note_seen
from corpus.language import _
from corpus.pairs.sources import Source, sources_of
from corpus.records import LABELS, answer_of
from corpus.relations import Relation
from corpus.reports.browsing import Found, viewable_pairs
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.labelling import label_events, rounds, votes
from db.tables.pairs import imported_labels
from db.tables.people import people
from db.tables.work import batches

# A `revision` is a label changed after feedback, which kappa ignores. Skips, flags and undos are
# no labels, and have the effect `none`.
Effect = Literal[
    "vote", "revision", "ruling", "practice", "gold", "recheck", "surplus", "imported", "none"
]


@dataclass(frozen=True, slots=True)
class Event:
    """One answer or decision. For a label that came with the pair, `person` is the file's name."""

    at: float
    person: str
    action: str
    counts_as: str
    round: str | None = None
    guideline: int | None = None
    seconds: float | None = None
    tags: list[str] | None = None
    note: str | None = None
    relation: Relation | None = None
    effect: Effect = "imported"
    # Whether it is its author's answer now, or the decision that holds.
    stands: bool = True
    # Whether its author saw the sentences the other way round.
    swapped: bool = False


@dataclass(frozen=True, slots=True)
class History:
    pair: Found
    events: list[Event]
    sources: list[Source | None]
    corrections: list[Correction]


def pair_history(workspace: Workspace, viewer_id: int, pair_id: int) -> History:
    """Return a pair's history, and record that the viewer has seen its labels."""
    with workspace.read() as connection:
        if not (found := viewable_pairs(connection, viewer_id, [pair_id])):
            raise NotFound(
                _("There is no pair {id}, or you may still be given it to label.", id=pair_id)
            )
        events = [*_imported(connection, pair_id), *_given(connection, pair_id)]
        sources = sources_of(connection, pair_id)
        corrections = corrections_of(connection, pair_id)
    note_seen(workspace, viewer_id, [pair_id] if events else [])
    return History(found[0], sorted(events, key=lambda one: one.at), sources, corrections)


def _imported(connection: Connection, pair_id: int) -> Iterator[Event]:
    brought = (
        select(*batches.c["started_at", "source"], *imported_labels.c["label", "relation", "tags"])
        .join_from(imported_labels, batches)
        .where(imported_labels.c.pair_id == pair_id, visible(imported_labels))
    )
    for at, source, label, relation, tags in connection.execute(brought):
        yield Event(at, source, answer_of(label), "imported", tags=tags, relation=relation)


def _given(connection: Connection, pair_id: int) -> Iterator[Event]:
    event = label_events.c
    own_vote = and_(votes.c.pair_id == event.pair_id, votes.c.person_id == event.person_id)
    told = (
        select(
            *(event.at, people.c.name, event.action, event.counts_as, rounds.c.name.label("round")),
            *event["guideline_id", "seconds", "tags", "note", "relation", "batch_id"],
            *event["id", "person_id", "swapped"],
            votes.c.at.label("blind_at"),
        )
        .join_from(label_events, people)
        .outerjoin(rounds, rounds.c.id == event.round_id)
        .outerjoin(votes, own_vote)
        .where(event.pair_id == pair_id, visible(label_events))
        .order_by(event.id)
    )
    rows = connection.execute(told).all()
    latest_votes = {row.person_id: row.id for row in rows if row.counts_as == "vote"}
    ruling = standing_ruling(connection, pair_id)
    standing = {*latest_votes.values(), ruling and ruling.id}
    ruled = False
    for row in rows:
        stands = row.id in standing and row.action != "undo"
        meaning = {"effect": _effect(row, ruled=ruled), "stands": stands, "swapped": row.swapped}
        yield Event(*row[:10], **meaning)
        ruled = ruled or row.counts_as == "ruling"


def _effect(event: Row[*tuple[Any, ...]], *, ruled: bool) -> Effect:
    if event.action == "undo" or not (event.action in LABELS or event.counts_as == "ruling"):
        return "none"
    # A vote keeps the time of its blind label, except where an import has corrected it.
    changed_since = event.counts_as == "vote" and event.at > (event.blind_at or event.at)
    effect: Effect = event.counts_as
    return "revision" if changed_since and (ruled or event.batch_id is None) else effect
