"""The ways to rank candidates. To add one, write its function and give it a line in the table."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from corpus.errors import UserError
from corpus.language import N_, _
from corpus.pairs.bands import HIGH, LOW
from model.selection.pool import Flags, Floats, Mix, Pool

# Beyond this a surer pair is only an easier one: the surest "yes" is a copy of the same sentence.
SURE_ENOUGH = 0.85
NEAR_COPY = 0.9
# A corpus can be balanced while a cell stays short, so the classes count beside the cells.
CLASS_BALANCE_WEIGHT = 2.0

# Yields positions in the pool, best first. The mix is updated after each one that is taken.
Rank = Callable[[Pool, Mix, Generator], Iterable[int]]


def _best_first(priority: Floats, eligible: Flags, rng: Generator) -> list[int]:
    shuffled = rng.permutation(np.flatnonzero(eligible))
    ranked: list[int] = shuffled[np.argsort(-priority[shuffled], kind="stable")].tolist()
    return ranked


def _surely_yes(pool: Pool) -> Floats:
    return np.minimum(pool.probability, np.where(pool.wor > NEAR_COPY, 0.5, SURE_ENOUGH))


def _by_meaning(pool: Pool, label: int) -> Floats:
    """What entailment confirms, then what the funnel favours, the unseen, and what it refutes.

    On hard pairs a string model's confidence is no evidence, so it orders only the unseen.
    """
    unseen = np.isnan(pool.meaning)
    yes = np.where(unseen, pool.pre_score, pool.meaning)
    chance = yes if label else 1 - yes
    tier = np.select([unseen, ~pool.read, chance >= 0.5], [1, 2, 3], default=0)
    return np.asarray(2 * tier + chance)


def at_random(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(np.zeros_like(pool.wor), pool.drawable, rng)


def uncertainty(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(-np.abs(pool.pre_score - 0.5), pool.choosable, rng)


def disagreement(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(pool.disagreement, pool.choosable & (pool.disagreement > 0), rng)


def likely_paraphrase(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(_surely_yes(pool), pool.choosable, rng)


def hard_paraphrase(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(_by_meaning(pool, 1), pool.choosable & (pool.band == LOW), rng)


def hard_negative(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(_by_meaning(pool, 0), pool.choosable & (pool.band == HIGH), rng)


def target_mix(pool: Pool, mix: Mix, rng: Generator) -> Iterator[int]:
    """Each time, the pair expected to close most of the gap to the target.

    A cell that the models cannot find pairs for is not chased: its best candidate would most likely
    land in the other class, and that counts against it.
    """
    bands = pool.band
    likely_no = np.minimum(1 - pool.probability, SURE_ENOUGH)
    queues = [
        (band, deque(_best_first(priority, pool.choosable & (bands == band), rng)))
        for band in range(len(mix.target))
        for priority in (likely_no, _surely_yes(pool))
    ]
    while queues := [(band, queue) for band, queue in queues if queue]:
        lacking = mix.shortfall()
        lacking += CLASS_BALANCE_WEIGHT * lacking.sum(axis=0)
        gains = [
            lacking[band, 0] + pool.probability[queue[0]] * (lacking[band, 1] - lacking[band, 0])
            for band, queue in queues
        ]
        yield queues[gains.index(max(gains))][1].popleft()


@dataclass(frozen=True, slots=True)
class Strategy:
    title: str
    about: str
    # Takes what `parts` leave of a batch.
    rank: Rank
    # Other strategies, with the share of the batch that each fills first.
    parts: Mapping[str, float] = field(default_factory=dict)


DEFAULT_STRATEGY = "mix"
STRATEGIES = {
    "mix": Strategy(
        N_("Balanced and hard"),
        N_("Some of each kind below, then whatever the corpus lacks. Needs no tuning."),
        target_mix,
        {"uncertainty": 0.3, "hard-paraphrase": 0.15, "hard-negative": 0.1, "disagreement": 0.1},
    ),
    "random": Strategy(
        N_("Random"), N_("Any candidate. Most will be easy non-paraphrases."), at_random
    ),
    "uncertainty": Strategy(
        N_("Model unsure"), N_("Pairs that the model can hardly decide."), uncertainty
    ),
    "disagreement": Strategy(
        N_("Models disagree"), N_("Pairs that two models score most differently."), disagreement
    ),
    "likely-paraphrase": Strategy(
        N_("Likely paraphrase"),
        N_("Probable paraphrases, to balance the classes."),
        likely_paraphrase,
    ),
    "hard-paraphrase": Strategy(
        N_("Hard paraphrase"),
        N_("Few words in common, yet probably the same meaning."),
        hard_paraphrase,
    ),
    "hard-negative": Strategy(
        N_("Hard non-paraphrase"),
        N_("Many words in common, yet probably another meaning."),
        hard_negative,
    ),
    "target-mix": Strategy(
        N_("Fill the target mix"),
        N_("Whatever the corpus lacks, by class and word overlap."),
        target_mix,
    ),
}


def find_strategy(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise UserError(
            _(
                "There is no strategy called {name}. Choose one of: {names}.",
                name=name,
                names=", ".join(STRATEGIES),
            )
        )
    return STRATEGIES[name]


def strategy_title(name: str) -> str:
    """For any reason that a queue records, including pairs that someone listed."""
    return _(STRATEGIES[name].title) if name in STRATEGIES else _("Chosen by the lead")
