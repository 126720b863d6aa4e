"""The differences between two sentences that matter under the guideline, found by rule.

Who reports the news, rounding, abbreviations and other spellings of a date or a name are no
differences. Two numbers or names are set against each other only if they answer one question.
"""

import re
from functools import lru_cache

from vietnamese.conflicts.matching import Conflict
from vietnamese.conflicts.names import name_conflicts
from vietnamese.conflicts.numbers import moment_conflicts, number_conflicts
from vietnamese.conflicts.wording import wording_conflicts
from vietnamese.dates import take_dates, take_times
from vietnamese.gist import MOST_CHARACTERS, gist_of, tightened
from vietnamese.tokens import tokenize


@lru_cache(maxsize=4096)
def find_conflicts(sentence1: str, sentence2: str) -> tuple[Conflict, ...]:
    """Return the clashes and the one-sided facts, the same whichever sentence comes first."""
    if sentence1 > sentence2:
        return tuple(conflict.turned() for conflict in find_conflicts(sentence2, sentence1))
    one, other = (tightened(text)[:MOST_CHARACTERS] for text in (sentence1, sentence2))
    (first, dates1), (second, dates2) = take_dates(one, other), take_dates(other, one)
    (first, times1), (second, times2) = take_times(first), take_times(second)
    sides = tokenize(first), tokenize(second)
    found = [
        *moment_conflicts(dates1, dates2),
        *moment_conflicts(times1, times2),
        *number_conflicts(*sides),
        *name_conflicts(*sides),
        *wording_conflicts(*sides),
    ]
    news = (_in_the_news(conflict, sentence1, sentence2) for conflict in dict.fromkeys(found))
    return tuple(dict.fromkeys(c for c in news if c.first or c.second))


def _in_the_news(conflict: Conflict, sentence1: str, sentence2: str) -> Conflict:
    """Empty the side of a conflict that only names a source or, unless in place, a detail."""

    def kept(words: str, sentence: str) -> str:
        gist = gist_of(sentence)
        asides = gist.sources if conflict.in_place else gist.sources + gist.details
        if not any(words in aside for aside in asides):
            return words
        whole = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
        return "" if any(map(whole.search, asides)) and not whole.search(gist.text) else words

    first, second = kept(conflict.first, sentence1), kept(conflict.second, sentence2)
    if conflict.kind not in ("number", "name") and not (first and second):
        first = second = ""
    return Conflict(conflict.kind, first, second, conflict.in_place and bool(first and second))
