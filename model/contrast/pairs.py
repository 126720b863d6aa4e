"""Making contrast pairs from the sentences of other pairs."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from random import Random
from typing import NamedTuple

from corpus.compute.parallel import chunked
from corpus.records import Pair
from corpus.text.tagging import tag_sentences
from model.contrast.word_boundaries import WordBoundaries
from vietnamese.edits import RULES, Edit, changed, keep_meaning
from vietnamese.spelling import sentence_key
from vietnamese.tokens import Tokens, tokenize

MEANING_KEPT = "small-edit"
# In a longer sentence one edit is a needle in a haystack, and slow to read for people and models.
_CHARACTERS = range(25, 220)
_TAGGED_AT_ONCE = 32


class Contrast(NamedTuple):
    pair: Pair
    # The name of the rule that made it.
    kind: str


def contrast_pairs(pairs: Sequence[Pair], count: int, *, seed: int = 0) -> list[Contrast]:
    """Make up to `count` pairs, the rules taking turns, and a third of them or so paraphrases.

    Each holds a sentence of `pairs` and its edit, and keeps that sentence's group and split. Test
    pairs and pairs made by rule give none. Edits depend only on the sentence and the seed.
    """
    sources = {
        sentence: pair
        for pair in pairs
        if pair.split != "test" and pair.origin != "rule"
        for sentence in (pair.sentence1, pair.sentence2)
    }
    made = {kind: _of_kind(kind, sources, seed) for kind in RULES}
    turns = zip_longest(*made.values(), made[MEANING_KEPT], made[MEANING_KEPT])
    return list(islice(filter(None, chain.from_iterable(turns)), count))


def edited_by_rule(
    kind: str, sentences: Iterable[str], *, seed: int = 0
) -> Iterator[tuple[str, str]]:
    """Yield each sentence that a rule can edit, with its edit, in an order set by the seed."""

    def rank(sentence: str) -> bytes:
        return hashlib.blake2b(f"{seed} {kind} {sentence}".encode(), digest_size=8).digest()

    def proposals() -> Iterator[tuple[str, Tokens, list[Edit], Random]]:
        for sentence in sorted((one for one in sentences if len(one) in _CHARACTERS), key=rank):
            tokens, random = tokenize(sentence), Random(rank(sentence))
            if edits := list(RULES[kind](tokens, random)):
                yield sentence, tokens, edits, random

    # Finding the words is the slow step, so it waits until a rule has proposed something.
    for some in chunked(proposals(), _TAGGED_AT_ONCE):
        tagged = tag_sentences([sentence for sentence, *_rest in some])
        for (sentence, tokens, edits, random), tags in zip(some, tagged, strict=True):
            words = WordBoundaries(tokens.text, tags)
            if not (edits := [edit for edit in edits if all(map(words.allow, edit))]):
                continue
            changes = [] if kind == MEANING_KEPT else list(random.choice(edits))
            # Or else a model learns that one changed word means "no", and several mean "yes".
            if kind == MEANING_KEPT or random.random() < 0.5:
                changes += filter(words.allow, chain.from_iterable(keep_meaning(tokens, random)))
            if sentence_key(edited := changed(tokens.text, changes)) != sentence_key(sentence):
                yield sentence, edited


def _of_kind(kind: str, sources: dict[str, Pair], seed: int) -> Iterator[Contrast]:
    for sentence, edited in edited_by_rule(kind, sources, seed=seed):
        source, label = sources[sentence], int(kind == MEANING_KEPT)
        pair = Pair(sentence, edited, label, source.group, source.split, origin="rule")
        yield Contrast(pair, kind)
