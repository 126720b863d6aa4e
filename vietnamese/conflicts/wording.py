"""Denials, opposite words and swapped roles between two sentences."""

from collections.abc import Iterator

from vietnamese.conflicts.matching import MOST_MENTIONS, Conflict, Mention, same_neighbours
from vietnamese.negation import denied_places, negations
from vietnamese.opposites import OPPOSED, OPPOSITES
from vietnamese.roles import swapped_roles
from vietnamese.tokens import Phrase, Span, Tokens


def wording_conflicts(first: Tokens, second: Tokens) -> list[Conflict]:
    found = [*_denials(first, second), *(one.turned() for one in _denials(second, first))]
    antonyms = list(dict.fromkeys(_antonyms(first, second)))
    for here, there in swapped_roles(first, second):
        swap = Conflict("role", first.quote(here), second.quote(there), in_place=True)
        # Two reversals cancel out: "A cao hơn B" says "B thấp hơn A".
        inside = [c for c in antonyms if c.first in swap.first and c.second in swap.second]
        antonyms = [c for c in antonyms if c not in inside]
        found += [] if inside else [swap]
    return found + antonyms


def _denials(denying: Tokens, other: Tokens) -> Iterator[Conflict]:
    """Yield what the first sentence denies and the other states."""
    if len(own := negations(denying)) <= len(negations(other)):
        return
    denied = denied_places(other)
    for span in own[:MOST_MENTIONS]:
        ranked = [
            (same_neighbours(Mention(denying, span), Mention(other, place)), place)
            for place in other.find((denying.at(span.end - 1),))[:MOST_MENTIONS]
        ]
        same, place = max(ranked, default=(0, span))
        if same and place.start not in denied:
            quotes = _with_next(denying, span), _with_next(other, place)
            yield Conflict("negation", *quotes, in_place=same >= 2)


def _with_next(tokens: Tokens, span: Span) -> str:
    # Most Vietnamese words have two syllables.
    return tokens.quote(Span(span.start, span.end + tokens.at(span.end).isalpha()))


def _antonyms(first: Tokens, second: Tokens) -> Iterator[Conflict]:
    right, denied = _surplus(second, first), (denied_places(first), denied_places(second))
    for phrase, here in _surplus(first, second):
        for there in (one for opposite, one in right if opposite in OPPOSITES[phrase]):
            same = same_neighbours(here, there)
            # "không tăng" does not contradict "giảm".
            alike = (here.span.start in denied[0]) == (there.span.start in denied[1])
            # At the start of a sentence, trước and sau only link it to the one before.
            links = same < 2 and {here.written, there.written} & {"Trước", "Sau"}
            if same and alike and not links:
                yield Conflict("antonym", here.written, there.written, in_place=same >= 2)


def _surplus(tokens: Tokens, other: Tokens) -> list[tuple[Phrase, Mention]]:
    """Return the words with an opposite that `tokens` has more often than `other`."""
    found = list(OPPOSED.within(tokens))
    distinct = list(dict.fromkeys(phrase for phrase, _span in found))[: 2 * MOST_MENTIONS]
    more = {one for one in distinct if len(tokens.find(one)) > len(other.find(one))}
    return [(one, Mention(tokens, span)) for one, span in found if one in more][:MOST_MENTIONS]
