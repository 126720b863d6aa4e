"""The words and numbers that one sentence of a pair has and the other lacks."""

import re
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from corpus.text.spelling import fold

_TOKEN = re.compile(r"(?P<number>\d+(?:[.,:/]\d+)*)|[^\W\d_]+")
# Aligning takes quadratic time, and only an imported text that is no sentence is so long.
_LONGEST_ALIGNED = 300


@dataclass(frozen=True, slots=True)
class Span:
    """Offsets in code points."""

    start: int
    end: int
    kind: Literal["word", "number"]


def differences(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """What to highlight in each sentence. A word that has only moved is no difference."""
    return _extra(first, second), _extra(second, first)


def _extra(text: str, other: str) -> list[Span]:
    tokens = list(_TOKEN.finditer(text))
    own = [fold(token[0]) for token in tokens]
    theirs = [fold(token[0]) for token in _TOKEN.finditer(other)]
    spare = Counter(own) - Counter(theirs)
    # Of two "không" where the other sentence has one, mark the one that has no counterpart.
    matcher = SequenceMatcher(None, own[:_LONGEST_ALIGNED], theirs[:_LONGEST_ALIGNED], False)
    aligned = {a + step for a, _, size in matcher.get_matching_blocks() for step in range(size)}
    spans: list[Span] = []
    for place, token in enumerate(tokens):
        if place in aligned or not spare[own[place]]:
            continue
        spare[own[place]] -= 1
        start, end = token.span()
        if token["number"]:
            spans.append(Span(start, end, "number"))
        elif spans and spans[-1].kind == "word" and text[spans[-1].end : start] == " ":
            spans[-1] = Span(spans[-1].start, end, "word")
        else:
            spans.append(Span(start, end, "word"))
    return spans
