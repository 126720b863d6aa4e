"""Searching the pairs."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, Select, and_, false, func, or_, select

from corpus.exports.selection import in_round
from corpus.labelling.blindness import note_seen, still_to_label
from corpus.labelling.rounds import find_round
from corpus.labelling.slots import is_skipped_or_flagged
from corpus.pairs.corpora import corpus_of_pair, in_corpora
from corpus.pairs.final_labels import select_pairs, verdicts
from corpus.pairs.scores import papers_scores, pre_score
from corpus.pairs.text_search import has_phrase
from corpus.pairs.withholding import JOINS_TWO_SPLITS
from corpus.records import Origin
from corpus.relations import Relation
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.bulk import NotAmong
from db.tables.labelling import assignments, votes
from db.tables.pairs import pairs

State = Literal[
    "unlabelled", "open", "disputed", "agreed", "confirmed", "adjudicated", "imported", "discarded"
]
_NUMBER = re.compile(r"#\s*(\d{1,3}(?:[.,]\d{3})+|\d+)")
# The first condition lets the partial index serve.
_FLAGGED = select(assignments.c.pair_id).where(
    is_skipped_or_flagged, assignments.c.answer == "broken"
)


class Search(BaseModel):
    text: str = Field(
        default="", max_length=500, description="A phrase, or a pair's number such as #106."
    )
    state: State | None = None
    label: int | None = Field(default=None, ge=0, le=1)
    origin: Origin | None = None
    round: str | None = None
    min_wor: float = Field(default=0, ge=0, le=1)
    max_wor: float = Field(default=1, ge=0, le=1)
    relation: Relation | None = Field(default=None, description="The final relation.")
    flagged: bool = Field(default=False, description="Only pairs that someone flagged as broken.")
    one_said: Relation | None = Field(default=None, description="An annotator's blind relation.")
    another_said: Relation | None = Field(default=None, description="Another's, on the same pair.")
    corpus: str | None = Field(default=None, description="The name of a base corpus, or new.")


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
    corpus: str
    svm_score: float | None
    siamese_score: float | None
    state: State = "unlabelled"
    label: int | None = None
    relation: Relation | None = None
    flags: int = 0


@dataclass(frozen=True, slots=True)
class Results:
    pairs: list[Found]
    # Where the next page starts, if there is one.
    next: int | None
    # The matches on this page and after it, as far as they were counted.
    count: int


def search_pairs(
    workspace: Workspace,
    viewer_id: int,
    search: Search,
    *,
    limit: int = 50,
    after: int = 0,
    count_to: int = 0,
) -> Results:
    """Return a page of pairs in the order of their ids, and record the labels that it shows."""
    conditions = [pairs.c.id > after, *_conditions(workspace, search)]
    with workspace.read() as connection:
        if number := _NUMBER.fullmatch(search.text.strip()):
            pair_id = int(re.sub("[.,]", "", number[1]))
            conditions.append(pairs.c.id == pair_id if pair_id < 2**31 else false())
        elif search.text.strip():
            conditions.append(has_phrase(connection, search.text))
        matching = _viewable(connection, viewer_id).where(*conditions).order_by(pairs.c.id)
        matching = matching.with_only_columns(pairs.c.id).limit(max(limit + 1, count_to))
        ids = connection.scalars(matching).all()
        found = viewable_pairs(connection, viewer_id, list(ids[:limit]))
    # An unfinished pair shows no label, unless it was found by what someone said.
    silent = () if search.one_said or search.another_said else ("unlabelled", "open")
    note_seen(workspace, viewer_id, (pair.id for pair in found if pair.state not in silent))
    return Results(found, ids[limit - 1] if ids[limit:] else None, len(ids))


def _conditions(workspace: Workspace, search: Search) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = [pairs.c.wor.between(search.min_wor, search.max_wor)]
    if search.origin:
        conditions.append(pairs.c.origin == search.origin)
    conditions.append(in_corpora(workspace, filter(None, [search.corpus])))
    if search.round:
        conditions.append(in_round(find_round(workspace, search.round).id))
    if search.flagged:
        conditions.append(pairs.c.id.in_(_FLAGGED))
    verdict = verdicts(definition="standard" if search.relation else None).c
    asked = search.model_dump(include={"state", "label", "relation"}, exclude_none=True)
    if asked.get("state") == "unlabelled":
        conditions.append(NotAmong(pairs.c.id, select(verdict.pair_id)))
    if wanted := [verdict[name] == value for name, value in asked.items() if value != "unlabelled"]:
        conditions.append(pairs.c.id.in_(select(verdict.pair_id).where(*wanted)))
    if said := Counter(filter(None, (search.one_said, search.another_said))):
        given = (
            func.count().filter(votes.c.blind_relation == name) >= n for name, n in said.items()
        )
        voted = select(votes.c.pair_id).where(visible(votes), votes.c.blind_relation.in_(said))
        conditions.append(pairs.c.id.in_(voted.group_by(votes.c.pair_id).having(and_(*given))))
    return conditions


def _viewable(connection: Connection, viewer_id: int) -> Select[*tuple[Any, ...]]:
    return select_pairs(
        pre_score().label("score"), pairs.c.withheld, corpus_of_pair(), *papers_scores()
    ).where(
        or_(pairs.c.withheld.is_(None), pairs.c.withheld == JOINS_TWO_SPLITS),
        NotAmong(pairs.c.id, still_to_label(connection, viewer_id)),
    )


def viewable_pairs(connection: Connection, viewer_id: int, pair_ids: list[int]) -> list[Found]:
    """Return those of the pairs that the viewer may be shown. The caller records what it shows."""
    final = verdicts(pair_ids, definition="standard")
    judged = select(*final.c["pair_id", "state", "label", "relation"])
    verdict = {pair_id: rest for pair_id, *rest in connection.execute(judged)}
    flags = Counter(connection.scalars(_FLAGGED.where(assignments.c.pair_id.in_(pair_ids))))
    query = _viewable(connection, viewer_id).where(pairs.c.id.in_(pair_ids)).order_by(pairs.c.id)
    rows: Any = connection.execute(query)
    return [Found(*row, *verdict.get(row.id, ()), flags=flags[row.id]) for row in rows]  # type: ignore[misc]
