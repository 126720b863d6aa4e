"""The main table of a paper on an expanded corpus: models trained on each part, tested on each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean, median
from typing import Any

import numpy as np

from corpus.errors import UserError
from corpus.language import _
from corpus.pairs.bands import is_hard_negative, is_hard_paraphrase
from corpus.pairs.folds import group_pairs
from corpus.records import BOTH, NEW, Pair
from corpus.releases.provenance import public_name
from model.base import Context, Scorer, Scores, labels_of, overlaps_of, sentences_of
from model.datasets import Dataset, TooFewLabels, check_trainable, corpus_sizes
from model.evaluation.metrics import accuracy_gain, intervals, mcnemar, measure
from model.scorers import entry_of, make_scorer
from vietnamese.spelling import syllables, wording_key

# An SVM's time grows with the square of this.
MOST_PAIRS_OF_A_CORPUS = 10_000
# The points of the learning curve between none of the new pairs and all of them.
SHARES = (0.25, 0.5)
# What a model learns from: some corpora, and a share of those pairs that are new.
TrainingData = tuple[frozenset[str], float]
# The corpora that each row or column of the table stands for.
Parts = Mapping[str, frozenset[str]]


def compare(
    data: Dataset, models: Mapping[str, Mapping[str, object]], context: Context
) -> dict[str, Any]:
    """Cross-validate each model, given with its settings, on the data's own folds.

    Every row of the table is tested on the same pairs, and the reserved test pairs take no part.
    """
    if not data.folds:
        raise TooFewLabels(" ".join(data.warnings) or _("No pair has a final label yet."))
    corpora = sorted(corpus_sizes(data.pairs), key=lambda name: (name == NEW, name))
    parts = {name: frozenset([name]) for name in corpora}
    parts |= {BOTH: frozenset(corpora)} if corpora[1:] else {}
    every = [*data.pairs, *data.reserved]
    statistics = [
        {"corpus": name, **_statistics([pair for pair in every if pair.corpus in among])}
        for name, among in parts.items()
    ]
    capped, warnings = _capped(data), list(data.warnings)
    comparison = _Comparison(capped, parts, context, warnings)
    if len(capped.pairs) < len(data.pairs):
        cap = MOST_PAIRS_OF_A_CORPUS
        warnings.append(_("The models saw about {count:,} pairs of each corpus.", count=cap))
    result: dict[str, Any] = {"cells": [], "gains": [], "curve": [], "settings": [], "failed": []}
    for name, options in models.items():
        try:
            found = comparison.tables(name, options)
        except UserError as error:  # such as an encoder that cannot be downloaded
            warnings.append(_("{model} was not trained. {cause}", model=name, cause=error))
            result["failed"].append(name)
            continue
        for key, rows in found.items():
            result[key] += [{"model": name, **row} for row in rows]
    if not result["cells"]:
        raise TooFewLabels("\n".join(dict.fromkeys(warnings)))
    facts = {"statistics": statistics, "folds": len(data.folds), "seed": context.seed}
    return result | facts | {"warnings": list(dict.fromkeys(warnings))}


class _Comparison:
    """The folds of a comparison, and the figures of any model on them."""

    def __init__(self, data: Dataset, parts: Parts, context: Context, warnings: list[str]) -> None:
        self._pairs, self._parts, self._context = data.pairs, parts, context
        self._warnings = warnings
        self._folds = [(_apart_from(train, test), test) for train, test in data.folds if test]
        self._new_in_order = [
            _shuffled_by_group([pair for pair in train if pair.corpus == NEW], context.seed)
            for train, _test in self._folds
        ]
        tested = [pair for _train, test in self._folds for pair in test]
        self._labels, self._groups = labels_of(tested), np.array(group_pairs(tested))
        self._corpora = [pair.corpus for pair in tested]

    def tables(self, name: str, options: Mapping[str, object]) -> dict[str, list[dict[str, Any]]]:
        """Return one model's rows of each table."""
        parts, every = self._parts, frozenset().union(*self._parts.values())
        trainings: list[TrainingData] = [(among, 1) for among in parts.values()]
        trainings += [(every, share) for share in SHARES if NEW in parts]
        scores, settings = self._cross_validate(name, options, trainings)
        public = {k: public_name(v) if isinstance(v, str) else v for k, v in settings.items()}
        whole = {part: scores[among, 1] for part, among in parts.items() if (among, 1) in scores}
        places = {part: np.isin(self._corpora, list(among)) for part, among in parts.items()}
        places = {part: at for part, at in places.items() if at.any()}
        cells = [
            {"trained_on": trained, "tested_on": tested, **self._figures(given, at)}
            | {"training_pairs": self._training_pairs((parts[trained], 1))}
            for trained, given in whole.items()
            for tested, at in places.items()
        ]
        gains = [
            {"base": base, "tested_on": tested, **self._gain(whole[BOTH], alone, at)}
            for base, alone in whole.items()
            for tested, at in places.items()
            if BOTH in whole and base not in (NEW, BOTH) and tested != BOTH
        ]
        points = [(every - {NEW}, 1.0), *((every, share) for share in (*SHARES, 1))]
        curve = [
            {"new_pairs": self._training_pairs(training, only=NEW)}
            | self._figures(scores[training], places[NEW])
            for training in points
            if training in scores and NEW in places
        ]
        return {"cells": cells, "gains": gains, "curve": curve, "settings": [public]}

    def _cross_validate(
        self, name: str, options: Mapping[str, object], trainings: list[TrainingData]
    ) -> tuple[dict[TrainingData, Scores], dict[str, Any]]:
        """Return the out-of-fold scores after each training, and the model's settings."""
        report, scores = self._context.progress, {}
        # Once the folds begin, the model's own steps would make the bar jump back and forth.
        step: tuple[str, int, int] | None = None
        context = replace(self._context, progress=lambda *own: report(*(step or own)))
        scorer = make_scorer(name, options, context)
        scorer.prepare(self._pairs)
        for number, (corpora, share) in enumerate(trainings):
            step = _("Comparing: {model}", model=name), number, len(trainings)
            report(*step)
            try:
                scores[corpora, share] = self._out_of_fold(name, scorer, (corpora, share))
            except TooFewLabels as error:
                if share == 1:
                    self._warnings.append(f"{', '.join(sorted(corpora))}: {error}")
        self._warnings += scorer.notes
        return scores, scorer.options.model_dump(mode="json")

    def _training_sets(self, training: TrainingData) -> list[list[Pair]]:
        """Return each fold's training pairs. A smaller share is a part of each larger one."""
        corpora, share = training
        sets = []
        for (train, _test), new in zip(self._folds, self._new_in_order, strict=True):
            left_out = set(new[round(share * len(new)) :])
            sets.append([p for p in train if p.corpus in corpora and p not in left_out])
        return sets

    def _training_pairs(self, training: TrainingData, only: str | None = None) -> int:
        sets = self._training_sets(training)
        return round(fmean(sum(only in (None, pair.corpus) for pair in one) for one in sets))

    def _out_of_fold(self, name: str, scorer: Scorer[Any], training: TrainingData) -> Scores:
        sets, scores = self._training_sets(training), []
        for train in sets if entry_of(name).needs_training else ():
            check_trainable(train)
        for train, (_all, test) in zip(sets, self._folds, strict=True):
            scorer.fit(train)
            scores.append(scorer.score(test))
        if np.isnan(joined := np.concatenate(scores)).any():
            raise UserError(_("It gave no score to some pairs."))
        return joined

    def _figures(self, scores: Scores, at: Any) -> dict[str, Any]:
        labels, seed = self._labels[at], self._context.seed
        found = measure(labels, scores[at])
        bounds = intervals(labels, scores[at], self._groups[at].tolist(), seed=seed)
        (low, high), (f1_low, f1_high) = bounds["accuracy"], bounds["f1"]
        ends = {"low": low, "high": high, "f1_low": f1_low, "f1_high": f1_high}
        return {"n": len(labels), "accuracy": found.accuracy, "f1": found.f1, **ends}

    def _gain(self, both: Scores, alone: Scores, at: Any) -> dict[str, Any]:
        compared = self._labels[at], both[at], alone[at]
        groups, test = self._groups[at].tolist(), mcnemar(*compared)
        gain, low, high = accuracy_gain(*compared, groups, seed=self._context.seed)
        return {"n": len(groups), "gain": gain, "low": low, "high": high, **test}


