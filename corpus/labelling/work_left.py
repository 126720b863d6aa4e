"""The work that an open round's people can still do, who has to do it, and how long it takes."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, Select, SelectBase, func, literal, select

from corpus.labelling.eligibility import barred_people, can_be_rewritten, prompts_for
from corpus.labelling.members import team_of
from corpus.labelling.rounds import Round
from corpus.workspace import Workspace
from db.bulk import select_in
from db.item_counts import out_of_the_queue
from db.tables.labelling import round_items, rounds, votes
from db.tables.pairs import pairs
from db.tables.writing import prompts, writing_events, writing_tasks

DAY = 24 * 3600
PACE_DAYS = 7


class Need(NamedTuple):
    """What a task still needs: so many `answers`, each from a different one of the `able`."""

    answers: int
    able: frozenset[int]


@dataclass(frozen=True, slots=True)
class Pace:
    """What an open round still needs, and when it will end. A writing round counts pairs."""

    # Without those that no member is allowed to give, whose pairs go to the adjudicator.
    labels_left: int
    labels_per_day: float
    # None when nothing is left, or when the round cannot end at its people's pace of late.
    likely_end: float | None
    # Those whom the round's end depends on, if others would be done sooner, and their part.
    waiting_for: list[str] = field(default_factory=list)
    their_labels: int = 0
    their_labels_per_day: float = 0
    # How many more people the round needs before any pair can get all its labels.
    people_lacking: int = 0


class Finish(NamedTuple):
    """The bottleneck: the slowest `people` take `days` for the `answers` only they can give."""

    days: float
    people: tuple[int, ...]
    answers: int


def count_answers(needs: Mapping[Need, int], *, people_to_come: int = 0) -> int:
    """Count the answers that these tasks can still get."""
    return sum(n * min(need.answers, len(need.able) + people_to_come) for need, n in needs.items())


def time_to_finish(needs: Mapping[Need, int], rates: Mapping[int, float]) -> Finish:
    """Work out how long these tasks take people who give so many answers a day each.

    A quick person cannot give a slow one's answers, so the time is that of the group with the most
    to do for its pace. The groups tried are each person, and the slowest two, three and so on.
    """
    slowest_first = sorted(
        {one for need in needs for one in need.able}, key=lambda p: rates.get(p, 0)
    )
    groups = [tuple(slowest_first[:size]) for size in range(len(slowest_first), 1, -1)]
    found = [Finish(0, (), 0)]
    for group in [*groups, *((one,) for one in slowest_first)]:
        theirs = (
            count * max(0, min(need.answers, len(need.able)) - len(need.able.difference(group)))
            for need, count in needs.items()
        )
        if answers := sum(theirs):
            rate = sum(rates.get(one, 0) for one in group)
            found.append(Finish(answers / rate if rate else math.inf, group, answers))
    return max(found, key=lambda one: one.days)


def pace_of(workspace: Workspace, one: Round) -> Pace | None:
    """Work out what an open round still needs, and when it will end at the last week's pace."""
    if not one.is_open or one.practice or one.recheck:
        return None
    with workspace.read() as connection:
        team = team_of(connection, one.id)
        needs = needs_of(connection, one)
        given = written_at() if one.writing else labelled_at()
        rates = daily_rates(connection, given.where(rounds.c.id == one.id), PACE_DAYS)
    finish, per_day = time_to_finish(needs, rates), sum(rates.get(id_, 0) for id_ in team)
    lacking = max(0, one.labels_per_pair - len(team)) if needs and not one.writing else 0
    left = count_answers(needs, people_to_come=lacking)
    ends = left and not lacking and finish.days < math.inf
    slow = finish.people if len(finish.people) < len(team) else ()
    return Pace(
        labels_left=left,
        labels_per_day=per_day,
        likely_end=time.time() + DAY * finish.days if ends else None,
        waiting_for=[team[id_] for id_ in sorted(slow)],
        their_labels=finish.answers if slow else 0,
        their_labels_per_day=sum(rates.get(id_, 0) for id_ in slow),
        people_lacking=lacking,
    )


