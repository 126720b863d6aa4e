"""Filling one batch from a pool: the random share, the strategies, the caps and the shuffle."""

import math
from collections import Counter
from dataclasses import dataclass, field

from numpy.random import Generator

from model.selection.pool import UNCAPPED, Mix, Pool
from model.selection.strategies import STRATEGIES, find_strategy

# No topic takes more of a batch than this while other topics have pairs to offer.
TOPIC_SHARE = 0.05
FALLBACK = "target-mix"


@dataclass(slots=True)
class Caps:
    """How often a round may use one sentence and one topic, and how often it has."""

    per_sentence: int
    per_topic: int
    sentences: Counter[int] = field(default_factory=Counter)
    topics: Counter[int] = field(default_factory=Counter)

    def allow(self, topic: int, sentences: list[int]) -> bool:
        return self.topics[topic] < self.per_topic and all(
            self.sentences[sentence] < self.per_sentence for sentence in sentences
        )

    def use(self, topic: int, sentences: list[int]) -> None:
        if topic != UNCAPPED:
            self.topics[topic] += 1
        self.sentences.update(sentence for sentence in sentences if sentence != UNCAPPED)


def fill_batch(
    pool: Pool,
    count: int,
    *,
    strategy: str,
    random_share: float,
    mix: Mix,
    caps: Caps,
    rng: Generator,
) -> list[tuple[int, str]]:
    """Up to `count` (position in the pool, strategy that chose it), shuffled.

    `mix` and `caps` are updated with what is chosen.
    """
    parts = find_strategy(strategy).parts
    bands, topics, sentences = pool.band.tolist(), pool.topic.tolist(), pool.sentences.tolist()
    chosen: dict[int, str] = {}
    by_topic: Counter[int] = Counter()

    def take(name: str, wanted: int, topic_quota: int) -> bool:
        """Add pairs until the batch has `wanted`. True if a larger quota would add more."""
        crowded = False
        if len(chosen) >= wanted:
            return False
        for position in STRATEGIES[name].rank(pool, mix, rng):
            topic = topics[position]
            if position in chosen or not caps.allow(topic, sentences[position]):
                continue
            if topic != UNCAPPED and by_topic[topic] >= topic_quota:
                crowded = True
                continue
            chosen[position] = name
            by_topic[topic] += 1
            caps.use(topic, sentences[position])
            mix.add(bands[position], pool.probability[position])
            if len(chosen) == wanted:
                return False
        return crowded

    def take_diverse(name: str, wanted: int) -> None:
        quota = math.ceil(max(TOPIC_SHARE, 1 / len(set(topics))) * count)
        while take(name, wanted, quota):
            quota *= 2

    if not topics:
        return []
    # Drawn first and without a quota, so that nothing the models prefer can bend the sample.
    drawn = count if strategy == "random" else math.ceil(round(random_share * count, 6))
    take("random", drawn, count)
    if strategy != "random":
        for name, share in parts.items():
            take_diverse(name, len(chosen) + int(share * (count - drawn)))
        take_diverse(FALLBACK if parts else strategy, count)
        take_diverse(FALLBACK, count)
        take("random", count, count)
    batch = list(chosen.items())
    return [batch[place] for place in rng.permutation(len(batch))]