def _apart_from(train: Sequence[Pair], test: Sequence[Pair]) -> list[Pair]:
    """Leave out the pairs that share a sentence with the test pairs, punctuation aside."""
    tested = set(map(wording_key, sentences_of(test)))
    return [p for p in train if tested.isdisjoint(map(wording_key, (p.sentence1, p.sentence2)))]


def _shuffled_by_group(pairs: Sequence[Pair], seed: int) -> list[Pair]:
    groups = group_pairs(pairs)
    rank_of_group = np.random.default_rng(seed).permutation(len(pairs))
    return [pairs[at] for at in np.argsort(rank_of_group[groups], kind="stable")]


def _capped(data: Dataset) -> Dataset:
    """Sample each corpus down to `MOST_PAIRS_OF_A_CORPUS`, by whole groups."""
    kept: set[Pair] = set()
    for corpus in corpus_sizes(data.pairs):
        own = [pair for pair in data.pairs if pair.corpus == corpus]
        kept.update(_shuffled_by_group(own, 0)[:MOST_PAIRS_OF_A_CORPUS])
    return data.only(kept.__contains__)


def _statistics(pairs: Sequence[Pair]) -> dict[str, Any]:
    overlaps, labels = overlaps_of(pairs), labels_of(pairs)
    yes, no = overlaps[labels == 1], overlaps[labels == 0]
    sentences = [syllables(text) for text in set(sentences_of(pairs))]
    return {
        "pairs": len(pairs),
        "paraphrases": len(yes),
        "hard_paraphrases": int(is_hard_paraphrase(overlaps, labels).sum()),
        "hard_negatives": int(is_hard_negative(overlaps, labels).sum()),
        "sentences": len(sentences),
        "median_syllables": round(median(map(len, sentences))),
        "vocabulary": len(set().union(*sentences)),
        "overlap_of_paraphrases": fmean(yes) if len(yes) else None,
        "overlap_of_others": fmean(no) if len(no) else None,
    }
