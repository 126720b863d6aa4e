"""How often the 95% interval of kappa holds the true value, beside statsmodels' own interval."""

from itertools import product
from typing import NamedTuple

import numpy as np
from statsmodels.stats.inter_rater import cohens_kappa

from corpus.agreement.statistics import measure


class Coverage(NamedTuple):
    posterior: float
    wald: float


def coverage(n: int, prevalence: float, kappa: float, *, samples: int = 1000) -> Coverage:
    """Among simulated tables of `n` pairs whose kappa is defined."""
    differ = prevalence * (1 - prevalence) * (1 - kappa)
    cells = [1 - prevalence - differ, differ, differ, prevalence - differ]
    covered = []
    for table in np.random.default_rng(0).multinomial(n, cells, samples).reshape(-1, 2, 2):
        ours = measure(table)
        if ours.low is not None and ours.high is not None:
            with np.errstate(all="ignore"):
                wald = cohens_kappa(table)
            covered.append(
                (ours.low <= kappa <= ours.high, wald.kappa_low <= kappa <= wald.kappa_upp)
            )
    return Coverage(*np.mean(covered, axis=0))


if __name__ == "__main__":
    print("pairs  yes-rate  coverage at kappa 0.2, 0.6, 0.8, 0.95 (statsmodels in brackets)")
    for n, prevalence in product((20, 100, 1000), (0.5, 0.1)):
        found = [coverage(n, prevalence, kappa) for kappa in (0.2, 0.6, 0.8, 0.95)]
        shown = "  ".join(f"{ours:.1%} ({wald:.1%})" for ours, wald in found)
        print(f"{n:5}  {prevalence:8}  {shown}", flush=True)
