"""Where a sentence denies something."""

from vietnamese.lexicon import DENIALS, NOT_NEGATIONS
from vietnamese.tokens import Span, Tokens

_NEGATORS = {"không", "chưa", "chẳng", "đừng"}
# Between a negator and what it denies: không (hề được) báo trước.
_HELPERS = {"hề", "thể", "được", "bị", "còn", "phải", "có", "từng", "bao", "giờ", "đã", "sẽ", "là"}
_REACH = 3


def negations(tokens: Tokens) -> list[Span]:
    """Each negator, up to and including the first word that it denies."""
    idioms = {index for _phrase, span in NOT_NEGATIONS.within(tokens) for index in range(*span)}
    found = []
    for index, word in enumerate(tokens.words):
        # With nothing after it, the word asks a question.
        if word in _NEGATORS and index not in idioms and tokens.at(index + 1).isalnum():
            denied = index + 1
            while tokens.at(denied) in _HELPERS and tokens.at(denied + 1).isalnum():
                denied += 1
            found.append(Span(index, denied + 1))
    return found


def denied_places(tokens: Tokens) -> set[int]:
    """The tokens within reach of a negator, or of a verb such as "từ chối"."""
    ends = [span.end - 1 for span in negations(tokens)]
    ends += [span.end - 1 for span in tokens.find(("không", "ít"))]
    ends += [span.end for _phrase, span in DENIALS.within(tokens)]
    return {index for end in ends for index in range(end, end + _REACH)}
