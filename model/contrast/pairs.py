"""Making contrast pairs from the sentences of other pairs."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from random import Random
from typing import NamedTuple

from corpus.records import Pair
from corpus.text.spelling import sentence_key
from model.conflicts.tokens import tokenize
from model.contrast.edits import EDITS, keep_meaning

MEANING_KEPT = "small-edit"
# In a longer sentence one edit is a needle in a haystack, and slow to read for people and models.
_CHARACTERS = range(25, 220)


class Contrast(NamedTuple):
    pair: Pair
    kind: str


def contrast_pairs(pairs: Sequence[Pair], count: int, *, seed: int = 0) -> list[Contrast]:
    """Up to `count` pairs, the rules taking turns, and a third of them or so paraphrases.

    Each holds a sentence of `pairs` and its edit, and keeps that sentence's group and split. Test
    pairs and pairs made by rule give none. Edits depend only on the sentence and the seed.
    """
    sources = {
        sentence: pair
        for pair in pairs
        if pair.split != "test" and pair.origin != "rule"
        for sentence in (pair.sentence1, pair.sentence2)
        if len(sentence) in _CHARACTERS
    }
    made = {kind: _of_kind(kind, sources, seed) for kind in EDITS}
    turns = zip_longest(*made.values(), made[MEANING_KEPT], made[MEANING_KEPT])
    return list(islice(filter(None, chain.from_iterable(turns)), count))


def _of_kind(kind: str, sources: dict[str, Pair], seed: int) -> Iterator[Contrast]:
    def rank(sentence: str) -> bytes:
        return hashlib.blake2b(f"{seed} {kind} {sentence}".encode(), digest_size=8).digest()

    for sentence in sorted(sources, key=rank):
        random = Random(rank(sentence))
        edits = list(EDITS[kind](tokenize(sentence), random))
        if not edits:
            continue
        edited = random.choice(edits)
        if kind != MEANING_KEPT and random.random() < 0.5:
            # Or else a model learns that one changed word means "no", and several mean "yes".
            edited = next(keep_meaning(tokenize(edited), random), edited)
        if sentence_key(edited) != sentence_key(sentence):
            source, label = sources[sentence], int(kind == MEANING_KEPT)
            yield Contrast(
                Pair(sentence, edited, label, source.group, source.split, origin="rule"), kind
            )
