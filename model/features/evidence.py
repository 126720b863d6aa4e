"""What the search knows of a pair, and a few quick measures of its text, as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corpus.records import Pair
from model.base import Evidence, Scores, overlaps_of
from vietnamese.negation import negations
from vietnamese.spelling import jaccard, syllables
from vietnamese.tokens import tokenize

_NUMBER = re.compile(r"\d+")
_RELATION_GROUPS = (
    ("same", "nearly_same"),
    ("first_says_more", "second_says_more"),
    ("contradiction",),
)


def length_ratio(first: str, second: str) -> float:
    """Return the shorter sentence's length over the longer one's."""
    return min(len(first), len(second)) / max(len(first), len(second), 1)


def guess_by_overlap(wor: Scores) -> Scores:
    """Guess the probability of a paraphrase from word overlap alone."""
    return np.asarray(1 / (1 + np.exp(-10 * (wor - 0.5))))


def untrained_estimate(pairs: Sequence[Pair], evidence: Sequence[Evidence]) -> Scores:
    """Return the search's probability where it has one, and a guess by overlap elsewhere."""
    guesses = guess_by_overlap(overlaps_of(pairs))
    return np.array([e.get("meaning", guess) for e, guess in zip(evidence, guesses, strict=True)])


def evidence_features(pairs: Sequence[Pair], evidence: Sequence[Evidence]) -> NDArray[np.float64]:
    """Return a row for each pair, the same whichever way round it is given."""
    return np.array(
        [_text_features(p) + _search_features(e) for p, e in zip(pairs, evidence, strict=True)]
    )


@dataclass(frozen=True)
class StateScale:
    """Standardises the hidden states of one entailment model. Those of another mean nothing."""

    reader: str = ""
    mean: list[float] = field(default_factory=list)
    spread: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, evidence: Sequence[Evidence]) -> "StateScale":
        readers = Counter(one["reader"] for one in evidence if one.get("state"))
        if not readers:
            return cls()
        [(reader, _count)] = readers.most_common(1)
        states = np.ma.masked_equal(_states(evidence, reader)[1], 0)
        spread = np.maximum(states.std(axis=0).filled(1), 0.05)
        return cls(reader, states.mean(axis=0).filled(0).tolist(), spread.tolist())

    def scaled(self, evidence: Sequence[Evidence]) -> tuple[list[int], NDArray[np.float64]]:
        """Return the positions that have a state, and their scaled states. Unread parts stay 0."""
        read, states = _states(evidence, self.reader)
        states = states.reshape(len(read), len(self.mean))
        return read, (states != 0) * (states - self.mean) / self.spread


def _states(evidence: Sequence[Evidence], reader: str) -> tuple[list[int], NDArray[np.float64]]:
    read = [n for n, one in enumerate(evidence) if one.get("state") and one["reader"] == reader]
    return read, np.array([np.frombuffer(evidence[n]["state"], np.float16) for n in read], float)


def _text_features(pair: Pair) -> list[float]:
    first, numbers, denies = _tokens(pair.sentence1)
    second, other_numbers, other_denies = _tokens(pair.sentence2)
    own_words = sorted([len(first - second), len(second - first)])
    own_numbers = bool(numbers - other_numbers), bool(other_numbers - numbers)
    return [
        jaccard(first, second),
        length_ratio(pair.sentence1, pair.sentence2),
        *np.log1p(own_words),
        any(own_numbers),
        all(own_numbers),
        denies != other_denies,
    ]


def _search_features(evidence: Evidence) -> list[float]:
    """Turn a reading into numbers, 0 where unknown. The first two say how far the search got."""
    relation = evidence.get("relation")
    directions = [evidence[way] for way in ("forward", "backward") if evidence.get(way) is not None]
    return [
        bool(evidence),
        bool(relation),
        evidence.get("cosine", 0.8) - 0.8,
        min(evidence.get("conflicts", 0), 3),
        min(directions, default=0),
        evidence.get("contradiction") or 0,
        *(relation in names for names in _RELATION_GROUPS),
    ]


@lru_cache(maxsize=10_000)
def _tokens(text: str) -> tuple[frozenset[str], frozenset[str], bool]:
    """Return a sentence's syllables, its figures, and whether it denies something."""
    figures = frozenset(n.lstrip("0") for n in _NUMBER.findall(text))
    return frozenset(syllables(text)), figures, bool(negations(tokenize(text)))
