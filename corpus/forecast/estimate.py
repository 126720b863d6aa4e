"""How many labels, articles and days remain, if the yield and the pace stay as they are."""

import datetime
from dataclasses import astuple, dataclass
from math import ceil, inf, sqrt
from operator import add, sub

from corpus.forecast.counts import Counts, Outcomes, Supply
from corpus.forecast.target import Target
from corpus.forecast.team import LABELS_A_TASK
from corpus.forecast.workload import workload

# What an article of ViMs gives, assumed until the workspace has mined its own.
CANDIDATES_AN_ARTICLE = 50
PARAPHRASES_AN_ARTICLE = 1
# What written pairs are assumed to come to. The team's own soon outweigh these.
WRITTEN_AT_FIRST = Outcomes(settled=20, labelled=19, paraphrases=8, hard=10)
_WRITTEN_SHARES = (0, 0.2, 0.4, 0.6, 0.8)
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
    # These are None until all who are needed have worked lately, or without a target date.
    labels_a_day: float | None
    days: int | None
    days_interval: tuple[int, int] | None
    days_left: int | None
    on_time: bool | None
    shortcut_auc: float | None
    # Without the cosine, a low `shortcut_auc` does not show that the corpus is hard.
    cosine_tried: bool
    # Of the pairs needed, those that people have yet to write.
    written_needed: int
    # Those whose pace decides the days, if that is not everyone, and how many people are lacking.
    waiting_for: list[str]
    people_lacking: int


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
    mix, team = _Mix(target, counts, lacking), counts.team
    share = mix.written_share()
    needed = mix.pairs_needed(share)
    likely, fewest, most = (
        workload(team, mix.pairs_needed(share, end), share) for end in ("share", "high", "low")
    )
    days = None if likely.days == inf else ceil(round(likely.days, 6))
    written_paraphrases = share * needed * mix.written["paraphrases"].share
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
        pairs_needed=needed,
        labels_needed=likely.labels,
        labels_interval=(fewest.labels, most.labels),
        articles_needed=_articles_needed(
            counts.supply, (1 - share) * needed, lacking["paraphrases"] - written_paraphrases
        ),
        labels_a_day=team.labels_a_day,
        days=days,
        days_interval=(ceil(round(fewest.days, 6)), ceil(round(most.days, 6)))
        if max(fewest.days, likely.days, most.days) < inf
        else None,
        days_left=days_left,
        on_time=None if days is None or days_left is None else days <= max(days_left, 0),
        shortcut_auc=counts.shortcut_auc,
        cosine_tried=counts.cosine_tried,
        written_needed=likely.pairs_to_write,
        waiting_for=likely.slowest,
        people_lacking=team.people_lacking,
    )


class _Mix:
    """The yields of mined and of written pairs, and how many of them the target needs."""

    def __init__(self, target: Target, counts: Counts, lacking: dict[str, int]) -> None:
        self._counts, self._lacking = counts, lacking
        recent, own, assumed = map(astuple, (counts.recent, counts.written, WRITTEN_AT_FIRST))
        mined, written = Outcomes(*map(sub, recent, own)), Outcomes(*map(add, own, assumed))
        # Until there is a yield, new pairs are taken to come in the target's own shares.
        hoped = {"labelled": 1, "paraphrases": target.paraphrase_share, "hard": target.hard_share}
        self.mined = {
            name: _rate(getattr(mined, name), mined.settled) if mined.settled else Rate(*[hope] * 3)
            for name, hope in hoped.items()
        }
        self.written = {name: _rate(getattr(written, name), written.settled) for name in hoped}

    def pairs_needed(self, written_share: float, end: str = "share") -> int:
        def needed(name: str) -> int:
            mined, written = (getattr(rates[name], end) for rates in (self.mined, self.written))
            # A yield of nothing so far is taken as half a pair, so that the answer stays finite.
            least = 0.5 / (self._counts.recent.settled + 1)
            mixed = (1 - written_share) * mined + written_share * written
            return ceil(round(self._lacking[name] / (mixed or least), 6))

        return max((needed(name) for name, count in self._lacking.items() if count > 0), default=0)

    def written_share(self) -> float:
        """Return the share of late, or a larger one if that reaches the target with less work."""
        counts, team = self._counts, self._counts.team
        if not (team.can_write and counts.recent.settled):
            return 0

        def effort(share: float) -> float:
            work = workload(team, self.pairs_needed(share), share)
            return work.labels + work.pairs_to_write / team.pairs_a_task * LABELS_A_TASK

        return max(counts.written.settled / counts.recent.settled, min(_WRITTEN_SHARES, key=effort))


def _rate(hits: int, of: int) -> Rate:
    middle, spread = hits + _Z**2 / 2, _Z * sqrt(hits * (of - hits) / of + _Z**2 / 4)
    low, high = ((middle + side * spread) / (of + _Z**2) for side in (-1, 1))
    return Rate(hits / of, low if hits else 0.0, high if hits < of else 1.0)


def _paraphrases_in_stock(supply: Supply) -> float:
    """Estimate the paraphrases among the candidates: at first, half of the promising ones."""
    return supply.promising * (supply.promising_confirmed + 1) / (supply.promising_tried + 2)


def _articles_needed(supply: Supply, pairs: float, paraphrases: float) -> int:
    """Count the further articles that would give enough candidates, and enough paraphrases."""
    stock = _paraphrases_in_stock(supply)
    candidates_each: float = CANDIDATES_AN_ARTICLE
    paraphrases_each: float = PARAPHRASES_AN_ARTICLE
    if supply.mined and supply.articles:
        candidates_each = supply.mined / supply.articles
        paraphrases_each = max(1, supply.mined_paraphrases + stock) / supply.articles
    short = (pairs - supply.candidates) / candidates_each, (paraphrases - stock) / paraphrases_each
    return ceil(max(0, *short))
