"""A release's agreement, worked out from the very rows that it ships as `labels.tsv`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np

from corpus.agreement.statistics import counts_by_item, krippendorffs_alpha, measure
from corpus.labelling.round_items import LISTED
from corpus.records import NEW
from corpus.relations import RELATIONS

Vote = dict[str, Any]
VotePair = tuple[Vote, Vote]


def agreement_facts(votes: Sequence[Vote]) -> dict[str, Any]:
    """Measure the votes on new pairs. They come in the order of pairs, then of annotators."""
    votes = [vote for vote in votes if vote["corpus"] == NEW]
    by_pair = defaultdict(list)
    for vote in votes:
        by_pair[vote["id"]].append(vote)
    vote_pairs = [both for same_pair in by_pair.values() for both in combinations(same_pair, 2)]
    by_people, by_selection = defaultdict(list), defaultdict(list)
    for first, second in vote_pairs:
        by_people[first["annotator"], second["annotator"]].append((first, second))
        by_selection[_kind_of_selection(first["chosen_by"])].append((first, second))
    ids, labels = ([vote[name] for vote in votes] for name in ("id", "blind_label"))
    related = [both for both in vote_pairs if all(vote["blind_relation"] for vote in both)]
    return {
        "alpha": krippendorffs_alpha(counts_by_item(ids, labels, 2)) if vote_pairs else None,
        "overall": _measured(vote_pairs),
        "pairs": [
            {"annotators": list(who), **_measured(some)} for who, some in sorted(by_people.items())
        ],
        "by_selection": {kind: _measured(some) for kind, some in sorted(by_selection.items())},
        # The interval's prior suits a table of four cells, and would outweigh one of 49.
        "relations": _measured(related, "blind_relation", RELATIONS) | {"low": None, "high": None},
        "annotators": len({vote["annotator"] for vote in votes}),
    }


def _kind_of_selection(chosen_by: str | None) -> str:
    if chosen_by in (None, LISTED, "contrast"):
        return "other"
    return chosen_by if chosen_by in ("random", "written") else "model"


def _measured(
    vote_pairs: Sequence[VotePair], column: str = "blind_label", classes: Sequence[Any] = (0, 1)
) -> dict[str, Any]:
    cells = Counter((first[column], second[column]) for first, second in vote_pairs)
    table = np.array([[cells[row, other] for other in classes] for row in classes])
    return asdict(measure(table, items=len({first["id"] for first, _second in vote_pairs})))
