"""A bounded sample of training pairs, for the features that are too slow to compute on all."""

import hashlib
from collections.abc import Sequence
from itertools import chain, zip_longest

from corpus.records import Pair


def stable_sample(pairs: Sequence[Pair], size: int, *, seed: int) -> list[int]:
    """Return the positions of up to `size` pairs, the classes taking turns.

    A pair's rank depends on its text alone, so another fold, or the same corpus with more labels,
    draws mostly the same pairs and finds them in the cache.
    """

    def rank(index: int) -> bytes:
        first, second = sorted((pairs[index].sentence1, pairs[index].sentence2))
        return hashlib.blake2b(f"{seed}\t{first}\t{second}".encode(), digest_size=8).digest()

    ranked = sorted(range(len(pairs)), key=rank)
    classes = ([index for index in ranked if pairs[index].label == label] for label in (1, 0))
    return [index for index in chain(*zip_longest(*classes)) if index is not None][:size]
