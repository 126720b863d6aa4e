"""A subset of pairs on which word overlap can do no better than chance."""

import random
from collections.abc import Iterable
from typing import Any

LARGEST_GAP = 0.05


def matched_by_overlap(rows: Iterable[Any]) -> set[int]:
    """Return the ids of couples of a paraphrase and a non-paraphrase with nearly the same overlap.

    The two are neighbours in the order of overlap. So no threshold parts more than one couple, and
    with n couples the AUC of overlap is within about 1/n of 0.5.
    """
    ordered = list(rows)
    random.Random(0).shuffle(ordered)
    ordered.sort(key=lambda row: row.wor)
    matched: set[int] = set()
    waiting = None
    for row in ordered:
        if waiting and waiting.label != row.label and row.wor - waiting.wor <= LARGEST_GAP:
            matched |= {waiting.id, row.id}
            waiting = None
        else:
            waiting = row
    return matched
