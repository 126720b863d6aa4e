"""How often a round may use one sentence and one topic."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from corpus.pairs.variants import Variants
from model.selection.pool import MinedPair


@dataclass(slots=True)
class Caps:
    """Counts a round's mined pairs. Variants of a sentence count as that sentence."""

    per_sentence: int
    per_topic: int
    # For each sentence, those that the search has confirmed to say the same.
    same_statement: Mapping[str, Sequence[str]] = field(default_factory=dict)
    _variants: Variants = field(default_factory=Variants)
    _sentences: Counter[int] = field(default_factory=Counter)
    _topics: Counter[int | None] = field(default_factory=Counter)
    _pairs: set[frozenset[int]] = field(default_factory=set)

    def allow(self, pair: MinedPair, *, twins: bool = False) -> bool:
        """Say whether the pair is within the caps. A twin rewords a pair that has been taken."""
        if pair.topic is not None and self._topics[pair.topic] >= self.per_topic:
            return False
        families = self._families(pair)
        is_free = all(self._sentences[family] < self.per_sentence for family in families)
        return is_free and (twins or self._pairs.isdisjoint(self._rewordings(pair)))

    def use(self, pair: MinedPair) -> None:
        self._topics[pair.topic] += 1
        self._sentences.update(self._families(pair))
        self.remember(pair)

    def remember(self, pair: MinedPair) -> None:
        """Note a pair of an earlier round, so that its twins are passed over."""
        self._pairs.add(self._families(pair))

    def _rewordings(self, pair: MinedPair) -> set[frozenset[int]]:
        """Return the pair, with either sentence also replaced by each of its paraphrases."""
        sides = ([text, *self.same_statement.get(text, ())] for text in pair[1:])
        return {self._families(MinedPair(pair.topic, *both)) for both in product(*sides)}

    def _families(self, pair: MinedPair) -> frozenset[int]:
        return frozenset(self._variants.family(pair.topic, text) for text in pair[1:])
