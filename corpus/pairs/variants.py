"""Finding a sentence's variants: outlets' copies with small changes, which count as one."""

from collections import defaultdict, deque
from collections.abc import Hashable

from vietnamese.spelling import jaccard, syllables

# From this word overlap on, two sentences of one topic are variants of each other.
VARIANT_OVERLAP = 0.7
# A sentence is compared with so many of its topic's latest families, which bounds the work.
FAMILIES_COMPARED = 1000


class Variants:
    """Sorts sentences into families, in the order in which it is shown them."""

    def __init__(self) -> None:
        self._families: dict[str, int] = {}
        self._founders: defaultdict[Hashable, deque[tuple[int, set[str]]]] = defaultdict(
            lambda: deque(maxlen=FAMILIES_COMPARED)
        )

    def family(self, topic: Hashable, text: str) -> int:
        """Return a number that this sentence shares with its variants, and with no other."""
        if text not in self._families:
            words, founders, new = set(syllables(text)), self._founders[topic], len(self._families)
            alike = (number for number, own in founders if jaccard(words, own) >= VARIANT_OVERLAP)
            self._families[text] = next(alike, new)
            if self._families[text] == new:
                founders.append((new, words))
        return self._families[text]
