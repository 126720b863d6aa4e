"""Chance-corrected agreement, from tables of counts."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpus.language import N_, _

Undefined = Literal["no_shared_pairs", "one_class"]

WHY_UNDEFINED: dict[Undefined, str] = {
    "no_shared_pairs": N_("No pair has been labelled by two people yet."),
    "one_class": N_(
        "Every label so far is the same, so chance alone would explain the agreement. "
        "Kappa needs both answers to occur."
    ),
}

_JEFFREYS_PRIOR = 0.5
_DRAWS = 20_000


@dataclass(frozen=True, slots=True)
class Agreement:
    """Two raters over the `n` pairs that both labelled. A figure is None where it is undefined."""

    n: int
    # Rows are the first rater's answers and columns the second's: no, then yes.
    table: list[list[int]]
    kappa: float | None = None
    low: float | None = None
    high: float | None = None
    raw_agreement: float | None = None
    prevalence: float | None = None
    ac1: float | None = None
    undefined: Undefined | None = None

    def why_undefined(self) -> str:
        return _(WHY_UNDEFINED[self.undefined]) if self.undefined else ""


def measure(table: ArrayLike, *, items: int | None = None) -> Agreement:
    """Work out every figure for one square table of counts.

    Where three people label one item it enters a pooled table three times. `items` then gives the
    number of distinct items, and the interval is as wide as that number warrants.
    """
    counts = np.asarray(table, dtype=np.int64)
    total = int(counts.sum())
    if not total:
        return Agreement(0, counts.tolist(), undefined="no_shared_pairs")
    n = items or total
    kappa = cohens_kappa(counts)
    low = high = None
    if kappa is not None:
        low, high = kappa_interval(counts * n / total)
        # The posterior never reaches 1, nor the 0 of a rater who gives one answer only.
        low, high = min(low, kappa), max(high, kappa)
    return Agreement(
        n=n,
        table=counts.tolist(),
        kappa=kappa,
        low=low,
        high=high,
        raw_agreement=float(counts.trace() / total),
        prevalence=float(_class_shares(counts)[-1]),
        ac1=gwets_ac1(counts),
        undefined="one_class" if kappa is None else None,
    )


def cohens_kappa(counts: NDArray[np.int64]) -> float | None:
    from statsmodels.stats.inter_rater import cohens_kappa as statsmodels_kappa

    if counts.diagonal().max() == counts.sum():
        return None
    return float(statsmodels_kappa(counts, return_results=False))


def kappa_interval(counts: NDArray[np.float64]) -> tuple[float, float]:
    """Return the central 95% of kappa's posterior under Jeffreys' prior on the table's cells.

    Every draw is the kappa of a possible table, so the interval cannot leave [-1, 1], and the prior
    keeps it open when a cell is empty. The usual kappa ± 1.96 SE does neither.
    """
    # One order for a table and its transpose gives the same digits whichever rater comes first.
    cells = min(tuple(counts.ravel()), tuple(counts.T.ravel()))
    return _posterior_interval(cells, len(counts))


@lru_cache(maxsize=4096)
def _posterior_interval(cells: tuple[float, ...], classes: int) -> tuple[float, float]:
    # NumPy promises RandomState's stream for ever, so a published interval can be reproduced.
    draws = np.random.RandomState(0).dirichlet(np.add(cells, _JEFFREYS_PRIOR), _DRAWS)
    tables = np.ascontiguousarray(draws.T).reshape(classes, classes, _DRAWS)
    chance = (tables.sum(axis=0) * tables.sum(axis=1)).sum(axis=0)
    low, high = np.quantile((tables.trace() - chance) / (1 - chance), [0.025, 0.975])
    return float(low), float(high)


def gwets_ac1(counts: NDArray[np.int64]) -> float:
    shares = _class_shares(counts)
    chance = (shares * (1 - shares)).sum() / (len(counts) - 1)
    return float((counts.trace() / counts.sum() - chance) / (1 - chance))


def _class_shares(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.asarray((counts.sum(axis=0) + counts.sum(axis=1)) / (2 * counts.sum()))


def counts_by_item(items: ArrayLike, answers: ArrayLike, classes: int) -> NDArray[np.int64]:
    """Count each item's answers by class. An answer is an item's id and a class's number."""
    ids, item = np.unique(items, return_inverse=True)
    cells = np.bincount(item * classes + np.asarray(answers, int), minlength=len(ids) * classes)
    return cells.reshape(-1, classes)


def krippendorffs_alpha(counts: NDArray[np.int64]) -> float | None:
    """Return nominal alpha, from a row for each item that counts its labels by class."""
    labels = counts[counts.sum(axis=1) > 1].astype(float)
    per_item, per_class, total = labels.sum(axis=1), labels.sum(axis=0), labels.sum()
    observed = ((per_item**2 - (labels**2).sum(axis=1)) / (per_item - 1)).sum()
    expected = (total**2 - (per_class**2).sum()) / (total - 1)
    return float(1 - observed / expected) if expected else None
