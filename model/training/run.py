"""Training a scorer, measuring it, and storing it as a new version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import select

from corpus.errors import UserError
from corpus.language import _
from corpus.records import Pair
from corpus.workspace import Workspace
from db.tables.pairs import groups, sentences
from db.tables.pairs import pairs as pairs_table
from model.base import Context, Scorer
from model.datasets import Dataset, check_trainable, data_hash, sentence_keys, workspace_dataset
from model.evaluation.cross_validation import cross_validate, plan_folds
from model.scorers import entry_of, make_scorer
from model.training.merit import figures
from model.training.prescoring import store_as_pre_scorer
from model.training.store import StoredModel, store_model

_MOST_OWN_PAIRS = 500


def fit_scorer(
    name: str,
    pairs: Sequence[Pair],
    *,
    options: Mapping[str, object] | None = None,
    context: Context | None = None,
) -> Scorer[Any]:
    scorer = make_scorer(name, options, context)
    check_trainable(pairs)
    scorer.context.progress(_("Training {model}", model=name), 0, 0)
    scorer.fit(pairs)
    return scorer


@dataclass(frozen=True)
class Trained:
    """A model that has been fitted and measured, and is not stored yet."""

    name: str
    scorer: Scorer[Any]
    data_hash: str
    metrics: dict[str, Any]

    def store(self, workspace: Workspace, *, prescore: bool) -> tuple[StoredModel, int]:
        """Store the model, and return it with the number of candidates that it has scored."""
        facts: dict[str, Any] = {"data_hash": self.data_hash, "metrics": self.metrics}
        if prescore:
            return store_as_pre_scorer(workspace, self.name, self.scorer, **facts)
        return store_model(workspace, self.name, self.scorer, **facts), 0


def train(
    workspace: Workspace,
    name: str,
    *,
    data: Dataset | None = None,
    options: Mapping[str, object] | None = None,
    context: Context,
) -> Trained:
    """Train on `data`, or else on the workspace's final labels, and never on its test groups.

    The metrics hold `test`, on the reserved pairs if there are any, and `cross_validation` for a
    model that trains quickly. After a file they also hold `workspace`, on the workspace's labels.
    """
    own = workspace_dataset(workspace)
    data = own if data is None else _off_test_groups(workspace, data)
    scorer = fit_scorer(name, data.pairs, options=options, context=context)
    warnings = [*data.warnings, *scorer.notes]
    metrics: dict[str, Any] = {"pairs": len(data.pairs), "warnings": warnings}
    if reserved := [pair for pair in data.reserved if pair.may_be_tested]:
        metrics["test"] = figures(workspace, reserved, scorer.score(reserved))
    learnt = {key for pair in data.pairs for key in sentence_keys(pair)}
    if unseen := [p for p in own.pairs if p.may_be_tested and learnt.isdisjoint(sentence_keys(p))]:
        some = unseen[:: len(unseen) // _MOST_OWN_PAIRS + 1]
        metrics["workspace"] = figures(workspace, some, scorer.score(some))
    if entry_of(name).quick:
        try:
            plan = plan_folds(data, seed=context.seed)
            predictions = cross_validate(name, plan, options=options, context=context)
            metrics["cross_validation"] = figures(workspace, plan.tested, predictions.scores)
        except UserError:
            warnings.append(
                _("The labels are too few, or on too few topics, to cross-validate this model.")
            )
    return Trained(name, scorer, data_hash(data.pairs), metrics)


def _off_test_groups(workspace: Workspace, data: Dataset) -> Dataset:
    """Set aside the workspace's test pairs, which a file from `sanh export pairs` holds."""
    in_test = pairs_table.c.group_id.in_(select(groups.c.id).where(groups.c.split == "test"))
    sides = (pairs_table.c.sentence1_id, pairs_table.c.sentence2_id)
    with workspace.read() as connection:
        keys = {
            bytes(key)
            for side in sides
            for key in connection.scalars(
                select(sentences.c.key).where(sentences.c.id.in_(select(side).where(in_test)))
            )
        }
    touching = {pair for pair in data.pairs if keys and not keys.isdisjoint(sentence_keys(pair))}
    if not touching:
        return data
    moved = [pair for pair in data.pairs if pair in touching]
    warning = _(
        "Pairs not trained on, because they share a sentence with the workspace's reserved test "
        "pairs: {count:,}.",
        count=len(moved),
    )
    return replace(
        data,
        pairs=[pair for pair in data.pairs if pair not in touching],
        reserved=[*data.reserved, *moved],
        folds=[],
        warnings=[*data.warnings, warning],
    )
