"""The gist of a sentence: its news, without what the guideline tells annotators to overlook.

Who reports it, linking words, ages and home towns do not keep two sentences from being
paraphrases. An entailment model counts them as facts, and they make its input longer.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from vietnamese.dates import DAY_WORD
from vietnamese.lexicon import WordLists
from vietnamese.negation import negations, refutations
from vietnamese.spelling import display_text
from vietnamese.tokens import tokenize

# Syllables that seldom carry a fact of their own.
LIGHT_SYLLABLES = WordLists("grammar").words("light")
# Far beyond any sentence. The rules read no further in a pasted page.
MOST_CHARACTERS = 2000
# What is left must still be a statement.
_FEWEST_WORDS = 5

_LISTS = WordLists("reporting")
_LINKS = re.compile(
    rf"^(?:{_LISTS.pattern('links')}\b(?: là)?,?"
    rf"|(?:{_LISTS.pattern('may_link')}|liên quan (?:đến|tới) vụ [^,]{{1,30}}"
    r"|như [^,]{0,40}(?:đưa tin|đã đưa|thông tin|phản ánh)),) ",
    re.IGNORECASE,
)
_SAYS = (
    rf"(?:{_LISTS.pattern('says')}|{_LISTS.pattern('may_say')}(?= ?(?:thêm|rằng|[,:.]|$)))"
    r"(?: thêm)?"
)
_TITLE = rf"(?:{_LISTS.pattern('offices')}|\w+ trưởng)\b"
_SOURCES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # “…”, ông Nam nói.
        rf"(?:(?<=[”\"])\.? ?[,–-]|,(?=[^,]{{1,45}}$)| [–-])[^”“\"]{{1,160}}? {_SAYS}\.?$",
        r", theo [^,]{1,30}$",
        # Chiều 9/3, đại diện Sở cho biết …
        rf"^[^”“\"]{{1,220}}? {_SAYS}(?: rằng| là)? ?[,:]? ",
        # Theo ông Nam, Giám đốc Sở, …
        rf"^{_LISTS.pattern('according_to')}"
        rf" [^,]{{1,110}}?(?:,| thì)(?: {_TITLE}[^,]{{1,80}},)? ",
    )
)
_NOT_A_SOURCE = _LISTS.phrases("not_a_source")
_WHO_OR_WHERE = re.compile(
    rf"(?:\b|(?<=\d)){_LISTS.pattern('asides')}\b|^(?:ngày )?\d\d?[/.-]\d\d?$"
)
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_AGE = re.compile(r", (?:\d\d? tuổi|(?:SN|sinh năm) \d{4})(?:,|(?=\.))")
_DAY_AND_MONTH = re.compile(rf"\b({DAY_WORD},? \d\d?)[.-](\d\d?)\b", re.IGNORECASE)
_LOOSE_MARK = re.compile(r" (?=[,.;:!?%)”])|(?<=[(“]) ")
_QUOTES = re.compile('[“”"]')


class Gist(NamedTuple):
    text: str
    # What was taken out, apart from linking words: who reports it, and ages and addresses.
    sources: tuple[str, ...]
    details: tuple[str, ...]


def tightened(sentence: str) -> str:
    """Remove the spaces that tokenised corpora put around punctuation."""
    return _LOOSE_MARK.sub("", display_text(sentence))


def _only_names_a_source(clause: str) -> bool:
    """Say whether a clause is neutral. One that denies, doubts or reasons is part of the news."""
    tokens = tokenize(clause)
    return not (negations(tokens) or refutations(tokens) or any(_NOT_A_SOURCE.within(tokens)))


@lru_cache(maxsize=20_000)
def gist_of(sentence: str) -> Gist:
    """Take the source, linking words, ages and addresses out of a sentence."""
    sources: list[str] = []
    details: list[str] = []

    def without(pattern: re.Pattern[str], text: str, removed: list[str]) -> str:
        found = pattern.search(text)
        if found is None or (removed is sources and not _only_names_a_source(found[0])):
            return text
        rest = text[: found.start()] + text[found.end() :]
        if len(rest.split()) < _FEWEST_WORDS:
            return text
        removed.append(found[0].strip(" ,.:–-"))
        return rest

    def unbracketed(found: re.Match[str]) -> str:
        if not (found[1][:1].isupper() or _WHO_OR_WHERE.search(found[1])):
            return found[0]
        details.append(found[1])
        return ""

    whole = tightened(sentence)[:MOST_CHARACTERS]
    text = without(_AGE, _BRACKETS.sub(unbracketed, whole), details)
    for source in _SOURCES:
        text = without(source, without(_LINKS, text, []), sources)
    text = without(_LINKS, _QUOTES.sub("", text).strip(), [])
    text = _DAY_AND_MONTH.sub(r"\1/\2", text).rstrip(" ,.") or whole
    ending = "" if text[-1:] in ".!?…" else "."
    return Gist(f"{text[:1].upper()}{text[1:]}{ending}", tuple(sources), tuple(details))
