"""How many labels, articles and days remain, if the yield and the pace stay as they are."""

import datetime
from dataclasses import dataclass
from math import ceil, sqrt

from corpus.forecast.counts import Counts, Outcomes, Supply
from corpus.forecast.target import Target

# What an article of ViMs gives, assumed until the workspace has mined its own.
CANDIDATES_AN_ARTICLE = 50
PARAPHRASES_AN_ARTICLE = 1
_Z = 1.96


@dataclass(frozen=True)
class Rate:
    """A share of the pairs lately settled, with its 95% Wilson interval."""

    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Forecast:
    target: Target
    corpus: Outcomes
    overlap_auc: float | None
    kappa: float | None
    reached: bool
    candidates: int
    paraphrases_in_stock: int
    # Of `labelled`, `paraphrases` and `hard`. Empty until annotators have settled a pair.
    yields: dict[str, Rate]
    yield_pairs: int
    pairs_needed: int
    labels_needed: int
    # The fewest and the most, at the ends of the yields' intervals.
    labels_interval: tuple[int, int]
    articles_needed: int
    # These are None until somebody has labelled lately, or without a target date.
    labels_a_day: float | None
    days: int | None
    days_interval: tuple[int, int] | None
    days_left: int | None
    on_time: bool | None
    shortcut_auc: float | None


def estimate(target: Target, counts: Counts, *, today: datetime.date) -> Forecast:
    corpus, recent = counts.corpus, counts.recent
    lacking = {
        "labelled": target.size - corpus.labelled,
        "paraphrases": target.paraphrases - corpus.paraphrases,
        "hard": target.hard - corpus.hard,
    }
    yields = {
        name: _rate(getattr(recent, name), recent.settled) for name in lacking if recent.settled
    }
    # Until there is a yield, new pairs are taken to come in the target's own shares.
    hoped = {"labelled": 1, "paraphrases": target.paraphrase_share, "hard": target.hard_share}

    def pairs_needed(end: str) -> int:
        # A yield of nothing so far is taken as half a pair, so that the answer stays finite.
        least = 0.5 / (recent.settled + 1)
        shares = {name: getattr(rate, end) or least for name, rate in yields.items()} or hoped
        return max(
            (ceil(round(n / shares[name], 6)) for name, n in lacking.items() if n > 0), default=0
        )

    likely, fewest, most = (
        max(0, pairs_needed(end) * counts.labels_per_pair - counts.labels_pending)
        for end in ("share", "high", "low")
    )
    pace = counts.labels_a_day
    days = ceil(likely / pace) if pace else None if likely else 0
    days_left = (target.date - today).days if target.date else None
    return Forecast(
        target=target,
        corpus=corpus,
        overlap_auc=counts.overlap_auc,
        kappa=counts.kappa,
        candidates=counts.supply.candidates,
        paraphrases_in_stock=round(_paraphrases_in_stock(counts.supply)),
        reached=max(lacking.values()) <= 0,
        yields=yields,
        yield_pairs=recent.settled,
        pairs_needed=pairs_needed("share"),
        labels_needed=likely,
        labels_interval=(fewest, most),
        articles_needed=_articles_needed(
            counts.supply, pairs_needed("share"), lacking["paraphrases"]
        ),
        labels_a_day=pace,
        days=days,
        days_interval=(ceil(fewest / pace), ceil(most / pace)) if pace else None,
        days_left=days_left,
        on_time=None if days is None or days_left is None else days <= max(days_left, 0),
        shortcut_auc=counts.shortcut_auc,
    )


def _rate(hits: int, of: int) -> Rate:
    middle, spread = hits + _Z**2 / 2, _Z * sqrt(hits * (of - hits) / of + _Z**2 / 4)
    low, high = ((middle + side * spread) / (of + _Z**2) for side in (-1, 1))
    return Rate(hits / of, low if hits else 0.0, high if hits < of else 1.0)


def _paraphrases_in_stock(supply: Supply) -> float:
    """Estimate the paraphrases among the candidates: at first, half of the promising ones."""
    return supply.promising * (supply.promising_confirmed + 1) / (supply.promising_tried + 2)


def _articles_needed(supply: Supply, pairs: int, paraphrases: int) -> int:
    """Count the further articles that would give enough candidates, and enough paraphrases."""
    stock = _paraphrases_in_stock(supply)
    candidates_each: float = CANDIDATES_AN_ARTICLE
    paraphrases_each: float = PARAPHRASES_AN_ARTICLE
    if supply.mined and supply.articles:
        candidates_each = supply.mined / supply.articles
        paraphrases_each = max(1, supply.mined_paraphrases + stock) / supply.articles
    short = (pairs - supply.candidates) / candidates_each, (paraphrases - stock) / paraphrases_each
    return ceil(max(0, *short))
