"""The kinds of fact that a writer could change in a sentence, and edits that fit two sentences."""

from collections.abc import Iterator
from random import Random

from vietnamese.dates import PARTS_OF_THE_DAY
from vietnamese.edits import RULES, Change, changed
from vietnamese.gist import MOST_CHARACTERS, gist_of
from vietnamese.lexicon import WordLists
from vietnamese.names import names
from vietnamese.negation import negations
from vietnamese.numbers import quantities
from vietnamese.opposites import OPPOSED
from vietnamese.tokens import Tokens, phrase_of, tokenize

_LISTS = WordLists("edits")
_MARKERS = {kind: _LISTS.phrases(kind) for kind in ("time", "certainty", "scope")}
_RULE_FOR = {"number": "number", "name": "name", "opposite": "antonym", "roles": "role"}


def changeable(sentence: str) -> set[str]:
    """Name what could be changed in the news that a sentence tells, its source aside."""
    tokens = tokenize(gist_of(sentence).text)
    named = len(names(tokens))
    has = {kind: any(phrases.within(tokens)) for kind, phrases in _MARKERS.items()} | {
        "roles": named > 1,
        "name": named > 0,
        "number": any(not one.doubtful for one in quantities(tokens)),
        "opposite": any(OPPOSED.within(tokens)),
        "affirmation" if negations(tokens) else "negation": True,
    }
    has["time"] |= not PARTS_OF_THE_DAY.isdisjoint(tokens.words)
    return {kind for kind, is_there in has.items() if is_there}


def edit_of_both(first: str, second: str, kind: str) -> tuple[str, str] | None:
    """Return both sentences with the same words replaced, if a rule of this kind finds such."""
    sides = [tokenize(text[:MOST_CHARACTERS]) for text in (first, second)]
    if kind not in _RULE_FOR or max(len(first), len(second)) > MOST_CHARACTERS:
        return None
    for own, other in (sides, sides[::-1]):
        for edit in RULES[_RULE_FOR[kind]](own, Random(first)):
            mirrored = [one for change in edit for one in _mirrored(change, own, other)]
            if len(mirrored) == len(edit):
                both = changed(own.text, edit), changed(other.text, mirrored)
                return both if own is sides[0] else (both[1], both[0])
    return None


def _mirrored(change: Change, own: Tokens, other: Tokens) -> Iterator[Change]:
    """Yield the same change in the other sentence, if that has the words just once."""
    places = other.find(phrase_of(own.text[change.start : change.stop]))
    if len(places) == 1:
        place = other.characters(places[0])
        yield Change(place.start, place.stop, change.text)
