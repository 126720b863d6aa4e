"""The clauses of a sentence, and which of them can be left out without losing its main verb."""

import re
from collections.abc import Sequence
from itertools import pairwise

from vietnamese.lexicon import WordLists
from vietnamese.spelling import fold

_WORDS = WordLists("clauses")
_LINKING, _PREDICATE = _WORDS.pattern("linking"), _WORDS.pattern("predicate")
_ADVERBIAL = WordLists("grammar").pattern("adverbial")
_BOUNDARY = re.compile(rf"\([^()]*\)|(?P<end>[,;:] | [-–] | (?={_LINKING} ))")
_SETS_THE_SCENE = re.compile(
    rf"(?:{_ADVERBIAL}|sáng|trưa|chiều|tối|đêm|khoảng|tuy nhiên|ngoài ra)\b"
)
_DEPENDS = re.compile(rf"(?:{_LINKING}|{_WORDS.pattern('dependent')})\b")
_HAS_VERB = re.compile(rf"\b{_PREDICATE}\b")


def clause_spans(text: str) -> list[tuple[int, int]]:
    """Return where each clause starts and ends. Commas inside brackets end none."""
    breaks = [found.span() for found in _BOUNDARY.finditer(text) if found["end"]]
    edges = [(0, 0), *breaks, (len(text), len(text))]
    return [(before[1], after[0]) for before, after in pairwise(edges) if before[1] < after[0]]


def stands_alone(clauses: Sequence[str], first: int, last: int) -> bool:
    """Say whether the clauses from `first` to `last` surely keep the subject and the main verb."""
    folded = [fold(clause) for clause in clauses]
    before, kept, after = folded[:first], folded[first : last + 1], folded[last + 1 :]
    if not (before or after):
        return True
    main = (one for one in kept if not (_DEPENDS.match(one) or _SETS_THE_SCENE.match(one)))
    return (
        all(map(_SETS_THE_SCENE.match, before))
        and not (before and (_DEPENDS.match(kept[0]) or _HAS_VERB.match(kept[0])))
        and any(map(_HAS_VERB.search, main))
        # A clause that opens with its verb has its subject in what is kept.
        and not any(map(_HAS_VERB.match, after))
    )
