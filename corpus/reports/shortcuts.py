"""Shortcuts: how well shallow learners, which understand nothing, can tell a pair's label.

A plain AUC assumes one direction, so a rising and a falling trend cancel in it. A learner finds
both. Each is judged on groups that it has not seen.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from corpus.language import N_
from corpus.pairs.folds import group_pairs
from corpus.records import Pair
from corpus.reports.separation import Flags, Floats, Folds, auc, auc_interval, leak_free_folds
from corpus.text.surface import LENGTHS, OVERLAP, surface_features

# A corpus is hard if no shortcut reaches a higher AUC than this.
HIGHEST_SHORTCUT_AUC = 0.68
FEWEST_OF_A_CLASS = 10
# The learners get a sample of a larger corpus, to stay within seconds.
MOST_PAIRS_TO_LEARN = 10_000
# The cosine is tried if at least this share of the pairs have one.
_SHARE_WITH_COSINE = 0.8
_LANDMARKS = 150
# Letter case and punctuation are kept, because an editor's habits show in them.
_TOKEN = re.compile(r"\w+|\S")

# The cosine of each pair's sentence vectors, or NaN where the encoder is not at hand.
Cosines = Callable[[Sequence[Pair]], Floats]

TITLES = {
    "overlap": N_("Word overlap"),
    "lengths": N_("The sentences' lengths"),
    "strings": N_("String measures"),
    "one_sentence": N_("One sentence alone"),
    "differing_words": N_("The words that differ"),
    "cosine": N_("Sentence vectors' cosine"),
    "strings_and_cosine": N_("String measures and the cosine"),
}


@dataclass(frozen=True)
class Shortcut:
    """A learner's AUC, with a 95% interval that resamples whole groups."""

    name: str
    auc: float
    low: float
    high: float


def no_cosines(pairs: Sequence[Pair]) -> Floats:
    return np.full(len(pairs), np.nan)


def has_cosines(cosines: Floats) -> bool:
    return bool(np.isfinite(cosines).mean() >= _SHARE_WITH_COSINE)


def highest_auc(shortcuts: Sequence[Shortcut]) -> float | None:
    return max((one.auc for one in shortcuts), default=None)


def tried_cosine(shortcuts: Sequence[Shortcut]) -> bool:
    return any(one.name == "cosine" for one in shortcuts)


def is_easy(shortcut_auc: float | None) -> bool:
    return (shortcut_auc or 0) > HIGHEST_SHORTCUT_AUC


def find_shortcuts(labelled: Sequence[Pair], cosines: Cosines = no_cosines) -> list[Shortcut]:
    return CrossValidation(labelled).shortcuts(cosines)


class CrossValidation:
    """Labelled pairs, or a sample of very many, in leak-free folds on which to try learners."""

    def __init__(self, labelled: Sequence[Pair]) -> None:
        kept = np.random.default_rng(0).permutation(len(labelled))[:MOST_PAIRS_TO_LEARN]
        self.pairs = [labelled[index] for index in np.sort(kept)]
        self.yes = np.array([pair.label == 1 for pair in self.pairs], dtype=bool)
        self.folds = leak_free_folds(self.pairs)

    def shortcuts(self, cosines: Cosines) -> list[Shortcut]:
        """Try each learner. The list is empty if there are too few pairs or groups to tell."""
        pairs, yes, folds = self.pairs, self.yes, self.folds
        if folds is None or min(yes.sum(), (~yes).sum()) < FEWEST_OF_A_CLASS:
            return []
        groups, surface = np.array(group_pairs(pairs)), surface_features(pairs)

        def judged(name: str, scores: Floats, among: Any = slice(None)) -> Shortcut:
            interval = auc_interval(scores, yes[among], groups[among])
            return Shortcut(name, auc(scores, yes[among]) or 0.0, *interval)

        def tried(name: str, learner: Any, inputs: Any, among: Any = slice(None)) -> Shortcut:
            scores = _unseen_scores(learner, inputs[among], yes[among], folds[among])
            return judged(name, scores, among)

        alone = max(self._one_sentence_scores, key=lambda scores: auc(scores, yes) or 0.0)
        found = [
            tried("overlap", fit_shallow, surface[:, OVERLAP]),
            tried("lengths", fit_shallow, surface[:, LENGTHS]),
            tried("strings", fit_shallow, surface),
            judged("one_sentence", alone),
            tried("differing_words", _fit_words, _bags(map(_differing, pairs))),
        ]
        cosine = cosines(pairs)[:, None]
        known = ~np.isnan(cosine[:, 0])
        if has_cosines(cosine) and yes[known].any() and not yes[known].all():
            found.append(tried("cosine", fit_shallow, cosine, known))
            both = np.hstack([surface, cosine])
            found.append(tried("strings_and_cosine", fit_shallow, both, known))
        return found

    def one_sentence_accuracy(self) -> float | None:
        accuracies = (float(((one > 0) == self.yes).mean()) for one in self._one_sentence_scores)
        return max(accuracies, default=None)

    @cached_property
    def _one_sentence_scores(self) -> list[Floats]:
        """The scores of a learner that reads only first sentences, and of one for the second."""
        if self.folds is None:
            return []
        sides = zip(*((pair.sentence1, pair.sentence2) for pair in self.pairs), strict=True)
        bags = (_bags(map(_words, side)) for side in sides)
        return [_unseen_scores(_fit_words, one, self.yes, self.folds) for one in bags]


def fit_shallow(inputs: Floats, yes: Flags, weights: Floats | None = None) -> Any:
    """Fit an RBF kernel machine, whose time grows only in line with the number of pairs."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    kernel = Nystroem(n_components=min(_LANDMARKS, len(yes)), random_state=0)
    learner = LogisticRegression(C=3, class_weight="balanced", solver="liblinear")
    # The matrices are small, and threads would only fight over them.
    with _thread_pools().limit(limits=1):
        return make_pipeline(StandardScaler(), kernel, learner).fit(
            inputs, yes, logisticregression__sample_weight=weights
        )


@cache
def _thread_pools() -> ThreadpoolController:
    """Find the loaded numerical libraries once, since that takes as long as a fit."""
    return ThreadpoolController()


def _fit_words(bags: Any, yes: Flags) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=0.3, solver="liblinear", tol=0.01, random_state=0).fit(bags, yes)


def _unseen_scores(
    fit: Callable[[Any, Flags], Any], inputs: Any, yes: Flags, folds: Folds
) -> Floats:
    """Give each pair its log-odds from a learner that was fitted on the other folds."""
    scores = np.zeros(len(yes))
    for tested in (folds == fold for fold in np.unique(folds)):
        if yes[~tested].any() and not yes[~tested].all():
            scores[tested] = fit(inputs[~tested], yes[~tested]).decision_function(inputs[tested])
        else:
            scores[tested] = 1 if yes[~tested].any() else -1
    return scores


def _bags(rows: Iterable[list[str]]) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=list, binary=True).fit_transform(rows)


def _words(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)
    length = f"<{len(tokens) // 5}>"
    return [length, *tokens, *map(" ".join, pairwise(["<start>", *tokens, "<end>"]))]


def _differing(pair: Pair) -> list[str]:
    first, second = (Counter(_TOKEN.findall(s.lower())) for s in (pair.sentence1, pair.sentence2))
    return ["<pair>", *(first - second), *(second - first)]
