"""Searching the pairs, and the full history of one."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Select, or_, select

from corpus.errors import NotFound
from corpus.exports.selection import in_round
from corpus.labelling.blindness import note_seen, still_to_label
from corpus.labelling.rounds import find_round
from corpus.language import _
from corpus.pairs.final_labels import select_pairs, verdicts
from corpus.pairs.scores import pre_score
from corpus.pairs.sources import SOURCE_REMOVED, Source, sources_of
from corpus.records import Origin, answer_of
from corpus.text.spelling import display_text, fold, without_diacritics
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.bulk import NotAmong
from db.tables.labelling import label_events, rounds
from db.tables.pairs import imported_labels, pairs, sentences
from db.tables.people import people
from db.tables.work import batches

State = Literal["unlabelled", "open", "disputed", "agreed", "adjudicated", "imported", "discarded"]


class Search(BaseModel):
    text: str = Field(default="", max_length=500, description="Without diacritics, it matches any.")
    state: State | None = None
    label: int | None = Field(default=None, ge=0, le=1)
    origin: Origin | None = None
    round: str | None = None
    min_wor: float = Field(default=0, ge=0, le=1)
    max_wor: float = Field(default=1, ge=0, le=1)


@dataclass(frozen=True, slots=True)
class Found:
    id: int
    sentence1: str
    sentence2: str
    wor: float
    origin: Origin
    group: int | None
    split: str | None
    score: float
    withheld: str | None
    state: State
    label: int | None


@dataclass(frozen=True, slots=True)
class Event:
    """`person` is the file's name for a label that came with the pair."""

    at: float
    person: str
    action: str
    counts_as: str
    round: str | None = None
    guideline: int | None = None
    seconds: float | None = None
    tags: list[str] | None = None
    note: str | None = None


@dataclass(frozen=True, slots=True)
class History:
    pair: Found
    events: list[Event]
    sources: list[Source | None]


def search_pairs(
    workspace: Workspace, viewer_id: int, search: Search, *, limit: int = 50, after: int = 0
) -> tuple[list[Found], int | None]:
    """A page in the order of the ids, and where the next one starts."""
    phrase = fold(display_text(search.text))
    conditions = [pairs.c.id > after, pairs.c.wor.between(search.min_wor, search.max_wor)]
    if phrase:
        holds = sentences.c.search_text.contains(without_diacritics(phrase), autoescape=True)
        holding = select(sentences.c.id).where(holds)
        conditions.append(or_(pairs.c.sentence1_id.in_(holding), pairs.c.sentence2_id.in_(holding)))
    if search.origin:
        conditions.append(pairs.c.origin == search.origin)
    if search.round:
        conditions.append(in_round(find_round(workspace, search.round).id))
    verdict = verdicts().c
    judged = select(verdict.pair_id)
    if search.state == "unlabelled":
        conditions.append(NotAmong(pairs.c.id, judged))
    elif search.state:
        conditions.append(pairs.c.id.in_(judged.where(verdict.state == search.state)))
    if search.label is not None:
        conditions.append(pairs.c.id.in_(judged.where(verdict.label == search.label)))
    marked = phrase != without_diacritics(phrase)
    with workspace.read() as connection:
        query = _viewable(connection, viewer_id).where(*conditions).order_by(pairs.c.id)
        query = query if marked else query.limit(limit + 1)
        with connection.execute(query.execution_options(yield_per=500)) as rows:
            matching = (
                row
                for row in rows
                if not marked or phrase in fold(row.sentence1) or phrase in fold(row.sentence2)
            )
            page = list(islice(matching, limit + 1))
        found = _found(connection, page[:limit])
    shown = (pair.id for pair in found if pair.state not in ("unlabelled", "open"))
    note_seen(workspace, viewer_id, shown)
    return found, found[-1].id if page[limit:] else None


def pair_history(workspace: Workspace, viewer_id: int, pair_id: int) -> History:
    event = label_events.c
    told = (
        select(
            *(event.at, people.c.name, event.action, event.counts_as, rounds.c.name),
            *event["guideline_id", "seconds", "tags", "note"],
        )
        .join_from(label_events, people)
        .outerjoin(rounds, rounds.c.id == event.round_id)
        .where(event.pair_id == pair_id, visible(label_events))
        .order_by(event.id)
    )
    brought = (
        select(batches.c.started_at, batches.c.source, imported_labels.c.label)
        .join_from(imported_labels, batches)
        .where(imported_labels.c.pair_id == pair_id, visible(imported_labels))
    )
    with workspace.read() as connection:
        query = _viewable(connection, viewer_id).where(pairs.c.id == pair_id)
        if not (rows := list(connection.execute(query))):
            raise NotFound(
                _("There is no pair {id}, or you may still be given it to label.", id=pair_id)
            )
        events = [
            Event(at, source, answer_of(label), "imported")
            for at, source, label in connection.execute(brought)
        ] + [Event(*row) for row in connection.execute(told)]
        events.sort(key=lambda one: one.at)
        history = History(_found(connection, rows)[0], events, sources_of(connection, pair_id))
    note_seen(workspace, viewer_id, [pair_id] if events else [])
    return history


def _viewable(connection: Connection, viewer_id: int) -> Select[*tuple[Any, ...]]:
    query = select_pairs(pre_score().label("score"), pairs.c.withheld)
    query = query.where(pairs.c.withheld.is_distinct_from(SOURCE_REMOVED))
    return query.where(NotAmong(pairs.c.id, still_to_label(connection, viewer_id)))


def _found(connection: Connection, rows: list[Any]) -> list[Found]:
    judged = select(*verdicts([row.id for row in rows]).c["pair_id", "state", "label"])
    states = {pair_id: (state, label) for pair_id, state, label in connection.execute(judged)}
    return [Found(*row, *states.get(row.id, ("unlabelled", None))) for row in rows]  # type: ignore[call-arg]
