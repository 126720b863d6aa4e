"""Retraining as labels arrive. The dev groups decide whether the new model takes over."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import func, select

from corpus.adjudication.second_look import record_doubts
from corpus.errors import UserError
from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from db.tables.labelling import label_events
from model.active_settings import ActiveSettings
from model.base import Context, Scorer, labels_of
from model.datasets import Dataset, data_hash, workspace_dataset
from model.evaluation.cross_validation import cross_validate, plan_folds
from model.evaluation.metrics import measure
from model.scorers import EVIDENCE, entry_of
from model.training.context import workspace_context
from model.training.merit import LOWEST_F1, figures
from model.training.run import Trained, fit_scorer
from model.training.store import StoredModel, active_model, load_scorer

FEWEST_DEV_PAIRS_OF_A_CLASS = 10


@dataclass(frozen=True)
class Retrained:
    """The three macro-F1 are on the same `dev_pairs`, and None where a class has too few."""

    model: str
    version: int
    took_over: bool
    dev_pairs: int
    macro_f1: float | None = None
    previous_macro_f1: float | None = None
    untrained_macro_f1: float | None = None
    dev_paraphrases: int = 0


def retrain(workspace: Workspace, *, progress: Progress = no_progress) -> Retrained:
    """Train on the train groups, and store the model. It pre-scores only if it wins on dev."""
    name = ActiveSettings.load(workspace).retrain_model
    context, data = workspace_context(workspace, 0, progress), workspace_dataset(workspace)
    train = [pair for pair in data.pairs if pair.split == "train"]
    dev = [pair for pair in data.pairs if pair.split == "dev" and pair.may_be_tested]
    scorer = fit_scorer(name, train, context=context)
    metrics = {"pairs": len(train), "warnings": scorer.notes, "retrained": True}
    if dev:
        metrics["dev"] = figures(workspace, dev, scorer.score(dev))
    contest = _contest(workspace, name, scorer, dev)
    _find_doubts(workspace, name if entry_of(name).quick else EVIDENCE, data, context)
    trained = Trained(name, scorer, data_hash(train), metrics)
    stored, _scored = trained.store(workspace, prescore=contest.took_over)
    return replace(contest, version=stored.version)


def _contest(workspace: Workspace, name: str, scorer: Scorer[Any], dev: list[Pair]) -> Retrained:
    """Set the new model against the one in use and the untrained estimate. It must beat both."""
    current = active_model(workspace)
    fair = _unseen_by(workspace, current, dev)
    labels = labels_of(fair)
    yes = int(labels.sum())
    if min(yes, len(fair) - yes) < FEWEST_DEV_PAIRS_OF_A_CLASS:
        return Retrained(name, 0, False, len(fair), dev_paraphrases=yes)
    new = figures(workspace, fair, scorer.score(fair))
    old = untrained = new["untrained_macro_f1"]
    if current:
        rival = load_scorer(workspace, current, progress=scorer.context.progress)
        given = rival.score(fair)
        old = measure(labels[~np.isnan(given)], given[~np.isnan(given)]).macro_f1
    wins = new["macro_f1"] > max(old, untrained) and new["f1"] >= LOWEST_F1
    return Retrained(name, 0, wins, len(fair), new["macro_f1"], old, untrained, yes)


def describe_retraining(result: Mapping[str, Any]) -> str:
    """Put into words a `Retrained` as a job stores it, or the reason why it was `skipped`."""
    if "skipped" in result:
        return str(result["skipped"])
    lines = [_("Trained {model} version {version}.", **result)]
    if result["macro_f1"] is None:
        too_few = _(
            "It did not take over: comparing needs {count} new dev labels of each class.",
            count=FEWEST_DEV_PAIRS_OF_A_CLASS,
        )
        return " ".join([*lines, too_few])
    lines.append(
        _(
            "On {dev_pairs:,} dev pairs its macro-F1 is {macro_f1:.1%}, against "
            "{previous_macro_f1:.1%} before.",
            **result,
        )
    )
    if result.get("untrained_macro_f1") not in (None, result["previous_macro_f1"]):
        lines.append(_("The untrained estimate reaches {untrained_macro_f1:.1%}.", **result))
    outcome = _("It took over.") if result["took_over"] else _("It did not take over.")
    return " ".join([*lines, outcome])


def _unseen_by(workspace: Workspace, model: StoredModel | None, dev: Sequence[Pair]) -> list[Pair]:
    """Leave out the dev labels that a model trained by the lead may have learnt."""
    if model is None or not model.data_hash or model.metrics.get("retrained"):
        return list(dev)
    event = label_events.c
    since = select(event.pair_id).group_by(event.pair_id)
    with workspace.read() as connection:
        newer = set(connection.scalars(since.having(func.min(event.at) > model.created_at)))
    return [pair for pair in dev if pair.id in newer]


def _find_doubts(workspace: Workspace, name: str, data: Dataset, context: Context) -> None:
    with suppress(UserError):  # too few topics for folds, so far
        plan = plan_folds(data)
        scores = cross_validate(name, plan, context=context).scores
        record_doubts(workspace, plan.tested, scores.tolist())
