"""The figures that a release states about itself."""

from collections import Counter, defaultdict
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from corpus.accounts.people import list_people
from corpus.agreement.report import AgreementReport
from corpus.exports.spool import Spool
from corpus.exports.tables import pseudonym
from corpus.exports.writing import SPLITS
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.releases.provenance import imported_corpora, source_table
from corpus.reports.audit import histogram
from corpus.reports.shortcuts import best_threshold
from corpus.workspace import Workspace


def release_facts(workspace: Workspace, spool: Spool) -> dict[str, Any]:
    ids = {row.id for row in spool}
    wor = np.array([row.wor for row in spool])
    yes = np.array([row.label == 1 for row in spool])
    split = np.array([SPLITS.index(row.split) for row in spool])
    outlets = defaultdict(set)
    for pair_id, _side, outlet, *_place in source_table(workspace, ids).rows:
        outlets[str(outlet)].add(pair_id)
    return {
        "sanh": version("sanh"),
        "splits": {
            name: {"pairs": int(inside.sum()), "paraphrases": int(yes[inside].sum())}
            for number, name in enumerate(SPLITS)
            if (inside := split == number).any()
        },
        "origins": dict(Counter(row.origin for row in spool)),
        "label_sources": dict(Counter(row.label_source for row in spool)),
        "guidelines": sorted({row.guideline for row in spool if row.guideline}),
        "outlets": {outlet: len(outlets[outlet]) for outlet in sorted(outlets)},
        "imports": imported_corpora(workspace, ids),
        "agreement": _agreement(workspace),
        "hard_paraphrases": int((wor[yes] < LOW_OVERLAP).sum()),
        "hard_negatives": int((wor[~yes] > HIGH_OVERLAP).sum()),
        "histogram": {"paraphrases": histogram(wor[yes]), "others": histogram(wor[~yes])},
        "baselines": _baselines(wor, yes, split == 0, split == 2),
    }


def _agreement(workspace: Workspace) -> dict[str, Any]:
    """Of all the workspace's labels: without the pairs still in dispute it would be too high."""
    report = AgreementReport(workspace)
    alias = {person.name: pseudonym(person.id) for person in list_people(workspace)}
    return {
        "alpha": report.alpha(),
        "overall": asdict(report.overall()),
        "pairs": [
            {"annotators": [alias[name] for name in two.annotators], **asdict(two.agreement)}
            for two in report.between()
        ],
        "by_selection": {name: asdict(found) for name, found in report.by_selection().items()},
    }


def _baselines(wor: Any, yes: Any, train: Any, test: Any) -> dict[str, dict[str, float]]:
    if not (train.any() and test.any()):
        return {}
    guesses = {
        "majority": np.full(test.sum(), yes[train].mean() >= 0.5),
        "overlap": wor[test] >= best_threshold(wor[train], yes[train]),
    }
    return {
        name: {
            "accuracy": float((guess == yes[test]).mean()),
            "f1": float(2 * (guess & yes[test]).sum() / max(1, guess.sum() + yes[test].sum())),
        }
        for name, guess in guesses.items()
    }
