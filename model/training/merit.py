"""A stored model's figures, their wording, and whether they are good enough to pre-score."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from corpus.language import N_, _, number, with_interval
from corpus.pairs.corpora import corpus_title
from corpus.pairs.folds import group_pairs
from corpus.records import NEW, Pair
from corpus.workspace import Workspace
from model.base import Scores, labels_of
from model.datasets import corpus_sizes
from model.evaluation.metrics import intervals, measure
from model.features.evidence import untrained_estimate
from model.training.context import stored_evidence

# With a lower F1, a model is wrong about paraphrases more often than it is right.
LOWEST_F1 = 0.5
# The ways in which a model is measured. It is judged by the first that it has.
MEASURED_ON = {
    "workspace": N_("this workspace's labels"),
    "cross_validation_new": N_("cross-validation"),
    "dev": N_("dev pairs"),
    "test_new": N_("reserved test pairs"),
    "cross_validation": N_("cross-validation"),
    "test": N_("reserved test pairs"),
}


def figures(workspace: Workspace, pairs: Sequence[Pair], scores: Scores) -> dict[str, Any]:
    """Measure a model's scores, and the untrained estimate on the same pairs."""
    labels = labels_of(pairs)
    untrained = measure(labels, untrained_estimate(pairs, stored_evidence(workspace, pairs)))
    low, high = intervals(labels, scores, group_pairs(pairs))["accuracy"]
    return {
        "n": len(pairs),
        **asdict(measure(labels, scores)),
        "paraphrases": int(labels.sum()),
        "untrained_macro_f1": untrained.macro_f1,
        "low": low,
        "high": high,
        "tested_on": corpus_sizes(pairs),
    }


def figures_by_corpus(
    workspace: Workspace, way: str, pairs: Sequence[Pair], scores: Scores
) -> dict[str, dict[str, Any]]:
    """Measure all the pairs, and apart from them the new ones, which a base would outnumber."""
    found = {way: figures(workspace, pairs, scores)}
    new = [at for at, pair in enumerate(pairs) if pair.corpus == NEW]
    if 0 < len(new) < len(pairs):
        found[f"{way}_new"] = figures(workspace, [pairs[at] for at in new], scores[new])
    return found


def describe_pairs(sizes: Mapping[str, int]) -> str:
    """Name some pairs by their corpora, as in "vnPara (2,770) + New pairs (260)"."""
    return " + ".join(f"{corpus_title(name)} ({number(n)})" for name, n in sizes.items())


def training_pairs(metrics: Mapping[str, Any]) -> str:
    if "trained_on" in metrics:
        return describe_pairs(metrics["trained_on"])
    return number(metrics["pairs"]) if "pairs" in metrics else ""


def tested_pairs(metrics: Mapping[str, Any], way: str) -> str:
    found = metrics[way]
    pairs = describe_pairs(found["tested_on"]) if "tested_on" in found else number(found["n"])
    return f"{pairs}, {_(MEASURED_ON[way])}"


def accuracy_of(found: Mapping[str, Any]) -> str:
    if "low" not in found:
        return number(found["accuracy"], ".1%")
    return with_interval(found["accuracy"], found["low"], found["high"])


def describe_figures(metrics: Mapping[str, Any]) -> list[str]:
    """Return a line for each way in which a stored model was measured."""
    return [
        _(
            "Accuracy {accuracy} and F1 {f1:.1%} on: {pairs}.",
            accuracy=accuracy_of(metrics[way]),
            f1=metrics[way]["f1"],
            pairs=tested_pairs(metrics, way),
        )
        for way in MEASURED_ON
        if way in metrics
    ]


def deciding_figures(metrics: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """Return the figures to judge a model by. Those on one class alone show nothing."""
    measured = (metrics[way] for way in MEASURED_ON if way in metrics)
    return next((one for one in measured if one.get("paraphrases") not in (0, one["n"])), None)


def objection(metrics: Mapping[str, Any]) -> str | None:
    """Say why a model with these metrics should not pre-score, if they show a reason."""
    found = deciding_figures(metrics)
    if found and found["f1"] < LOWEST_F1:
        return _("It should not pre-score: its F1 on paraphrases is only {f1:.0%}.", **found)
    if found and found["macro_f1"] < found.get("untrained_macro_f1", 0):
        return _(
            "It should not pre-score: its macro-F1 is {macro_f1:.1%}, and the estimate that "
            "needs no training reaches {untrained_macro_f1:.1%} on the same pairs.",
            **found,
        )
    if metrics.get("unproven"):
        return _(
            "It should not pre-score yet: it was not measured on your new pairs, and a model can "
            "do well on a published corpus and badly on those. Label a round, and train again."
        )
    return None
