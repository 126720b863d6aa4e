"""Where a sentence denies something."""

from vietnamese.lexicon import WordLists
from vietnamese.tokens import Span, Tokens

_LISTS = WordLists("negation")
_NEGATORS, _AUXILIARIES = _LISTS.words("negators"), _LISTS.words("auxiliaries")
_IDIOMS = _LISTS.phrases("idioms")
_REFUTATIONS = _LISTS.phrases("refutations")
_DENIALS = _LISTS.phrases("denying_verbs", "refutations")
_REACH = 3


def negations(tokens: Tokens) -> list[Span]:
    """Return each negator, up to and including the first word that it denies."""
    idioms = {index for _phrase, span in _IDIOMS.within(tokens) for index in range(*span)}
    found = []
    for index, word in enumerate(tokens.words):
        # With nothing after it, the word asks a question.
        if word in _NEGATORS and index not in idioms and tokens.at(index + 1).isalnum():
            denied = index + 1
            while tokens.at(denied) in _AUXILIARIES and tokens.at(denied + 1).isalnum():
                denied += 1
            found.append(Span(index, denied + 1))
    return found


def refutations(tokens: Tokens) -> list[Span]:
    """Return the words that call a claim false, such as "bác bỏ"."""
    return [span for _phrase, span in _REFUTATIONS.within(tokens)]


def denied_places(tokens: Tokens) -> set[int]:
    """Return the tokens within reach of a negator, or of a verb such as "từ chối"."""
    ends = [span.end - 1 for span in negations(tokens)]
    ends += [span.end - 1 for span in tokens.find(("không", "ít"))]
    ends += [span.end for _phrase, span in _DENIALS.within(tokens)]
    return {index for end in ends for index in range(end, end + _REACH)}
