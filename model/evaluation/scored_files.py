"""A file that a model has scored: its rows with the scores, and the accuracy on its labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from corpus.errors import UserError
from corpus.formats.grid import Table
from corpus.formats.reading import FileRow, read_pairs
from corpus.language import _
from corpus.pairs.folds import group_pairs
from corpus.records import Pair
from model.base import Scores, labels_of
from model.evaluation.metrics import THRESHOLD, intervals, measure

_ADDED = {"score": float, "prediction": int}


def with_scores(rows: Sequence[FileRow], scores: Sequence[float | None]) -> Table:
    """Add `score` and `prediction`. The file's own columns of these names get `old_` in front."""
    own = list(dict.fromkeys(name for row in rows for name in row.cells))
    columns: dict[str, type] = {}
    for name in own:
        shown = name
        while shown.lower() in _ADDED or shown in columns or (shown != name and shown in own):
            shown = f"old_{shown}"
        columns[shown] = str
    lines = (
        (
            *(row.cells.get(name, "") for name in own),
            score,
            None if score is None else int(score >= THRESHOLD),
        )
        for row, score in zip(rows, scores, strict=True)
    )
    return Table(columns | _ADDED, lines)


def file_figures(
    path: Path, pairs: Sequence[Pair], scores: Scores, warnings: list[str]
) -> dict[str, Any]:
    """Measure the scores against the file's labels, if it has any that can be read."""
    try:
        read = read_pairs(path).pairs
    except UserError as error:
        warnings.append(
            _("No accuracy is given, as the labels were not read. {cause}", cause=error)
        )
        return {}
    both = zip(pairs, scores.tolist(), strict=True)
    score_of = {(pair.sentence1, pair.sentence2): one for pair, one in both if not np.isnan(one)}
    known = [p for p in read if p.label is not None and (p.sentence1, p.sentence2) in score_of]
    if not known:
        return {}
    labels, given = labels_of(known), [score_of[p.sentence1, p.sentence2] for p in known]
    found = measure(labels, given)
    low, high = intervals(labels, given, group_pairs(known))["accuracy"]
    return {"n": len(known), "accuracy": found.accuracy, "f1": found.f1, "low": low, "high": high}
