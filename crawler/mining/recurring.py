"""Sorting the sentences that recur across topics into boilerplate and hard negatives."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple, Self

from corpus.pairs.bands import HIGH_OVERLAP
from corpus.pairs.storing import NewPair
from crawler.mining.sketches import template_of
from vietnamese.dates import DAY_WORD
from vietnamese.spelling import fold, jaccard, syllables

CROSS_TOPIC = "cross_topic"
VARIANT_OVERLAP = 0.5
# A sentence with a name or a figure is boilerplate only if it is in this many topics, since two
# related stories may share it as background.
BOILERPLATE_TOPICS = 3
HARD_NEGATIVES_PER_SENTENCE = 3

# Dates, times, addresses and telephone numbers vary in boilerplate too.
_NO_FIGURE = re.compile(
    rf"\b(?:{DAY_WORD}|tháng|năm|lúc|quận|phường|q|p)"
    r"[ .(]+\d[\d./:h-]*|\b\d\d?/\d\d?(?:/\d+)?\b|\b\d\d?(?:h|:)\d*\b|\b(?:0|1[89]00)[\d. ]{4,}"
)
# The digits of "U23" or "MS804" belong to a name.
_NUMBER = re.compile(r"(?<!\w)\d+(?:[.,]\d+)*")
_NAME = re.compile(r"(?<=[\w,] )[^\W\d_][^\W_]*")


class _Facts(NamedTuple):
    words: frozenset[str]
    template: frozenset[str]
    figures: tuple[str, ...]
    names: frozenset[str]

    @classmethod
    def of(cls, sentence: str) -> Self:
        numbers = _NUMBER.findall(_NO_FIGURE.sub(" ", fold(sentence)))
        return cls(
            frozenset(map(sys.intern, syllables(sentence))),
            frozenset(map(sys.intern, template_of(sentence))),
            tuple(sorted(number.replace(",", ".") for number in numbers)),
            frozenset(syllables(" ".join(w for w in _NAME.findall(sentence) if w[0].isupper()))),
        )

    def has_other_figures(self, other: "_Facts") -> bool:
        mine, theirs = Counter(self.figures), Counter(other.figures)
        return bool(mine - theirs and theirs - mine)

    def has_other_names(self, other: "_Facts") -> bool:
        return bool(self.names - other.words and other.names - self.words)


@dataclass(frozen=True, slots=True)
class Recurring:
    boilerplate: set[int]
    # The closest first.
    hard_negatives: list[NewPair]


def sort_out_variants(
    variants: Iterable[tuple[int, int, int, int]], texts: Mapping[int, str], *, known: Set[int]
) -> Recurring:
    """Sort the near-identical sentences of different topics into boilerplate and hard negatives.

    `variants` are as `likely_variants` gives them, and `known` is boilerplate already.
    """
    facts = {sentence: _Facts.of(text) for sentence, text in texts.items()}
    topics_of: defaultdict[int, set[int]] = defaultdict(set)
    alike, templated = [], []
    for first, first_topic, second, second_topic in variants:
        one, other = facts[first], facts[second]
        if jaccard(one.template, other.template) < VARIANT_OVERLAP:
            continue
        other_figures = one.has_other_figures(other)
        other_names = one.has_other_names(other)
        # Other names alone make no other fact ("police in X are investigating"), unless the
        # sentence has figures (the same score in two matches).
        if not other_figures and not (one.figures and other_names):
            alike.append((first, second))
            for sentence in (first, second):
                topics_of[sentence].update((first_topic, second_topic))
        overlap = jaccard(one.words, other.words)
        if HIGH_OVERLAP <= overlap < 1 and (other_figures or other_names):
            topics = (first_topic, second_topic)
            templated.append(NewPair(first, second, overlap, CROSS_TOPIC, topics))

    certain = set(known) | {
        sentence
        for sentence, topics in topics_of.items()
        if len(topics) >= BOILERPLATE_TOPICS
        or not (facts[sentence].figures or facts[sentence].names)
    }
    boilerplate = certain.union(*(pair for pair in alike if not certain.isdisjoint(pair)))
    return Recurring(boilerplate, _closest_few(templated, boilerplate))


def _closest_few(pairs: list[NewPair], boilerplate: Set[int]) -> list[NewPair]:
    used: Counter[int] = Counter()
    kept = []
    for pair in sorted(pairs, key=lambda pair: -pair.wor):
        both = (pair.sentence1_id, pair.sentence2_id)
        if all(s not in boilerplate and used[s] < HARD_NEGATIVES_PER_SENTENCE for s in both):
            used.update(both)
            kept.append(pair)
    return kept
