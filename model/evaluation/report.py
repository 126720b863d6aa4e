"""One model's evaluation, beside the baselines on the same folds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from corpus.pairs.folds import group_pairs
from model.base import Context, Scores, labels_of, overlaps_of
from model.datasets import corpus_sizes
from model.evaluation.breakdown import by_overlap, by_relation, by_square, calibration
from model.evaluation.cross_validation import (
    Plan,
    cross_validate,
    majority_scores,
    without_unscored,
)
from model.evaluation.metrics import confusion, intervals, is_right, mcnemar, measure
from model.scorers import make_scorer


def evaluate(
    name: str,
    plan: Plan,
    *,
    options: Mapping[str, object] | None = None,
    compare: Sequence[str] = (),
    context: Context,
) -> dict[str, Any]:
    """Return the report as JSON. Figures pool all the folds, and the worst error comes first."""
    for other in compare:
        make_scorer(other, None, context)  # A wrong name should not wait for the first model.
    predictions = cross_validate(name, plan, options=options, context=context)
    others = {n: cross_validate(n, plan, context=context) for n in ["overlap", *compare]}
    plan, (predictions, *rest) = without_unscored(plan, [predictions, *others.values()])
    others = dict(zip(others, rest, strict=True))
    pairs, scores = plan.tested, predictions.scores
    labels, groups = labels_of(pairs), group_pairs(pairs)
    overlaps = overlaps_of(pairs).tolist()
    right = is_right(labels, scores)

    def figures(of: Scores) -> dict[str, Any]:
        bounds = intervals(labels, of, groups, seed=context.seed)
        return asdict(measure(labels, of)) | {"intervals": bounds}

    def beside(other: Scores) -> dict[str, Any]:
        return figures(other) | {"mcnemar": mcnemar(labels, scores, other)}

    fold_ends = np.cumsum([len(test) for _train, test in plan.folds])
    notes = [note for each in (predictions, *others.values()) for note in each.notes]
    counts = confusion(labels, scores).tolist()
    return {
        "model": name,
        "n": len(pairs),
        **figures(scores),
        "settings": predictions.settings,
        "folds": len(plan.folds),
        "grouping": plan.grouping,
        "seed": context.seed,
        "fold_accuracy": [float(fold.mean()) for fold in np.split(right, fold_ends) if len(fold)],
        "confusion": dict(zip(("tn", "fp", "fn", "tp"), counts, strict=True)),
        "baselines": {
            "majority": beside(majority_scores(plan)),
            "overlap": beside(others["overlap"].scores),
        },
        "compared": {other: beside(others[other].scores) for other in compare},
        "bands": [asdict(band) for band in by_overlap(labels, scores, overlaps)],
        "relations": by_relation(pairs, scores),
        "calibration": calibration(labels, scores),
        "errors": [
            {
                "id": pairs[index].id,
                "sentence1": pairs[index].sentence1,
                "sentence2": pairs[index].sentence2,
                "label": pairs[index].label,
                "score": float(scores[index]),
                "wor": overlaps[index],
                "relation": pairs[index].relation,
            }
            for index in np.argsort(-abs(scores - labels), kind="stable")
            if not right[index]
        ],
        "warnings": list(dict.fromkeys([*plan.warnings, *notes])),
        "tested_on": corpus_sizes(pairs),
        "training_pairs": round(np.mean([len(train) for train, _test in plan.folds])),
        "squares": by_square(pairs, scores),
    }
