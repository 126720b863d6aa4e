"""The pairs that wait for an adjudicator, with what each person said of them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import Connection, and_, exists, func, null, or_, select

from corpus.adjudication.rulings import standing_ruling
from corpus.adjudication.second_look import doubted_pairs
from corpus.errors import NotFound
from corpus.labelling.blindness import note_seen
from corpus.labelling.members import is_open, present_members
from corpus.labelling.slots import is_leased, is_new_to, was_passed
from corpus.labelling.tasks import Answer, Tag
from corpus.language import _
from corpus.pairs.final_labels import select_pairs, usable, verdicts
from corpus.pairs.sources import Source, sources_of
from corpus.text.differences import Span, differences
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.item_counts import MOST_SKIPS
from db.tables.labelling import assignments, round_items, rounds, rulings, sightings, votes
from db.tables.pairs import imported_labels, pairs
from db.tables.people import people

Pile = Literal["unsettled", "doubted", "decided"]
Reason = Literal["disputed", "flagged", "skipped", "doubted", "decided"]


@dataclass(frozen=True, slots=True)
class Opinion:
    """What one person said of a pair. `annotator` is null for an imported label."""

    annotator: str | None
    answer: Answer
    tags: list[Tag]
    note: str
    is_ruling: bool = False


@dataclass(frozen=True, slots=True)
class Case:
    pair: int
    reason: Reason
    sentence1: str
    sentence2: str
    differences: tuple[list[Span], list[Span]]
    opinions: list[Opinion]
    findings: Sequence[str] = ()


class Cases(BaseModel):
    cases: list[Case] = Field(serialization_alias="pairs")
    gone: list[int] = Field(description="The pairs in `have` that have left the pile.")
    waiting: int = Field(description="The size of the pile.")


def waiting_pairs(workspace: Workspace, person_id: int, pile: Pile) -> dict[int, Reason]:
    """Return a pile in working order, without the pairs that this person is still to label."""
    doubts = doubted_pairs(workspace) if pile == "doubted" else []
    with workspace.read() as connection:
        found: dict[int, Reason] = {doubt.pair_id: "doubted" for doubt in doubts}
        if pile == "unsettled":
            found = dict.fromkeys(_disputed(connection), "disputed")
            found |= _passed_over(connection)
        elif pile == "decided":
            decided = select(pairs.c.id).join(rulings).where(usable()).order_by(rulings.c.at.desc())
            found = dict.fromkeys(connection.scalars(decided), "decided")
        held = select(assignments.c.pair_id).where(assignments.c.person_id == person_id, is_leased)
        for pair_id in connection.scalars(held):
            found.pop(pair_id, None)
    return found


def _disputed(connection: Connection) -> Sequence[int]:
    verdict = verdicts().c
    leased = exists().where(assignments.c.item_id == round_items.c.id, is_leased)
    still_out = (
        select(round_items.c.id)
        .join(rounds)
        .where(round_items.c.pair_id == pairs.c.id, is_open, or_(round_items.c.free > 0, leased))
        .where(round_items.c.answer.is_(None))
    )
    disputed = select(pairs.c.id).where(verdict.pair_id == pairs.c.id, verdict.state == "disputed")
    return connection.scalars(
        disputed.where(usable(), ~exists(still_out)).order_by(pairs.c.id)
    ).all()


def _passed_over(connection: Connection) -> dict[int, Reason]:
    """Return the flagged pairs, and the skipped ones that the queue can no longer complete."""
    passes = (
        select(
            assignments.c.item_id,
            func.count().filter(assignments.c.answer == "broken").label("flags"),
            func.count().label("passes"),
        )
        .where(was_passed)
        .group_by(assignments.c.item_id)
        .subquery()
    )
    item = round_items.c
    query = (
        select(item.pair_id, passes.c.flags)
        .join_from(passes, round_items, item.id == passes.c.item_id)
        .join(rounds)
        .join(pairs)
        .where(item.answer.is_(None), usable(), ~exists().where(rulings.c.pair_id == item.pair_id))
    )
    ends = [~is_open, passes.c.passes >= MOST_SKIPS]
    for round_id in connection.scalars(select(rounds.c.id).where(is_open)).all():
        present = people.c.id.in_(present_members(connection, round_id))
        someone_left = select(people.c.id).where(present, is_new_to(people.c.id))
        nobody_left = ~exists(someone_left.correlate(round_items))
        ends.append(and_(item.round_id == round_id, item.free > 0, nobody_left))
    stuck = or_(passes.c.flags > 0, and_(item.labels < item.needed, or_(*ends)))
    rows = connection.execute(query.where(stuck).order_by(item.pair_id))
    return {pair_id: "flagged" if flags else "skipped" for pair_id, flags in rows}


def take_cases(
    workspace: Workspace,
    person_id: int,
    *,
    pile: Pile = "unsettled",
    count: int = 10,
    have: Collection[int] = (),
) -> Cases:
    """Return up to `count` cases beside `have`. Whoever is shown one never gets it to label."""
    waiting = waiting_pairs(workspace, person_id, pile)
    held = set(have)
    shown = [pair_id for pair_id in waiting if pair_id not in held][:count]
    note_seen(workspace, person_id, shown)
    with workspace.read() as connection:
        opinions = _opinions(connection, shown)
        rows = connection.execute(select_pairs().where(pairs.c.id.in_(shown)))
        texts = {row.id: (row.sentence1, row.sentence2) for row in rows}
    cases = [Case(p, waiting[p], *texts[p], differences(*texts[p]), opinions[p]) for p in shown]
    return Cases(cases=cases, gone=[p for p in have if p not in waiting], waiting=len(waiting))


def _opinions(connection: Connection, pair_ids: list[int]) -> dict[int, list[Opinion]]:
    own = assignments.c
    given = and_(own.pair_id == votes.c.pair_id, own.person_id == votes.c.person_id, own.counted)
    voted = select(votes.c.pair_id, people.c.name, votes.c.label, own.tags, own.note)
    voted = voted.where(votes.c.label.is_not(None))
    passed = select(own.pair_id, people.c.name, own.answer, own.tags, own.note)
    imported = select(imported_labels.c.pair_id, null(), imported_labels.c.label, null(), null())
    opinions: dict[int, list[Opinion]] = defaultdict(list)
    for query in (
        voted.join_from(votes, people)
        .outerjoin(assignments, given)
        .where(visible(votes))
        .order_by(people.c.id),
        passed.join_from(assignments, people).where(was_passed).order_by(people.c.id),
        imported.where(visible(imported_labels)),
    ):
        rows = connection.execute(query.where(query.selected_columns[0].in_(pair_ids)))
        for pair_id, name, said, tags, note in rows:
            answer: Answer = ("no", "yes")[said] if said in (0, 1) else said
            opinions[pair_id].append(Opinion(name, answer, tags or [], note or ""))
    ruled = select(rulings.c.pair_id, people.c.name).join(people)
    for pair_id, name in connection.execute(ruled.where(rulings.c.pair_id.in_(pair_ids))).all():
        if event := standing_ruling(connection, pair_id):
            opinions[pair_id].append(Opinion(name, event.action, [], event.note or "", True))
    return opinions


def case_sources(workspace: Workspace, person_id: int, pair_id: int) -> list[Source | None]:
    shown = exists().where(sightings.c.pair_id == pair_id, sightings.c.person_id == person_id)
    with workspace.read() as connection:
        if not connection.scalar(select(shown)):
            raise NotFound(_("Pair {number} is not among your cases.", number=pair_id))
        return sources_of(connection, pair_id)
