"""The ways to rank candidates. To add one, write its function and give it a line in the table."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from corpus.errors import UserError
from corpus.language import N_, _
from corpus.pairs.bands import HIGH, LOW
from model.selection.pool import Flags, Floats, Mix, Pool

# Beyond this a surer pair is only an easier one.
SURE_ENOUGH = 0.85
# A paraphrase with more overlap than this reads as a copy, so it is taken last.
HARDLY_REWORDED = 0.72
# Paraphrases have about equal lengths. Non-paraphrases must too, or length would tell the label.
EQUAL_LENGTHS = 0.85
# Below this, the search has ruled a class out without having the entailment model read the pair.
RULED_OUT = 0.1
# Overlap predicts the label unless the classes are balanced inside each band.
BALANCE_WEIGHT = 2.0
# A pair loses up to this much priority for the better ones that have nearly the same overlap.
CROWDING, OVERLAP_STEP = 0.3, 0.025
# How much a pair gains if shortcuts would give it the wrong label.
AGAINST_SHORTCUTS = 2.0
# The reason on record for a dev or test pair that was not drawn at random.
HELD_OUT = "held-out"
WRITTEN = "written"

# Yields positions in the pool, best first. The mix is updated after each one that is taken.
Rank = Callable[[Pool, Mix, Generator], Iterable[int]]


def _best_first(priority: Floats, eligible: Flags, rng: Generator) -> list[int]:
    shuffled = rng.permutation(np.flatnonzero(eligible))
    ranked: list[int] = shuffled[np.argsort(-priority[shuffled], kind="stable")].tolist()
    return ranked


def _spread(pool: Pool, priority: Floats, eligible: Flags, rng: Generator) -> list[int]:
    """Rank the best first, but let pairs that are about as good take turns by word overlap."""
    eligible = eligible & pool.choosable
    ranked = np.array(_best_first(priority, eligible, rng), dtype=np.int64)
    steps, ahead = (pool.wor[ranked] / OVERLAP_STEP).astype(int), np.zeros_like(priority)
    for step in np.unique(steps):
        ahead[ranked[steps == step]] = np.arange((steps == step).sum())
    return _best_first(priority - CROWDING * ahead / (ahead + 20), eligible, rng)


def _paraphrase_priority(pool: Pool) -> Floats:
    likely = np.minimum(pool.probability, np.where(pool.band == LOW, 1, SURE_ENOUGH))
    unequal = pool.is_guessed * np.maximum(EQUAL_LENGTHS - pool.lengths, 0)
    return np.asarray(likely * np.where(pool.wor > HARDLY_REWORDED, 0.6, 1) - unequal)


def _negative_priority(pool: Pool) -> Floats:
    likely = np.minimum(1 - pool.probability, SURE_ENOUGH)
    # At low overlap, what the model calls a contradiction is mostly just another statement.
    contradicts = pool.contradicts & (pool.band != LOW)
    may_be_a_copy = ~pool.read & (pool.wor > HARDLY_REWORDED)
    alike = np.minimum(pool.lengths, EQUAL_LENGTHS)
    return np.asarray(likely + 2 * alike + 0.6 * contradicts - 0.25 * may_be_a_copy)


def _refuted(pool: Pool, label: int) -> Flags:
    """Return the pairs that, by the search, do not have this label."""
    chance = pool.meaning if label else 1 - pool.meaning
    return np.asarray(chance < np.where(pool.read, 0.5, RULED_OUT))


def _expected_to_be(label: int) -> Callable[[Pool], Flags]:
    return lambda pool: ~pool.is_guessed & ((pool.probability >= 0.5) == label)


def at_random(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(np.zeros_like(pool.wor), pool.drawable, rng)


def uncertainty(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(-np.abs(pool.pre_score - 0.5), pool.choosable, rng)


def disagreement(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    return _best_first(pool.disagreement, pool.choosable & (pool.disagreement > 0), rng)


def likely_paraphrase(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    unlikely = _refuted(pool, 1) | (pool.is_guessed & (pool.band == LOW))
    return _spread(pool, _paraphrase_priority(pool), ~unlikely, rng)


def hard_paraphrase(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    """Take what the entailment model has confirmed before what it has not read."""
    eligible = (pool.band == LOW) & ~_refuted(pool, 1)
    return _spread(pool, _paraphrase_priority(pool) + pool.read, eligible, rng)


def hard_negative(pool: Pool, mix: Mix, rng: Generator) -> Iterable[int]:
    """Take contradictions first, then sentences of equal length that differ in another way."""
    eligible = (pool.band == HIGH) & ~_refuted(pool, 0)
    misleading = AGAINST_SHORTCUTS * mix.shortcut_scores(pool)
    return _spread(pool, _negative_priority(pool) + misleading + 0.2 * pool.read, eligible, rng)


def target_mix(pool: Pool, mix: Mix, rng: Generator) -> Iterator[int]:
    """Take, each time, the pair that is expected to close most of the gap to the target.

    A cell that the models cannot find pairs for is not chased: its best candidate would most likely
    land in the other class, and that counts against it. Within a cell, those come first that
    shortcuts would get wrong.
    """
    misleading = AGAINST_SHORTCUTS * mix.shortcut_scores(pool)
    priorities = _negative_priority(pool) + misleading, _paraphrase_priority(pool) - misleading / 4
    queues = [
        (band, deque(_spread(pool, priority, (pool.band == band) & ~_refuted(pool, label), rng)))
        for label, priority in enumerate(priorities)
        for band in range(len(mix.target))
    ]
    while queues := [(band, queue) for band, queue in queues if queue]:
        lacking = mix.shortfall() + BALANCE_WEIGHT * mix.imbalance()
        gains = [
            lacking[band, 0] + pool.probability[queue[0]] * (lacking[band, 1] - lacking[band, 0])
            for band, queue in queues
        ]
        yield queues[gains.index(max(gains))][1].popleft()


@dataclass(frozen=True, slots=True)
class Part:
    """A strategy that fills a share of another's batch, but only with pairs that it is sure of."""

    strategy: str
    share: float
    eligible: Callable[[Pool], Flags]


@dataclass(frozen=True, slots=True)
class Strategy:
    """A way to choose pairs, with the words that describe it to the lead."""

    title: str
    about: str
    # Takes what `parts` leave of a batch.
    rank: Rank
    parts: tuple[Part, ...] = ()


DEFAULT_STRATEGY = "mix"
STRATEGIES = {
    "mix": Strategy(
        N_("Balanced and hard"),
        N_("The hard pairs that the search has found, then whatever the corpus lacks."),
        target_mix,
        (
            Part("hard-paraphrase", 0.45, _expected_to_be(1)),
            Part("hard-negative", 0.12, _expected_to_be(0)),
            Part("uncertainty", 0.12, lambda pool: pool.is_scored),
        ),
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
    """Name any reason that a round records for taking a pair."""
    others = {HELD_OUT: _("For dev and test, by the search alone"), WRITTEN: _("Newly written")}
    if name in STRATEGIES:
        return _(STRATEGIES[name].title)
    return others.get(name, _("Chosen by the lead"))
