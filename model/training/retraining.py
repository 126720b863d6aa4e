"""Retraining as labels arrive. The dev split of the new pairs decides which model pre-scores."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sqlalchemy import func, select

from corpus.adjudication.doubts import record_doubts
from corpus.errors import UserError
from corpus.language import _
from corpus.pairs.scores import PAPERS_MODELS
from corpus.records import NEW, Pair, Progress, no_progress
from corpus.workspace import Workspace
from db.tables.labelling import label_events
from model.active_settings import ActiveSettings
from model.base import Context, labels_of
from model.datasets import Dataset, TooFewLabels, check_trainable, exported_folds
from model.evaluation.metrics import measure
from model.scorers import EVIDENCE
from model.search.readiness import available_cosines
from model.training.context import shared_options, workspace_context
from model.training.merit import LOWEST_F1, figures
from model.training.run import Trained
from model.training.store import StoredModel, active_model, load_scorer

FEWEST_DEV_PAIRS_OF_A_CLASS = 10


@dataclass(frozen=True)
class Retrained:
    """A retraining's best model. Each macro-F1 is on the same `dev_pairs`, or None if too few."""

    model: str
    version: int
    took_over: bool
    dev_pairs: int
    macro_f1: float | None = None
    previous_macro_f1: float | None = None
    untrained_macro_f1: float | None = None
    dev_paraphrases: int = 0
    # Each with its `model`, `version`, training `pairs` and `macro_f1`.
    models: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _CrossValidated:
    trained: Trained
    # The score of each pair by the model of its fold, which has not seen it.
    out_of_fold: dict[Pair, float]


def retrain(workspace: Workspace, *, progress: Progress = no_progress) -> Retrained:
    """Train each model on the exported folds and store it. The best on dev may then pre-score."""
    context, data = workspace_context(workspace, 0, progress), exported_folds(workspace)
    check_trainable(data.pairs)
    models, warnings = [], []
    for name in dict.fromkeys([ActiveSettings.load(workspace).retrain_model, *PAPERS_MODELS]):
        try:
            models.append(_train(workspace, name, _data_for(name, data), context))
        except UserError as error:  # such as an encoder that cannot be downloaded
            warnings.append(_("{model} was not trained. {cause}", model=name, cause=error))
    if not models:
        raise UserError("\n".join(warnings))
    dev = [p for p in data.pairs if _is_new_dev(p) and all(p in e.out_of_fold for e in models)]
    result, macro_f1 = _choose_best(workspace, models, dev, progress)
    listed = []
    for one in models:
        name, metrics = one.trained.name, one.trained.metrics
        if name == result.model:
            record_doubts(workspace, list(one.out_of_fold), list(one.out_of_fold.values()))
        stored = one.trained.store(workspace, prescore=result.took_over and name == result.model)
        facts = {"version": stored.version, "pairs": metrics["pairs"]}
        listed.append({"model": name, **facts, "macro_f1": macro_f1.get(name)})
        warnings += metrics["warnings"]
    # The forecast's measure of shortcuts takes these from the cache, since a page cannot wait.
    available_cosines(workspace, encode=True, progress=progress)(
        [p for p in data.pairs + data.reserved if p.corpus == NEW]
    )
    version = next(one["version"] for one in listed if one["model"] == result.model)
    return replace(result, version=version, models=listed, warnings=list(dict.fromkeys(warnings)))


def _is_new_dev(pair: Pair) -> bool:
    return pair.split == "dev" and pair.corpus == NEW


def _data_for(name: str, data: Dataset) -> Dataset:
    """Leave a base corpus out for `evidence`, which corrects the search: that never reads one."""
    if name == EVIDENCE:
        new = data.only(lambda pair: pair.corpus == NEW)
        with suppress(TooFewLabels):
            for train in (new.pairs, *(train for train, _test in new.folds)):
                check_trainable(train)
            return new
    return data


