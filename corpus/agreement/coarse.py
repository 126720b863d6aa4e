"""The kappa that annotators see, which tells them nothing about any one label.

Three things see to that. It uses first answers only, so undoing and relabelling cannot probe it.
It is built from steps that share no pair, so comparing two readings gives at most the last step's
value. And that value is a band which always holds tables with any one label either way.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from corpus.agreement.statistics import cohens_kappa
from corpus.language import _
from corpus.records import LABELS
from corpus.workspace import Workspace
from db.tables.labelling import label_events

STEP_PAIRS = 30
# With one "yes" among thirty, the sign of kappa would give away the other's label on that pair.
STEP_PAIRS_PER_CLASS = 10
BANDS = 10


@dataclass(frozen=True, slots=True)
class CoarseKappa:
    """A band of kappa over `n` pairs. The lowest band also stands for anything below it."""

    low: float
    high: float
    n: int


def _band_of(table: list[list[int]]) -> int:
    kappa = cohens_kappa(np.array(table)) or 0.0
    return min(max(math.floor(round(kappa * BANDS, 9)), 0), BANDS - 1)


def coarsen(answers: Iterable[tuple[int, int]]) -> CoarseKappa | None:
    """Make the band from (own label, other's label), ordered by each pair's second label."""
    steps: list[tuple[int, int]] = []
    table = [[0, 0], [0, 0]]
    for own, other in answers:
        table[own][other] += 1
        # Only the viewer's own labels decide when a step ends.
        own_counts = [sum(row) for row in table]
        if sum(own_counts) >= STEP_PAIRS and min(own_counts) >= STEP_PAIRS_PER_CLASS:
            steps.append((_band_of(table), sum(own_counts)))
            table = [[0, 0], [0, 0]]
    if not steps:
        return None
    n = sum(size for _band, size in steps)
    band = math.floor(sum(band * size for band, size in steps) / n + 0.5)
    return CoarseKappa(band / BANDS, (band + 1) / BANDS, n)


def coarse_kappa(workspace: Workspace, person_id: int) -> CoarseKappa | None:
    """Return one person's agreement with the others, or None before the first step."""
    event = label_events.c
    # Imports are left out: one that finishes late would shift the steps' boundaries.
    answered = (event.counts_as == "vote", event.action.in_(LABELS), event.batch_id.is_(None))
    own_pairs = select(event.pair_id).where(event.person_id == person_id, *answered)
    query = (
        select(event.pair_id, event.person_id == person_id, event.action)
        .where(event.pair_id.in_(own_pairs), *answered)
        .order_by(event.id)
    )
    first: dict[tuple[int, bool], int] = {}
    answers = []
    with workspace.read() as connection:
        for pair_id, own, answer in connection.execute(query).all():
            if (pair_id, own) not in first:
                first[pair_id, own] = LABELS[answer]
                if (pair_id, not own) in first:
                    answers.append((first[pair_id, True], first[pair_id, False]))
    return coarsen(answers)


def describe_coarse(value: CoarseKappa | None) -> str:
    if value is None:
        return _(
            "Your agreement with the others appears once {pairs} of your pairs have a second "
            "label, with at least {each} of each answer.",
            pairs=STEP_PAIRS,
            each=STEP_PAIRS_PER_CLASS,
        )
    if value.low:
        band = _("{low:.1f} to {high:.1f}", low=value.low, high=value.high)
    else:
        band = _("under {high:.1f}", high=value.high)
    return _(
        "Your agreement with the others (kappa) is {band}, over {n:,} pairs. It moves in steps, so "
        "that it gives no label away.",
        band=band,
        n=value.n,
    )
