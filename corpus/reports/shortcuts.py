"""How well a pair's label can be told without comparing the meanings of its sentences."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpus.errors import UserError
from corpus.pairs.folds import make_folds
from corpus.records import Pair

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Folds = NDArray[np.int64]

# A classifier of single sentences learns from a sample of a larger corpus, to stay within seconds.
MOST_PAIRS_TO_LEARN = 10_000
# Letter case and punctuation are kept, because an editor's habits show in them.
_TOKEN = re.compile(r"\w+|\S")


def auc(values: ArrayLike, yes: Flags) -> float | None:
    """Return the chance that a paraphrase has a higher value than another pair; ties count half."""
    if yes.all() or not yes.any():
        return None
    which = np.unique(values, return_inverse=True)[1]
    paraphrases, others = np.bincount(which, yes), np.bincount(which, ~yes)
    beaten = others.cumsum() - others / 2
    return float(paraphrases @ beaten / (paraphrases.sum() * others.sum()))


def length_auc(pairs: Sequence[Pair], yes: Flags) -> float | None:
    """Return the AUC of the difference in length, in whichever direction predicts better."""
    found = auc([abs(len(p.sentence1.split()) - len(p.sentence2.split())) for p in pairs], yes)
    return None if found is None else max(found, 1 - found)


def origin_auc(pairs: Sequence[Pair], yes: Flags) -> float | None:
    """Return the AUC of giving each pair its origin's share of paraphrases.

    An accuracy would miss edited pairs that are all of the class that is the commoner anyway.
    """
    which = np.unique([pair.origin for pair in pairs], return_inverse=True)[1]
    return auc((np.bincount(which, yes) / np.bincount(which))[which], yes) if pairs else None


def best_threshold(wor: Floats, yes: Flags) -> float:
    """Return the lowest overlap to call a paraphrase, chosen for accuracy on these pairs."""
    values, which = np.unique(wor, return_inverse=True)
    gains = np.concatenate([[0], np.cumsum(np.bincount(which, np.where(yes, -1, 1)))])
    cuts = np.concatenate([[0], (values[1:] + values[:-1]) / 2, [1.01]])
    return float(cuts[gains.argmax()])


def leak_free_folds(pairs: Sequence[Pair]) -> Folds | None:
    """Return each pair's fold, or None if the pairs form too few groups for five."""
    try:
        return np.array(make_folds(pairs).fold_of)
    except UserError:
        return None


def overlap_accuracy(wor: Floats, yes: Flags, folds: Folds | None) -> float | None:
    """Cross-validate a threshold on word overlap."""
    if folds is None:
        return None
    return _accuracy(
        lambda train: wor[~train] >= best_threshold(wor[train], yes[train]), yes, folds
    )


def one_sentence_accuracy(pairs: Sequence[Pair], yes: Flags, folds: Folds | None) -> float | None:
    """Cross-validate a classifier that reads only the first sentence, or only the second."""
    if folds is None:
        return None
    sample = np.random.default_rng(0).permutation(len(pairs))[:MOST_PAIRS_TO_LEARN]
    sides = zip(*((pairs[n].sentence1, pairs[n].sentence2) for n in sample), strict=True)
    return max(_text_accuracy(texts, yes[sample], folds[sample]) for texts in sides)


def _text_accuracy(texts: Sequence[str], yes: Flags, folds: Folds) -> float:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    features = CountVectorizer(analyzer=_tokens_and_neighbours, binary=True).fit_transform(texts)

    def guess(train: Flags) -> Flags:
        if len(set(yes[train])) < 2:
            return np.full((~train).sum(), yes[train].any())
        model = LogisticRegression(C=0.3, solver="liblinear", tol=0.01, random_state=0)
        return np.asarray(model.fit(features[train], yes[train]).predict(features[~train]))

    return _accuracy(guess, yes, folds)


def _tokens_and_neighbours(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)
    length = f"<{len(tokens) // 5}>"
    return [length, *tokens, *map(" ".join, pairwise(["<start>", *tokens, "<end>"]))]


def _accuracy(guess: Callable[[Flags], Flags], yes: Flags, folds: Folds) -> float:
    """`guess` is given the pairs to learn from, and answers for all the others."""
    right = sum(int((guess(folds != one) == yes[folds == one]).sum()) for one in np.unique(folds))
    return right / len(yes)
