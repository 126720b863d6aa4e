"""The figures that a release states about its pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from corpus.agreement.recheck import rechecks
from corpus.exports.selection import Selection
from corpus.exports.spool import Spool
from corpus.exports.warnings import SPLITS, can_be_scored, class_sizes, split_warnings
from corpus.pairs.squares import whole_squares
from corpus.records import Pair
from corpus.relations import RELATIONS
from corpus.releases.matching import matched_by_overlap
from corpus.releases.omissions import filters_in_words, left_out
from corpus.releases.provenance import models_used, public_name
from corpus.reports.audit import audit_pairs
from corpus.reports.separation import auc
from corpus.reports.shortcuts import Cosines, no_cosines
from corpus.reports.tally import tally
from corpus.workspace import Workspace
from corpus.workspace.drops import drop_totals
from vietnamese.spelling import syllables

MATCHED, SQUARES = "test_matched", "test_squares"


@dataclass(frozen=True)
class Models:
    """What a release needs from the package `model`, which this one may not import."""

    # Given the training pairs and the test sets, it returns the figures by test set and baseline.
    score_baselines: Callable[[Sequence[Pair], Mapping[str, Sequence[Pair]]], Mapping[str, Any]]
    # Given the pairs, it returns what `sanh compare` does, or None if they are too few.
    compare: Callable[[Spool], Mapping[str, Any] | None]
    # The pretrained models of the search, and the full names of the encoders that have a short one.
    encoder: str
    entailment_model: str
    full_names: Mapping[str, str]
    cosines: Cosines = no_cosines


def corpus_facts(
    workspace: Workspace, spool: Spool, selection: Selection, models: Models
) -> dict[str, Any]:
    pairs = spool.pairs()
    sizes, audit = class_sizes(pairs), audit_pairs(pairs, cosines=models.cosines)
    subsets = subsets_of_test(spool)
    matched = [row for row in spool if row.id in subsets[MATCHED]]
    baselines = _baselines(pairs, subsets, models)
    corpora = _counted(spool, "corpus")
    relations = Counter(row.relation for row in spool)
    return {
        "sanh": version("sanh"),
        "splits": {
            split: {"pairs": sizes[split, 0] + sizes[split, 1], "paraphrases": sizes[split, 1]}
            for split in SPLITS
            if sizes[split, 0] + sizes[split, 1]
        },
        "origins": _counted(spool, "origin"),
        "label_sources": _counted(spool, "label_source"),
        "guidelines": sorted({row.guideline for row in spool if row.guideline}),
        "hard_paraphrases": audit.hard_paraphrases,
        "hard_negatives": audit.hard_negatives,
        "histogram": {key: audit.histogram[key] for key in ("paraphrases", "others")},
        "baselines": baselines.get("test", {}),
        "split_warnings": split_warnings(workspace, selection, sizes),
        "matched_test": {
            "pairs": len(matched),
            "overlap_auc": auc(
                [r.wor for r in matched], np.array([r.label == 1 for r in matched], bool)
            ),
            "baselines": baselines.get(MATCHED, {}),
        },
        "relations": {name: relations[name] for name in RELATIONS if relations[name]},
        "kinds": _crosstab(spool, "origin", "kind"),
        "paraphrases_by_kind": _crosstab((row for row in spool if row.label), "origin", "kind"),
        "chosen_by": _crosstab(spool, "chosen_by", "split"),
        "writers": len(_counted(spool, "author")),
        "lengths": _lengths(pairs),
        "audit": asdict(audit),
        "left_out": left_out(workspace, selection, len(pairs)),
        "final_labels": tally(workspace).with_base,
        "dropped": drop_totals(workspace),
        "models": _with_model_names(models_used(workspace, {row.id for row in spool}), models),
        "filters": filters_in_words(selection),
        "corpora": corpora,
        "square_test": {"pairs": len(subsets[SQUARES]), "baselines": baselines.get(SQUARES, {})},
        "comparison": models.compare(spool),
        "rechecks": [asdict(one) for one in rechecks(workspace) if one.corpus in corpora],
    }


def _counted(spool: Spool, column: str) -> dict[str, int]:
    return dict(Counter(filter(None, (getattr(row, column) for row in spool))).most_common())


def _crosstab(rows: Iterable[Any], outer: str, inner: str) -> dict[str, dict[str, int]]:
    """Count the rows by two columns, without those that lack either."""
    table: dict[str, dict[str, int]] = {}
    cells = Counter((getattr(row, outer), getattr(row, inner)) for row in rows)
    for (first, second), count in cells.most_common():
        if first and second:
            table.setdefault(first, {})[second] = count
    return table


def _lengths(pairs: Sequence[Pair]) -> dict[str, int]:
    texts = {text for pair in pairs for text in (pair.sentence1, pair.sentence2)}
    lengths = [len(syllables(text)) for text in texts]
    low, median, high = np.quantile(lengths, [0.05, 0.5, 0.95], method="nearest").tolist()
    return {"sentences": len(texts), "median": median, "low": low, "high": high}


def subsets_of_test(spool: Spool) -> dict[str, set[int]]:
    """Return the ids of the pairs in each subset of the test split."""
    squared = [row for row in spool if row.split == "test" and row.square]
    whole = whole_squares([Pair(row.sentence1, row.sentence2, row.label) for row in squared])
    return {
        MATCHED: matched_by_overlap(spool.table("test").rows),
        SQUARES: {squared[place].id for square in whole for place in square},
    }


def _baselines(
    pairs: Sequence[Pair], subsets: dict[str, set[int]], models: Models
) -> Mapping[str, Any]:
    """Score only the test sets that are large enough, and only if the training split is."""
    train, test = ([pair for pair in pairs if pair.split == one] for one in ("train", "test"))
    tests = {"test": test} | {
        name: [p for p in test if p.id in ids] for name, ids in subsets.items()
    }
    tests = {name: some for name, some in tests.items() if can_be_scored(class_sizes(some), "test")}
    fit = tests and can_be_scored(class_sizes(train), "train")
    return models.score_baselines(train, tests) if fit else {}


def _with_model_names(used: dict[str, Any], models: Models) -> dict[str, Any]:
    """Add the search's own models where it read any of the pairs, and give all their hub names."""

    def full(name: str) -> str:
        return public_name(models.full_names.get(name.lower(), name))

    readers: Counter[str] = Counter()
    for reader, count in used["readers"].items():
        readers[full(reader or models.entailment_model)] += count
    names = [*used["pretrained"], *([models.encoder] if used["encoded"] else [])]
    pretrained = sorted({*map(full, names), *readers})
    return used | {"readers": dict(readers.most_common()), "pretrained": pretrained}
