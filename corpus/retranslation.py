"""Showing a message that was stored in one language, such as a job's error, in the reader's."""

import re
from functools import cache, lru_cache
from string import Formatter

from corpus.language import _, catalogue, current_language

# A message with fewer characters of its own would match nearly any text.
_FEWEST_FIXED = 10
# Matching a text takes more than linear time, and no message is so long.
_LONGEST = 600


@lru_cache(maxsize=1024)
def _translated(text: str, written_in: str, language: str) -> str:
    for pattern, message in _patterns(written_in):
        if found := pattern.fullmatch(text):
            filled = []
            for words, name, layout, _conversion in Formatter().parse(_(message)):
                value = found[name] if name else ""
                if layout and "|" in layout:
                    value = layout.split("|")[value != "1"]
                elif layout:  # the two notations are each other's reverse
                    value = value.translate(str.maketrans(".,", ",."))
                filled += [words, value]
            return "".join(filled)
    return text


def retranslated(text: str, written_in: str) -> str:
    """Return a message that was stored in one language in the reader's, if it is a known one."""
    language = current_language()
    return (
        text
        if written_in == language or len(text) > _LONGEST
        else _translated(text, written_in, language)
    )


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """Pair each message with a pattern of its wording in a language, the wordiest first."""
    found = []
    for message in catalogue("vi"):
        parts = list(Formatter().parse(catalogue(language).get(message, message)))
        pattern, named = "", set()
        for words, name, layout, _conversion in parts:
            pattern += re.escape(words)
            if name and name not in named and "|" not in (layout or ""):
                pattern += f"(?P<{name}>.+?)"
                named.add(name)
            elif name:
                pattern += ".+?"
        length = sum(len(part[0]) for part in parts)
        if named == {part[1] for part in parts if part[1]} and (
            length > _FEWEST_FIXED or not named
        ):
            found.append((length, re.compile(pattern, re.DOTALL), message))
    return [one[1:] for one in sorted(found, key=lambda one: -one[0])]
