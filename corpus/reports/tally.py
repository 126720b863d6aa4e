"""How many pairs have a final label. Quick enough to ask every second."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Select, case, select

from corpus.pairs.corpora import corpus_of_pair
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import NEW
from corpus.workspace import Workspace
from corpus.workspace.incremental import IncrementalQuery
from db.tables.pairs import pairs


@dataclass(frozen=True)
class Tally:
    """Counts of the new pairs by their final label, and in `base` those of base corpora."""

    paraphrases: int
    others: int
    disputed: int
    base: int = 0

    @property
    def labelled(self) -> int:
        return self.paraphrases + self.others

    @property
    def with_base(self) -> int:
        return self.labelled + self.base


def _verdicts(pair_ids: list[int] | None) -> Select[*tuple[Any, ...]]:
    verdict = verdicts(pair_ids).c
    disputed = case((verdict.state == "disputed", 1), else_=0).label("disputed")
    is_new = case((corpus_of_pair() == NEW, 1), else_=0).label("is_new")
    query = select(verdict.pair_id, verdict.label, disputed, is_new)
    return query.where(pairs.c.id == verdict.pair_id, usable())


_VERDICTS = IncrementalQuery(_verdicts)


def tally(workspace: Workspace) -> Tally:
    rows = _VERDICTS.rows(workspace)
    label, new = rows["label"], rows["is_new"] == 1
    counts = (new & (label == 1), new & (label == 0), rows["disputed"], ~new & (label >= 0))
    return Tally(*(int(flags.sum()) for flags in counts))


def labels_checksum(workspace: Workspace) -> str:
    """Return a value that changes when any final label comes, goes or is turned round."""
    rows = _VERDICTS.rows(workspace)
    rows = rows[~np.isnan(rows["label"])]
    numbers = np.sort(2 * rows["pair_id"] + rows["label"]).astype("<i8")
    return hashlib.sha256(numbers.tobytes()).hexdigest()
