"""What can be measured of a pair without understanding it: shared words, lengths and spelling."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from corpus.records import Pair
from corpus.text.measures import Floats, measure_pairs
from vietnamese.spelling import jaccard, syllables

# The columns of `surface_features`.
OVERLAP, LENGTHS = slice(0, 1), slice(1, 5)


def surface_features(pairs: Sequence[Pair]) -> Floats:
    """Return word overlap, the lengths, containment, shared bigrams and Bach's nine measures."""
    texts = sorted({text for pair in pairs for text in (pair.sentence1, pair.sentence2)})
    place, words = {text: n for n, text in enumerate(texts)}, list(map(syllables, texts))
    left, right = np.sort([(place[pair.sentence1], place[pair.sentence2]) for pair in pairs]).T
    own = [_of_two(words[one], words[other]) for one, other in zip(left, right, strict=True)]
    measures = measure_pairs(words, left, right)
    # Counts and distances have long tails, which would swamp the shares beside them.
    return np.hstack([own, np.log1p(measures)])


def _of_two(first: list[str], second: list[str]) -> list[float]:
    short, long = sorted((len(first), len(second)))
    ours, theirs = set(first), set(second)
    contained = sorted(len(ours & theirs) / max(len(one), 1) for one in (ours, theirs))
    bigrams = jaccard(set(pairwise(first)), set(pairwise(second)))
    lengths = [*np.log1p([short, long, long - short]), short / max(long, 1)]
    return [jaccard(ours, theirs), *lengths, *contained, bigrams]