def _train(workspace: Workspace, name: str, data: Dataset, context: Context) -> _CrossValidated:
    trained, out_of_fold = Trained.on(name, data, shared_options(name, workspace), context), {}
    trained.metrics["retrained"] = True
    # So far there may be too few labels or topics for folds.
    with suppress(TooFewLabels):
        if data.folds:
            out_of_fold = trained.cross_validate(workspace)
    if dev := list(filter(_is_new_dev, out_of_fold)):
        trained.metrics["dev"] = figures(workspace, dev, np.array([out_of_fold[p] for p in dev]))
    trained.note_if_unproven(workspace)
    return _CrossValidated(trained, out_of_fold)


def _choose_best(
    workspace: Workspace, models: list[_CrossValidated], dev: list[Pair], progress: Progress
) -> tuple[Retrained, dict[str, float]]:
    """Find the best model, which takes over if it beats the untrained estimate and the lead's own.

    An earlier retraining's model has learnt from dev, so its own successor stands for it.
    """
    current, names = active_model(workspace), [one.trained.name for one in models]
    has_successor = current and current.metrics.get("retrained") and current.name in names
    rival = None if has_successor else current
    fair = _unseen_by(workspace, rival, dev)
    labels = labels_of(fair)
    yes = int(labels.sum())
    if min(yes, len(fair) - yes) < FEWEST_DEV_PAIRS_OF_A_CLASS:
        return Retrained(names[0], 0, False, len(fair), dev_paraphrases=yes), {}
    found = {
        name: figures(workspace, fair, np.array([one.out_of_fold[pair] for pair in fair]))
        for name, one in zip(names, models, strict=True)
    }
    macro_f1 = {name: one["macro_f1"] for name, one in found.items()}
    best = max(names, key=macro_f1.__getitem__)
    to_beat = previous = untrained = found[best]["untrained_macro_f1"]
    if rival:
        given = load_scorer(workspace, rival, progress=progress).score_usable(fair)
        previous = measure(labels[~np.isnan(given)], given[~np.isnan(given)]).macro_f1
        to_beat = max(previous, untrained)
    elif current:
        previous = macro_f1[current.name]
    wins = macro_f1[best] > to_beat and found[best]["f1"] >= LOWEST_F1
    return Retrained(best, 0, wins, len(fair), macro_f1[best], previous, untrained, yes), macro_f1


def _unseen_by(workspace: Workspace, model: StoredModel | None, dev: Sequence[Pair]) -> list[Pair]:
    """Leave out the dev labels that a model may have learnt."""
    if model is None or not model.data_hash:
        return list(dev)
    event = label_events.c
    since = select(event.pair_id).group_by(event.pair_id)
    with workspace.read() as connection:
        newer = set(connection.scalars(since.having(func.min(event.at) > model.created_at)))
    return [pair for pair in dev if pair.id in newer]


def describe_retraining(result: Mapping[str, Any]) -> str:
    """Describe the stored result of a retraining job, or say why it was `skipped`."""
    if "skipped" in result:
        return str(result["skipped"])
    models = result.get("models") or [result]
    lines = [_("Trained {model} version {version}.", **one) for one in models]
    if result["macro_f1"] is None:
        too_few = _(
            "None took over as pre-scorer: comparing needs {count} new dev labels of each class.",
            count=FEWEST_DEV_PAIRS_OF_A_CLASS,
        )
        return " ".join([*lines, too_few])
    found = {one["model"]: one["macro_f1"] for one in models}
    found[_("without training")] = result.get("untrained_macro_f1")
    if result["previous_macro_f1"] not in found.values():
        found[_("the model in use")] = result["previous_macro_f1"]
    listed = "; ".join(_("{name}: {f1:.1%}", name=n, f1=f1) for n, f1 in found.items() if f1)
    lines.append(_("Macro-F1 on {dev_pairs:,} new dev pairs: {listed}.", listed=listed, **result))
    outcome = (
        _("{model} now pre-scores.", **result) if result["took_over"] else _("None took over.")
    )
    return " ".join([*lines, outcome])
