"""Training a scorer, measuring it, and storing it as a new version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlalchemy import select

from corpus.errors import UserError
from corpus.language import _
from corpus.pairs.corpora import base_sizes
from corpus.records import NEW, Pair
from corpus.workspace import Workspace
from db.tables.pairs import groups, sentences
from db.tables.pairs import pairs as pairs_table
from model.base import Context, Scorer
from model.datasets import (
    Dataset,
    check_trainable,
    corpus_sizes,
    data_hash,
    sentence_keys,
    workspace_dataset,
)
from model.evaluation.cross_validation import (
    cross_validate,
    leak_warnings,
    plan_folds,
    without_unscored,
)
from model.scorers import entry_of, make_scorer
from model.training.context import shared_options
from model.training.merit import deciding_figures, figures, figures_by_corpus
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
    """Make a scorer and fit it on the pairs, without any that it fails on."""
    scorer = make_scorer(name, options, context)
    check_trainable(pairs)
    scorer.context.progress(_("Training {model}", model=name), 0, 0)
    scorer.fit(scorer.prepare_usable(pairs))
    return scorer


@dataclass(frozen=True)
class Trained:
    """A model that has been fitted and measured, and is not stored yet."""

    name: str
    scorer: Scorer[Any]
    data: Dataset
    # As they were asked for. The scorer may have settled for others, such as no lexicon.
    options: Mapping[str, object]
    metrics: dict[str, Any]

    @classmethod
    def on(cls, name: str, data: Dataset, options: Mapping[str, object], context: Context) -> Self:
        scorer = fit_scorer(name, data.pairs, options=options, context=context)
        metrics: dict[str, Any] = {"pairs": len(data.pairs), "warnings": scorer.warnings()}
        return cls(name, scorer, data, options, metrics | {"trained_on": corpus_sizes(data.pairs)})

    def cross_validate(self, workspace: Workspace) -> dict[Pair, float]:
        """Add the figures of a cross-validation, and return each pair's out-of-fold score."""
        context = self.scorer.context
        plan = plan_folds(self.data, seed=context.seed)
        found = cross_validate(self.name, plan, options=self.options, context=context)
        plan, [found] = without_unscored(plan, [found])
        self.metrics.update(
            figures_by_corpus(workspace, "cross_validation", plan.tested, found.scores)
        )
        return dict(zip(plan.tested, found.scores.tolist(), strict=True))

    def note_if_unproven(self, workspace: Workspace) -> None:
        """Mark it `unproven` if it was measured on other pairs than those it would pre-score."""
        found = deciding_figures(self.metrics)
        if found and found["tested_on"].keys() == {NEW}:
            return
        with workspace.read() as connection:
            mined = connection.scalar(select(pairs_table.c.id).filter_by(origin="mined").limit(1))
        if self.metrics["trained_on"].keys() != {NEW} and (mined or base_sizes(workspace)):
            self.metrics["unproven"] = True

    def store(self, workspace: Workspace, *, prescore: bool) -> StoredModel:
        store = store_as_pre_scorer if prescore else store_model
        digest = data_hash(self.data.pairs)
        return store(workspace, self.name, self.scorer, data_hash=digest, metrics=self.metrics)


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
    model that trains quickly. After a file they also hold `workspace`, on its new pairs.
    """
    own = workspace_dataset(workspace)
    data = own if data is None else _without_test_groups(workspace, _with_own_corpora(data, own))
    options = shared_options(name, workspace) | dict(options or {})
    trained = Trained.on(name, data, options, context)
    scorer, metrics = trained.scorer, trained.metrics
    metrics["warnings"] += [*data.warnings, *leak_warnings(data.folds)]
    if reserved := scorer.prepare_usable([pair for pair in data.reserved if pair.may_be_tested]):
        metrics |= figures_by_corpus(workspace, "test", reserved, scorer.score(reserved))
    learnt = {key for pair in data.pairs for key in sentence_keys(pair)}
    new = (pair for pair in own.pairs if pair.may_be_tested and pair.corpus == NEW)
    unseen = [pair for pair in new if learnt.isdisjoint(sentence_keys(pair))]
    if some := scorer.prepare_usable(unseen[:: len(unseen) // _MOST_OWN_PAIRS + 1]):
        metrics["workspace"] = figures(workspace, some, scorer.score(some))
    if entry_of(name).quick:
        try:
            trained.cross_validate(workspace)
        except UserError:
            metrics["warnings"].append(
                _("The labels are too few, or on too few topics, to cross-validate this model.")
            )
    trained.note_if_unproven(workspace)
    return trained


def _with_own_corpora(data: Dataset, own: Dataset) -> Dataset:
    """Give a file's pairs their corpus where the workspace has them, as with exported folds."""
    corpus_of = {frozenset(sentence_keys(p)): p.corpus for p in (*own.pairs, *own.reserved)}

    def named(pairs: list[Pair]) -> list[Pair]:
        return [
            replace(p, corpus=corpus_of.get(frozenset(sentence_keys(p)), p.corpus)) for p in pairs
        ]

    return data.map(named)


def _without_test_groups(workspace: Workspace, data: Dataset) -> Dataset:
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
    moved = [pair for pair in data.pairs if not keys.isdisjoint(sentence_keys(pair))]
    if not moved:
        return data
    warning = _(
        "Pairs not trained on, because they share a sentence with the workspace's reserved test "
        "pairs: {count:,}.",
        count=len(moved),
    )
    kept = data.only(lambda pair: keys.isdisjoint(sentence_keys(pair)))
    return replace(kept, reserved=[*data.reserved, *moved], warnings=[*data.warnings, warning])
