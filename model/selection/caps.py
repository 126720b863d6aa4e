"""How often a round may use one sentence and one topic."""

from collections import Counter
from dataclasses import dataclass, field

from corpus.pairs.variants import Variants
from model.selection.pool import MinedPair


@dataclass(slots=True)
class Caps:
    """Counts a round's mined pairs. Variants of a sentence count as that sentence."""

    per_sentence: int
    per_topic: int
    _variants: Variants = field(default_factory=Variants)
    _sentences: Counter[int] = field(default_factory=Counter)
    _topics: Counter[int | None] = field(default_factory=Counter)
    _pairs: set[frozenset[int]] = field(default_factory=set)

    def allow(self, pair: MinedPair, *, twins: bool = False) -> bool:
        """Say whether the pair fits. A twin is a variant of a pair that has been taken."""
        if pair.topic is not None and self._topics[pair.topic] >= self.per_topic:
            return False
        families = self._families(pair)
        is_free = all(self._sentences[family] < self.per_sentence for family in families)
        return is_free and (twins or families not in self._pairs)

    def use(self, pair: MinedPair) -> None:
        self._topics[pair.topic] += 1
        self._sentences.update(self._families(pair))
        self.remember(pair)

    def remember(self, pair: MinedPair) -> None:
        """Learn of a pair of an earlier round, so that its twins wait."""
        self._pairs.add(self._families(pair))

    def _families(self, pair: MinedPair) -> frozenset[int]:
        return frozenset(self._variants.family(pair.topic, text) for text in pair[1:])
