"""Finding the clauses of a sentence that the other sentence lacks, and cutting them off."""

import re
from itertools import combinations_with_replacement

from corpus.text.differences import Span
from vietnamese.clauses import clause_spans, stands_alone
from vietnamese.spelling import jaccard, syllables

# A clause of which the other sentence has less than this share of syllables has no counterpart.
_MATCHED_SHARE = 0.3
_SHORTEST_CUT = 7
# Every run of clauses is tried, so a text that is no sentence gets no suggestion.
_MOST_CLAUSES = 30
_BRACKETED = re.compile(r" ?\([^()]*\)")


def unmatched_clauses(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """Return the spans of each sentence that have no counterpart in the other."""
    return _unmatched(first, second), _unmatched(second, first)


def suggest_cut(first: str, second: str) -> tuple[str, str] | None:
    """Return the pair without the unmatched clauses at its ends, or None if it has none."""
    cut = _cut(first, second), _cut(second, first)
    return None if cut == (first, second) else cut


def _unmatched(text: str, other: str) -> list[Span]:
    theirs = set(syllables(other))
    return [
        Span(start, end, "word")
        for start, end in clause_spans(text)
        if _lacks_counterpart(text[start:end], theirs)
    ]


def _lacks_counterpart(clause: str, theirs: set[str]) -> bool:
    own = set(syllables(clause))
    return len(own & theirs) < _MATCHED_SHARE * len(own)


def _cut(text: str, other: str) -> str:
    theirs = set(syllables(other))
    bare = _BRACKETED.sub(lambda m: "" if _lacks_counterpart(m[0], theirs) else m[0], text)
    spans = clause_spans(bare)
    clauses = [bare[start:end] for start, end in spans]
    matched = [n for n, clause in enumerate(clauses) if not _lacks_counterpart(clause, theirs)]
    if not matched or len(clauses) > _MOST_CLAUSES:
        return text
    # An unmatched clause at either end stays if the rest cannot stand alone without it.
    ends = sorted({0, *matched, len(clauses) - 1})
    runs = (run for run in combinations_with_replacement(ends, 2) if stands_alone(clauses, *run))
    parts = (bare[spans[first][0] : spans[last][1]].strip() for first, last in runs)
    whole = [part for part in parts if _is_whole(part)]
    best = max(whole, key=lambda part: jaccard(set(syllables(part)), theirs), default=text)
    if best == text:
        return text
    return best[0].upper() + best[1:] + ("" if best[-1] in '.!?…"”' else ".")


def _is_whole(part: str) -> bool:
    quotes_closed = part.count('"') % 2 == 0 and part.count("“") == part.count("”")
    return len(syllables(part)) >= _SHORTEST_CUT and quotes_closed
