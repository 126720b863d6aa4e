"""An evaluation as the terminal shows it."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotator.cli.console import table

_METRICS = {
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "macro_f1": "macro-F1",
}
_FOLDS = {
    "topic": "folds that share no sentence or topic",
    "sentence": "folds that share no sentence",
    "random": "random folds",
    "given": "given folds",
}


def evaluation_text(report: Mapping[str, Any]) -> str:
    name, calibration = report["model"], report["calibration"]
    others = {n: f for n, f in (report["compared"] | report["baselines"]).items() if n != name}
    figures = [[name, *_cells(report)], *([n, *_cells(f)] for n, f in others.items())]
    bands = [
        (
            f"{band['low']:.1f}-{band['high']:.1f}",
            band["paraphrases"],
            _percent(band["paraphrase_f1"]),
            band["others"],
            _percent(band["other_f1"]),
        )
        for band in report["bands"]
        if band["paraphrases"] + band["others"]
    ]
    relations = [
        (relation, one["n"], _with_interval(one["accuracy"], one["interval"]))
        for relation, one in report["relations"].items()
    ]
    parts = [
        f"{name} on {report['n']:,} pairs in {report['folds']} {_FOLDS[report['grouping']]}, "
        f"from {', '.join(report['tested_on'])}. "
        f"Each fold trains on about {report['training_pairs']:,}. "
        "Per cent, with 95% intervals:",
        table(["model", *_METRICS.values()], figures),
        "\n".join(_mcnemar(name, other, each["mcnemar"]) for other, each in others.items()),
        table(("word overlap", "paraphrases", "F1", "others", "F1"), bands),
        *([table(("relation", "pairs", "accuracy"), relations)] if relations else []),
        *([_squares(report["squares"])] if report["squares"] else []),
        f"Calibration: Brier score {calibration['brier']:.3f}; probabilities are off by "
        f"{calibration['error']:.3f} on average.",
        *(
            f"Label {error['label']}, score {error['score']:.2f}, overlap {error['wor']:.2f}\n"
            f"  {error['sentence1']}\n  {error['sentence2']}"
            for error in report["errors"]
        ),
    ]
    return "\n\n".join(parts)


def _squares(found: Mapping[str, Any]) -> str:
    return (
        f"Whole squares: {found['n']:,}. Per cent with all four pairs right: "
        f"{_with_interval(found['all_four'], found['interval'])}. A blind guess gets 6.3."
    )


def _cells(figures: Mapping[str, Any]) -> list[str]:
    return [_with_interval(figures[metric], figures["intervals"][metric]) for metric in _METRICS]


def _with_interval(rate: float, interval: Sequence[float]) -> str:
    return "{} ({}-{})".format(*map(_percent, (rate, *interval)))


def _mcnemar(name: str, other: str, test: Mapping[str, Any]) -> str:
    p = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
    return (
        f"Only {name} is right on {test['only_model']:,} pairs, only {other} on "
        f"{test['only_other']:,} (McNemar's {p})."
    )


def _percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.1f}"
