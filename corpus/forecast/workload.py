"""The labels, the writing and the days that a team needs to settle so many more pairs."""

import math
from collections import Counter
from dataclasses import dataclass

from corpus.forecast.team import LABELS_A_TASK, Team
from corpus.labelling.work_left import Need, count_answers, time_to_finish


@dataclass(frozen=True)
class Workload:
    labels: int
    pairs_to_write: int
    # Infinite if it needs someone who has not worked lately, or whom the team lacks.
    days: float
    # Those whose pace decides the days of labelling, if that is not everyone.
    slowest: list[str]


def workload(team: Team, pairs: int, written_share: float) -> Workload:
    """Finish the begun pairs first, those that lack least before the others, and then new ones."""
    everyone, needs, left = frozenset(team.names), Counter[Need](), pairs
    for need in sorted(team.begun, key=lambda need: need.answers):
        needs[need] = min(left, team.begun[need])
        left -= needs[need]
    to_write = min(left, max(0, round(written_share * pairs) - team.begun_written))
    needs[Need(team.labels_per_pair, everyone)] += left - to_write
    for author, count in _authors(team, to_write).items():
        needs[Need(team.labels_per_pair, everyone - {author})] += count
    writing = {Need(1, everyone): round(to_write / team.pairs_a_task * LABELS_A_TASK)}
    labels = count_answers(needs, people_to_come=team.people_lacking)
    # Rounds of writing and of labelling take turns, so their days add up.
    labelling = time_to_finish(needs, team.rates)
    days = labelling.days + time_to_finish(writing, team.rates).days
    slowest = labelling.people if len(labelling.people) < len(everyone) else ()
    return Workload(
        labels,
        to_write,
        math.inf if labels and team.people_lacking else days,
        [team.names[id_] for id_ in sorted(slowest)],
    )


def _authors(team: Team, pairs: int) -> dict[int, int]:
    """Share out the pairs to write by each person's pace, since whoever comes first gets a task."""
    rates = {id_: team.rates.get(id_) or 1e-9 for id_ in team.names}
    shares = {}
    while rates:
        total, (id_, rate) = sum(rates.values()), rates.popitem()
        shares[id_] = round(pairs * rate / total)
        pairs -= shares[id_]
    return shares
