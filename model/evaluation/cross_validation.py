"""Out-of-fold scores. Whatever a scorer fits, it fits on one fold's training pairs alone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from corpus.errors import UserError
from corpus.language import _
from corpus.pairs.folds import Grouping, make_folds
from corpus.records import Pair
from model.base import Context, Scores, labels_of
from model.datasets import Dataset, Fold, check_trainable, sentence_keys, split_by_fold
from model.scorers import entry_of, make_scorer


@dataclass(frozen=True)
class Plan:
    """The folds of an evaluation. `grouping` is "given" where the data brought its own."""

    folds: list[Fold]
    grouping: str
    warnings: list[str]

    @property
    def tested(self) -> list[Pair]:
        return [pair for _train, test in self.folds for pair in test]


@dataclass(frozen=True)
class Predictions:
    """A model's out-of-fold scores, in the order of the plan's `tested`."""

    scores: Scores
    settings: dict[str, object]
    notes: list[str]


def plan_folds(
    data: Dataset, *, folds: int = 5, grouping: Grouping = "topic", seed: int = 0
) -> Plan:
    """Take the data's own folds, or else make some."""
    if data.folds:
        planned, warnings = data.folds, leak_warnings(data.folds)
    else:
        made = make_folds(data.pairs, folds=folds, seed=seed, grouping=grouping)
        placed = list(zip(data.pairs, made.fold_of, strict=True))
        planned, warnings = split_by_fold(placed, folds), made.warnings
    # A pair made by rule may teach a model, but says nothing of how it does on real text.
    planned = [(train, [p for p in test if p.may_be_tested]) for train, test in planned]
    if not any(test for _train, test in planned):
        raise UserError(_("No labelled pair is left to test on. Add pairs from real text."))
    return Plan(planned, "given" if data.folds else grouping, [*data.warnings, *warnings])


def cross_validate(
    name: str, plan: Plan, *, options: Mapping[str, object] | None = None, context: Context
) -> Predictions:
    """Score each fold's test pairs with a model that was fitted on its training pairs."""
    prefix = ""

    def progress(stage: str, done: int, total: int) -> None:
        context.progress(prefix + stage, done, total)

    scorer = make_scorer(name, options, replace(context, progress=progress))
    for train, _test in plan.folds:
        if entry_of(name).needs_training:
            check_trainable(train)
    every = dict.fromkeys(pair for train, test in plan.folds for pair in (*train, *test))
    usable = set(scorer.prepare_usable(list(every)))
    scores = []
    for number, (train, test) in enumerate(plan.folds, 1):
        context.progress(_("Testing {model} on the folds", model=name), number - 1, len(plan.folds))
        prefix = _("Fold {number} of {folds}", number=number, folds=len(plan.folds)) + ": "
        if test:
            scorer.fit([pair for pair in train if pair in usable])
            scores.append(scorer.score_usable(test))
    return Predictions(
        np.concatenate(scores), scorer.options.model_dump(mode="json"), scorer.warnings()
    )


def without_unscored(plan: Plan, models: list[Predictions]) -> tuple[Plan, list[Predictions]]:
    """Leave out the test pairs on which a model failed, since a failure is no prediction."""
    kept = np.asarray(~np.isnan([one.scores for one in models]).any(axis=0))
    if kept.all():
        return plan, models
    is_kept = iter(kept)
    folds = [(train, [pair for pair in test if next(is_kept)]) for train, test in plan.folds]
    warning = _("Pairs left out of every figure for want of a score: {count:,}.", count=sum(~kept))
    return (
        Plan(folds, plan.grouping, [*plan.warnings, warning]),
        [replace(one, scores=one.scores[kept]) for one in models],
    )


def majority_scores(plan: Plan) -> Scores:
    """Predict one class for every pair: the commoner among all the folds' training pairs.

    Chosen fold by fold, in a balanced corpus it would be the class that each test fold lacks.
    """
    labels = labels_of([pair for train, _test in plan.folds for pair in train])
    return np.full(len(plan.tested), labels.sum() / max(len(labels), 1))


def leak_warnings(folds: list[Fold]) -> list[str]:
    """Warn if a fold's test pairs share a sentence with its training pairs."""
    leaking = 0
    for train, test in folds:
        seen = {key for pair in train for key in sentence_keys(pair)}
        leaking += sum(not seen.isdisjoint(sentence_keys(pair)) for pair in test)
    warning = _(
        "These folds leak: {count:,} test {count:pair shares|pairs share} a sentence with the "
        "training pairs, so the figures may be too high.",
        count=leaking,
    )
    return [warning] if leaking else []
