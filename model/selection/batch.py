"""Filling one batch from a pool: the random share, dev and test, and then the strategy."""

import math
from collections import Counter
from collections.abc import Mapping

from numpy.random import Generator
from rapidfuzz.distance import Indel

from corpus.pairs.bands import is_near_copy
from model.selection.caps import Caps
from model.selection.pool import Mix, Pool
from model.selection.strategies import DEFAULT_STRATEGY, HELD_OUT, STRATEGIES, find_strategy

# No topic takes more of a batch than this while other topics have pairs to offer.
TOPIC_SHARE = 0.05
NEAR_COPY_SHARE = 0.02
# One changed word or "53 m" for "53m" costs a short sentence much of its word overlap, so a pair
# with this share of its letters in common is a near-copy too, unless the search rules that out.
SAME_LETTERS, SURELY_DIFFERS = 0.82, 0.2
FALLBACK = "target-mix"
PAIRS_PER_RANKING = 12


def fill_batch(
    pool: Pool,
    count: int,
    *,
    strategy: str,
    random_share: float,
    held_out: Mapping[str, int],
    mix: Mix,
    caps: Caps,
    rng: Generator,
) -> list[tuple[int, str]]:
    """Return up to `count` of (position in the pool, why it was chosen), shuffled.

    `held_out` says how many should lie in dev and in test. `mix` and `caps` are updated.
    """
    find_strategy(strategy)
    batch = _Batch(pool, count, mix, caps, rng)
    if strategy != "random":
        # Drawn first, so that nothing the models prefer can bend the sample.
        batch.draw(math.ceil(round(random_share * count, 6)))
        # Test is next, so that not even its random numbers depend on what labels have taught.
        for split in sorted(held_out, reverse=True):
            batch.fill_held_out(split, held_out[split])
        batch.fill(pool, strategy, count, mix, spare=[pool.held_out(split) for split in held_out])
        for split in held_out:
            batch.fill_held_out(split, count)
    batch.draw(count)
    chosen = list(batch.chosen.items())
    return [chosen[place] for place in rng.permutation(len(chosen))]


class _Batch:
    """The pairs chosen so far, each with the reason, and the limits that they count against."""

    def __init__(self, pool: Pool, count: int, mix: Mix, caps: Caps, rng: Generator) -> None:
        self.pool, self.count, self.mix, self.caps, self.rng = pool, count, mix, caps, rng
        self.chosen: dict[int, str] = {}
        self._by_topic: Counter[int | None] = Counter()
        self._copies = 0
        topics = len({pair.topic for pair in pool.mined if pair}) or 1
        self._topic_quota = math.ceil(max(TOPIC_SHARE, 1 / topics) * count)

    def draw(self, until: int) -> None:
        """Add pairs at random until the batch has `until`."""
        for position in STRATEGIES["random"].rank(self.pool, self.mix, self.rng):
            if len(self.chosen) >= until:
                return
            pair = self.pool.mined[position]
            if position not in self.chosen and (not pair or self.caps.allow(pair, twins=True)):
                self._add(position, "random")

    def fill_held_out(self, split: str, wanted: int) -> None:
        """Bring dev or test to `wanted` pairs. No scorer has a say, and in test no label."""
        pool = self.pool.held_out(split)
        mix = Mix.even(self.mix.learner if split == "dev" else None)
        have = [position for position in self.chosen if pool.choosable[position]]
        for position in have:
            mix.add(pool.band[position], pool.probability[position])
        until = min(self.count, len(self.chosen) + wanted - len(have))
        self.fill(pool, DEFAULT_STRATEGY, until, mix, spare=[])

    def fill(self, pool: Pool, name: str, until: int, mix: Mix, *, spare: list[Pool]) -> None:
        """Add pairs by a strategy and its parts.

        Hard paraphrases are scarce, so those in the `spare` pools make up for any that are missing.
        """
        parts, places = STRATEGIES[name].parts, until - len(self.chosen)
        for part in parts:
            share = min(until, len(self.chosen) + round(part.share * places))
            for source in [pool, *spare] if part.strategy == "hard-paraphrase" else [pool]:
                self._take(source.only(part.eligible(source)), part.strategy, share, mix)
        if not parts:
            self._take(pool, name, until, mix)
        self._take(pool, FALLBACK, until, mix)

    def _take(self, pool: Pool, name: str, until: int, mix: Mix) -> None:
        """Add a strategy's best pairs, and double the topics' quota whenever it is in the way."""
        quota = self._topic_quota
        while len(self.chosen) < until:
            # The shallow learner changes its mind as the batch grows, so the ranking is made anew.
            step = min(until, len(self.chosen) + PAIRS_PER_RANKING) if mix.learner else until
            crowded = self._take_some(pool, name, step, mix, quota)
            if len(self.chosen) < step and not crowded:
                return
            quota *= 1 if len(self.chosen) == step else 2

    def _take_some(self, pool: Pool, name: str, until: int, mix: Mix, quota: int) -> bool:
        """Add the best pairs, and say whether one was passed over for its topic's `quota`."""
        crowded = False
        for position in STRATEGIES[name].rank(pool, mix, self.rng):
            pair = pool.mined[position]
            if position in self.chosen or not self._fits(position):
                continue
            if pair and pair.topic is not None and self._by_topic[pair.topic] >= quota:
                crowded = True
                continue
            self._add(position, name if pool.split[position] == "train" else HELD_OUT)
            if mix is not self.mix:
                mix.add(pool.band[position], pool.probability[position])
            if len(self.chosen) == until:
                break
        return crowded

    def _fits(self, position: int) -> bool:
        pair = self.pool.mined[position]
        if self._copies + 1 > NEAR_COPY_SHARE * self.count and self._reads_as_copy(position):
            return False
        return not pair or self.caps.allow(pair)

    def _reads_as_copy(self, position: int) -> bool:
        """Say whether a mined pair would read as one sentence printed twice."""
        if not (pair := self.pool.mined[position]):
            return False
        if is_near_copy(self.pool.wor[position]):
            return True
        letters = Indel.normalized_similarity(pair.sentence1.lower(), pair.sentence2.lower())
        return letters >= SAME_LETTERS and not self.pool.meaning[position] < SURELY_DIFFERS

    def _add(self, position: int, reason: str) -> None:
        self.chosen[position] = reason
        self.mix.add(self.pool.band[position], self.pool.probability[position])
        if pair := self.pool.mined[position]:
            self.caps.use(pair)
            self.mix.teach_learner(self.pool, position)
            self._by_topic[pair.topic] += 1
            self._copies += self._reads_as_copy(position)
