"""One spacing of punctuation for text from any source."""

import re

# A word, with the marks inside a number or a date; an ellipsis; or any other mark.
_TOKEN = re.compile(r"[\w\u0300-\u036f]+(?:(?<=\d)[.,:/-]\d\w*)*|\.{2,}|\S")
_MARK = re.compile(r"[,.;:!?](?= |$)")


def has_spaced_punctuation(text: str) -> bool | None:
    """Say whether a space stands before each comma and stop, or return None if there is none."""
    spaced = [text[mark.start() - 1 : mark.start()] == " " for mark in _MARK.finditer(text)]
    return 2 * sum(spaced) >= len(spaced) if spaced else None


def spaced_punctuation(text: str) -> str:
    """Put a space on both sides of each mark, as vnPara does. Numbers such as 1.000 stay whole."""
    return " ".join(_TOKEN.findall(text))
