"""The words and numbers that one sentence of a pair has and the other lacks."""

import re
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from vietnamese.spelling import fold

_TOKEN = re.compile(r"(?P<number>\d+(?:[.,:/]\d+)*)|[^\W\d_]+")
# Aligning takes quadratic time, and only an imported text that is no sentence is so long.
_LONGEST_ALIGNED = 300
_folded = lru_cache(maxsize=20_000)(fold)


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a sentence, by its offsets in code points."""

    start: int
    end: int
    kind: Literal["word", "number"]


def differences(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """Return what to highlight in each sentence. A word that has only moved is no difference."""
    tokens = [list(_TOKEN.finditer(text)) for text in (first, second)]
    ones, others = ([_folded(token[0]) for token in some] for some in tokens)
    return _extra(first, tokens[0], ones, others), _extra(second, tokens[1], others, ones)


def _extra(text: str, tokens: list[re.Match[str]], own: list[str], theirs: list[str]) -> list[Span]:
    spare = Counter(own) - Counter(theirs)
    aligned: set[int] = set()
    # Of two "không" where the other sentence has one, mark the one that has no counterpart.
    if not spare.keys().isdisjoint(theirs):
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
