"""How well one plain number, such as word overlap, separates the two classes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpus.errors import UserError
from corpus.pairs.folds import make_folds
from corpus.records import Pair

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Folds = NDArray[np.int64]

_RESAMPLES = 200


def auc(values: ArrayLike, yes: Flags) -> float | None:
    """Return the chance that a paraphrase has a higher value than another pair; ties count half."""
    ranks = np.unique(values, return_inverse=True)[1]
    return _weighed_auc(ranks, yes, np.ones(len(yes))) if len(yes) else None


def auc_interval(values: Floats, yes: Flags, groups: Folds) -> tuple[float, float]:
    """Return a 95% interval of the AUC, from resamples of whole groups."""
    ranks, group = (np.unique(one, return_inverse=True)[1] for one in (values, groups))
    count, random = group.max() + 1, np.random.default_rng(0)
    drawn = random.multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    found = (_weighed_auc(ranks, yes, weights[group]) for weights in drawn)
    low, high = np.quantile([one for one in found if one is not None], [0.025, 0.975])
    return float(low), float(high)


def _weighed_auc(ranks: Folds, yes: Flags, weights: Floats) -> float | None:
    paraphrases, others = np.bincount(ranks, yes * weights), np.bincount(ranks, ~yes * weights)
    if not (comparisons := paraphrases.sum() * others.sum()):
        return None
    return float(paraphrases @ (others.cumsum() - others / 2) / comparisons)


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
    right = 0
    for tested in (folds == fold for fold in np.unique(folds)):
        said = wor[tested] >= best_threshold(wor[~tested], yes[~tested])
        right += int((said == yes[tested]).sum())
    return right / len(yes)
