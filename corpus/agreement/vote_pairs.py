"""The votes that count for agreement, and each two of them that are on one pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Select, and_, case, func, select

from corpus.labelling.round_items import LISTED
from corpus.pairs.bands import overlap_band
from corpus.pairs.corpora import corpus_of_pair
from corpus.records import LABELS, NEW
from corpus.relations import RELATIONS
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from corpus.workspace.incremental import IncrementalQuery, Rows
from db.tables.labelling import label_events, round_items, votes
from db.tables.pairs import pairs

SELECTIONS = ("random", "model", "other")
_NUMBERS = {name: number for number, name in enumerate(RELATIONS)}


def _votes(pair_ids: list[int] | None) -> Select[*tuple[Any, ...]]:
    vote, event, item = votes.c, label_events.c, round_items.c
    seconds = select(func.max(event.seconds)).where(
        event.pair_id == vote.pair_id,
        # "+ 0" makes SQLite use the index of pairs, not that of a person's thousands of events.
        event.person_id + 0 == vote.person_id,
        event.counts_as == "vote",
        event.action.in_(LABELS),
    )
    selection = case(
        (item.strategy == "random", 0), (item.strategy.not_in([LISTED, "contrast"]), 1), else_=2
    )
    query = (
        select(
            *vote["pair_id", "person_id", "round_id", "at"],
            vote.blind_label.label("label"),
            case(_NUMBERS, value=vote.blind_relation).label("relation"),
            func.coalesce(vote.guideline_id, 0).label("guideline"),
            overlap_band().label("band"),
            selection.label("selection"),
            seconds.scalar_subquery().label("seconds"),
            case((corpus_of_pair() == NEW, 1), else_=0).label("is_new"),
        )
        .join_from(votes, pairs)
        .outerjoin(round_items, and_(item.round_id == vote.round_id, item.pair_id == vote.pair_id))
        .where(visible(votes))
    )
    return query if pair_ids is None else query.where(vote.pair_id.in_(pair_ids))


_VOTES = IncrementalQuery(_votes)


def blind_votes(workspace: Workspace, round_id: int | None = None) -> Rows:
    """Return each person's last label on each pair before any feedback.

    Labels on a base corpus's pairs count only in the figures of their own round. A round also has
    the labels that earlier rounds gave to the pairs which it went on with.
    """
    rows = _VOTES.rows(workspace)
    if round_id is None:
        return rows[np.flatnonzero(rows["is_new"])]
    so_far = rows[rows["round_id"] <= round_id]
    own = so_far["pair_id"][so_far["round_id"] == round_id]
    return np.compress(np.isin(so_far["pair_id"], own), so_far)


@dataclass(frozen=True)
class VotePairs:
    """Each two votes on one pair, as positions in `votes`. The lower person id comes first."""

    votes: Rows
    first: NDArray[np.intp]
    second: NDArray[np.intp]

    def both(self, field: str) -> NDArray[np.int64]:
        """Return two rows: this field of each first vote, and of each second."""
        column = self.votes[field].astype(np.int64)
        return np.stack([column[self.first], column[self.second]])

    def tables(self, keys: NDArray[np.int64]) -> Iterator[tuple[int, NDArray[np.int64], int]]:
        """Yield each distinct key, the 2x2 table of its votes, and how many pairs they are on."""
        distinct, which = np.unique(keys, return_inverse=True)
        first, second = self.both("label")
        cells = np.bincount(4 * which + 2 * first + second, minlength=4 * len(distinct))
        keyed_pairs = np.sort(which << 32 | self.both("pair_id")[0], kind="stable")
        is_new = np.diff(keyed_pairs, prepend=-1) != 0
        items = np.bincount(keyed_pairs[is_new] >> 32, minlength=len(distinct))
        yield from zip(distinct.tolist(), cells.reshape(-1, 2, 2), items.tolist(), strict=True)


def pair_votes(rows: Rows) -> VotePairs:
    pair = rows["pair_id"].astype(np.int64)
    order = np.argsort(pair << 32 | rows["person_id"].astype(np.int64), kind="stable")
    pair = pair[order]
    firsts, seconds = [order[:0]], [order[:0]]
    for gap in range(1, len(order)):
        same = np.flatnonzero(pair[gap:] == pair[:-gap])
        if not len(same):
            break
        firsts.append(order[same])
        seconds.append(order[same + gap])
    return VotePairs(rows, np.concatenate(firsts), np.concatenate(seconds))
