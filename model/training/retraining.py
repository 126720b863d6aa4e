"""Retraining as labels arrive. The dev groups decide whether the new model takes over."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import func, select

from corpus.adjudication.second_look import record_doubts
from corpus.errors import UserError
from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from db.tables.labelling import label_events
from db.tables.models import model_activations
from model.active_settings import ActiveSettings
from model.base import Context, labels_of
from model.datasets import Dataset, data_hash, workspace_dataset
from model.evaluation.cross_validation import cross_validate, plan_folds
from model.evaluation.metrics import measure
from model.resources.folder import resources_folder
from model.scorers import entry_of, make_scorer
from model.training.prescoring import prescore
from model.training.run import fit_scorer
from model.training.store import StoredModel, active_model, list_models, load_scorer, store_model

FEWEST_DEV_PAIRS = 5


@dataclass(frozen=True)
class Retrained:
    """The two macro-F1 are on the same `dev_pairs`, and None where those are too few."""

    model: str
    version: int
    took_over: bool
    dev_pairs: int
    macro_f1: float | None
    previous_macro_f1: float | None


def retrain(workspace: Workspace, *, progress: Progress = no_progress) -> Retrained:
    name = ActiveSettings.load(workspace).retrain_model
    context = Context(0, resources_folder(workspace.home), progress)
    data = workspace_dataset(workspace)
    train = [pair for pair in data.pairs if pair.split == "train"]
    dev = [pair for pair in data.pairs if pair.split == "dev" and pair.may_be_tested]
    scorer = fit_scorer(name, train, context=context)
    metrics = {"pairs": len(train), "warnings": scorer.notes, "retrained": True}
    if dev:
        metrics["dev"] = {"n": len(dev), **asdict(measure(labels_of(dev), scorer.score(dev)))}
    current = active_model(workspace)
    fair = _unseen_by(workspace, current, dev)
    new = old = None
    if len(fair) >= FEWEST_DEV_PAIRS:
        rival = load_scorer(workspace, current) if current else make_scorer("overlap")
        new, old = (measure(labels_of(fair), one.score(fair)).macro_f1 for one in (scorer, rival))
    stored = store_model(workspace, name, scorer, data_hash=data_hash(train), metrics=metrics)
    _find_doubts(workspace, name if entry_of(name).quick else "svm", data, context)
    takes_over = new is not None and old is not None and new >= old
    if takes_over:
        prescore(workspace, stored, progress=progress)
    return Retrained(name, stored.version, takes_over, len(fair), new, old)


def describe_retraining(result: Mapping[str, Any]) -> str:
    """From a `Retrained` as a job stores it, or the reason why it was `skipped`."""
    if "skipped" in result:
        return str(result["skipped"])
    if result["macro_f1"] is None:
        outcome = _("It does not take over: there are too few new dev labels to compare on.")
    else:
        outcome = _(
            "On {dev_pairs} dev pairs its macro-F1 is {macro_f1:.1%}, against "
            "{previous_macro_f1:.1%} before.",
            **result,
        )
        outcome += " " + (_("It takes over.") if result["took_over"] else _("The old one stays."))
    return f"{_('Trained {model} version {version}.', **result)} {outcome}"


def _unseen_by(workspace: Workspace, model: StoredModel | None, dev: Sequence[Pair]) -> list[Pair]:
    """A model that the lead trained may have learnt the dev labels of its time."""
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


def previous_model(workspace: Workspace) -> tuple[str, int | None]:
    """The name and version of what pre-scored before the present model first did."""
    with workspace.read() as connection:
        query = select(model_activations.c.model_id).order_by(model_activations.c.id)
        history = connection.scalars(query).all()
    by_id = {stored.id: stored for stored in list_models(workspace)}
    if not history or by_id[history[-1]].name == "overlap":
        raise UserError(_("Word overlap scores the candidates, so there is nothing to roll back."))
    place = history.index(history[-1])
    before = by_id[history[place - 1]] if place else None
    return (before.name, before.version) if before else ("overlap", None)