def needs_of(connection: Connection, one: Round) -> Counter[Need]:
    """Count an open round's unfinished tasks by what they need. Nobody may be able to do some."""
    team = frozenset(team_of(connection, one.id))
    return _to_write(connection, one, team) if one.writing else _to_label(connection, one, team)


def _to_label(connection: Connection, one: Round, team: frozenset[int]) -> Counter[Need]:
    item = round_items.c
    unfinished = select(item.pair_id, item.needed - item.labels).where(
        item.round_id == one.id, item.labels < item.needed, ~out_of_the_queue
    )
    to_come = Counter({Need(one.labels_per_pair, team): one.expected - one.queued})
    return to_come + needs_of_pairs(connection, unfinished, team)


def needs_of_pairs(
    connection: Connection, lacking: Select[int, int], team: frozenset[int]
) -> Counter[Need]:
    """Count by their needs the pairs that `lacking` selects, each with the labels that it lacks."""
    lacks = {pair_id: answers for pair_id, answers in connection.execute(lacking)}
    barred: dict[int, set[int]] = defaultdict(set)
    for query in barred_people():
        for pair_id, person_id in select_in(connection, query, query.selected_columns[0], lacks):
            barred[pair_id].add(person_id)
    return Counter(
        Need(answers, team - barred[pair_id] if pair_id in barred else team)
        for pair_id, answers in lacks.items()
    )


def _to_write(connection: Connection, one: Round, team: frozenset[int]) -> Counter[Need]:
    round_ = connection.execute(select(rounds).where(rounds.c.id == one.id)).one()
    task, able = writing_tasks.c, defaultdict(set)
    held = (
        select(task.prompt_id)
        .join_from(writing_tasks, prompts)
        .join(pairs, pairs.c.id == prompts.c.parent_id)
        .where(prompts.c.round_id == one.id, task.expires_at.is_not(None), can_be_rewritten())
    )
    for person_id in team:
        for query in (prompts_for(person_id, round_), held.where(task.person_id == person_id)):
            for prompt_id in connection.scalars(query):
                able[prompt_id].add(person_id)
    # There are spare prompts, and those that most people can take are done first.
    easiest = sorted(able.values(), key=len, reverse=True)[: max(0, one.size - one.queued)]
    return Counter(Need(1, frozenset(people)) for people in easiest)


def labelled_at() -> Select[int, float, int]:
    """Select (person, time, 1) for each label given in the app. Filter it by `rounds`."""
    vote, item = votes.c, round_items.c
    return (
        select(vote.person_id, vote.at, literal(1))
        .join_from(rounds, round_items)
        .join(votes, (vote.pair_id == item.pair_id) & (vote.round_id == item.round_id))
        .where(rounds.c.kind == "regular", vote.label.is_not(None))
    )


def written_at(*, worth: int = 1) -> Select[int, float, int]:
    """Select (person, time, `worth`) for each writing task done. Filter it by `rounds`."""
    task = writing_tasks.c
    return (
        select(task.person_id, func.min(writing_events.c.at), literal(worth))
        .join_from(writing_events, writing_tasks)
        .join(prompts, prompts.c.id == task.prompt_id)
        .join(rounds, rounds.c.id == prompts.c.round_id)
        .where(task.pair_id.is_not(None))
        .group_by(task.id, task.person_id)
    )


def daily_rates(connection: Connection, given: SelectBase, days: int) -> dict[int, float]:
    """Return each person's work per day over the last `days`, by `labelled_at` or `written_at`.

    Days without work count too. People work in sittings, so a day that has begun counts as whole.
    """
    now, (person_id, at, worth) = time.time(), given.subquery().c
    lately = func.coalesce(func.sum(worth).filter(at > now - days * DAY), 0)
    rows = connection.execute(select(person_id, func.min(at), lately).group_by(person_id))
    return {
        id_: count / min(days, max(1, math.ceil((now - first) / DAY))) for id_, first, count in rows
    }
