"""Finding the clauses of a sentence that the other sentence lacks, and cutting them off."""

import re
from itertools import combinations, pairwise

from corpus.text.differences import Span
from vietnamese.spelling import jaccard, syllables

# A clause of which the other sentence has less than this share of syllables has no counterpart.
_MATCHED_SHARE = 0.3
_SHORTEST_CUT = 7
# Every run of clauses is tried, so a text that is no sentence gets no suggestion.
_MOST_CLAUSES = 30
_BRACKETED = re.compile(r" ?\([^()]*\)")
_BOUNDARY = re.compile(
    r"\([^()]*\)|(?P<end>[,;:] | [-–] | (?=(?:nhưng|khiến|nhằm|đồng thời|sau khi|trước khi) ))"
)


def unmatched_clauses(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """Return the spans of each sentence that have no counterpart in the other."""
    return _unmatched(first, second), _unmatched(second, first)


def suggest_cut(first: str, second: str) -> tuple[str, str] | None:
    """Return the pair without the unmatched clauses at its ends, or None if it has none."""
    cut = _cut(first, second), _cut(second, first)
    return None if cut == (first, second) else cut


def _clauses(text: str) -> list[tuple[int, int]]:
    """Return where each clause starts and ends. Commas inside brackets end none."""
    breaks = [found.span() for found in _BOUNDARY.finditer(text) if found["end"]]
    edges = [(0, 0), *breaks, (len(text), len(text))]
    return [(before[1], after[0]) for before, after in pairwise(edges) if before[1] < after[0]]


def _unmatched(text: str, other: str) -> list[Span]:
    theirs = set(syllables(other))
    return [
        Span(start, end, "word")
        for start, end in _clauses(text)
        if _lacks_counterpart(text[start:end], theirs)
    ]


def _lacks_counterpart(clause: str, theirs: set[str]) -> bool:
    own = set(syllables(clause))
    return len(own & theirs) < _MATCHED_SHARE * len(own)


def _cut(text: str, other: str) -> str:
    theirs = set(syllables(other))
    bare = _BRACKETED.sub(lambda m: "" if _lacks_counterpart(m[0], theirs) else m[0], text)
    clauses = _clauses(bare)
    matched = [clause for clause in clauses if not _lacks_counterpart(bare[slice(*clause)], theirs)]
    if not matched or len(clauses) > _MOST_CLAUSES:
        return text
    runs = [*matched, *((first[0], last[1]) for first, last in combinations(matched, 2))]
    parts = (bare[start:end] for start, end in runs)
    whole = [part for part in parts if _stands_alone(part)]
    best = max(whole, key=lambda part: jaccard(set(syllables(part)), theirs), default=text)
    if best == text:
        return text
    return best[0].upper() + best[1:] + ("" if best[-1] in '.!?…"”' else ".")


def _stands_alone(part: str) -> bool:
    quotes_closed = part.count('"') % 2 == 0 and part.count("“") == part.count("”")
    return len(syllables(part)) >= _SHORTEST_CUT and quotes_closed
