"""Whether a model is good enough to choose pairs with."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from corpus.language import N_, _
from corpus.records import Pair
from corpus.workspace import Workspace
from model.base import Scores, labels_of
from model.evaluation.metrics import measure
from model.features.evidence import untrained_estimate
from model.training.context import stored_evidence

# With a lower F1, a model is wrong about paraphrases more often than it is right.
LOWEST_F1 = 0.5
MEASURED_ON = {
    "workspace": N_("this workspace's labels"),
    "cross_validation": N_("cross-validation"),
    "test": N_("reserved test pairs"),
    "dev": N_("dev pairs"),
}
# Test pairs choose no model, so they are not among these. The most telling comes first.
_WAYS_TO_JUDGE = ("workspace", "cross_validation", "dev")


def figures(workspace: Workspace, pairs: Sequence[Pair], scores: Scores) -> dict[str, Any]:
    """Measure a model's scores, and the untrained estimate on the same pairs."""
    labels = labels_of(pairs)
    untrained = measure(labels, untrained_estimate(pairs, stored_evidence(workspace, pairs)))
    beside = {"paraphrases": int(labels.sum()), "untrained_macro_f1": untrained.macro_f1}
    return {"n": len(pairs)} | asdict(measure(labels, scores)) | beside


def describe_figures(metrics: Mapping[str, Any]) -> list[str]:
    """Return a line for each way in which a stored model was measured."""
    return [
        _(
            "Accuracy {accuracy:.1%} and F1 {f1:.1%} on {n:,} pairs ({way}).",
            way=_(way),
            **metrics[key],
        )
        for key, way in MEASURED_ON.items()
        if key in metrics
    ]


def objection(metrics: Mapping[str, Any]) -> str | None:
    """Say why a model with these metrics should not pre-score, if they show a reason."""
    for found in (metrics[way] for way in _WAYS_TO_JUDGE if way in metrics):
        if found.get("paraphrases") in (0, found["n"]):
            continue  # One class alone shows nothing.
        if found["f1"] < LOWEST_F1:
            return _("It should not pre-score: its F1 on paraphrases is only {f1:.0%}.", **found)
        if found["macro_f1"] < found.get("untrained_macro_f1", 0):
            return _(
                "It should not pre-score: its macro-F1 is {macro_f1:.1%}, and the estimate that "
                "needs no training reaches {untrained_macro_f1:.1%} on the same pairs.",
                **found,
            )
        break
    return None
