"""Splitting a paragraph of Vietnamese news into sentences."""

import re
from bisect import bisect

from vietnamese.abbreviations import (
    ends_sentence,
    is_abbreviation,
    opens_sentence,
)
from vietnamese.spelling import display_text, is_vietnamese_syllable

_STOP = re.compile(r"""(?P<marks>\./\.|[.?!…]+)(?P<closers>(?:["'’»)\]]| ?”)*\.?)(?P<space> ?)""")
_TOKEN = re.compile(r"[^\W_]+(?:\.[^\W_]+)*$")
_FIRST_WORD = re.compile(r"""(?:[-–—•*+] ?)?["“‘'«(\[]*(?:\.\.\.|…)? ?([^\W_]+)""")
_ITEM_NUMBER = re.compile(
    r"(?:^(?:(?:Điều|Câu|Bước|Chương|Mục|Phần|Hình|Bảng) )?|[:;] )"
    r"(?:\d{1,2}(?:\.\d)*|[IVX]+|[a-e])$"
)
# An aside in brackets and the quoted name of a work stay whole, whatever marks they hold.
_KEPT_WHOLE = re.compile(
    r"\([^()]{1,200}\)"
    r"|(?i:phim|trình|khúc|hát|bài|sách|cuốn|đề|vở|phẩm|album|MV|show|tên|thi|thơ) "
    r"""(?:“[^“”.]{1,60}”|"[^".]{1,60}")"""
)
_DOMAIN_ENDINGS = ("vn", "com", "net", "org")
_CONTEXT = 60


def split_sentences(paragraph: str) -> list[str]:
    """Return the sentences in display form. A long quotation is split like any other text."""
    text = display_text(paragraph)
    # Starts and ends in turn: a position after an odd number of them lies inside a span.
    whole = [edge for span in _KEPT_WHOLE.finditer(text) for edge in span.span()]
    sentences = []
    start = 0
    for stop in _STOP.finditer(text):
        end = stop.end("closers")
        if end < len(text) and bisect(whole, end) % 2 == 0 and _is_boundary(text, start, stop):
            sentences.append(text[start:end])
            start = stop.end()
    if rest := text[start:]:
        sentences.append(rest)
    return sentences


def _is_boundary(text: str, start: int, stop: re.Match[str]) -> bool:
    before = text[max(start, stop.start() - _CONTEXT) : stop.start()]
    after = text[stop.end() : stop.end() + _CONTEXT]
    word = _FIRST_WORD.match(after)
    # Not `islower` on the first letter: a sentence may open with "iPhone".
    if word is None or (word[1].islower() and not word[1][0].isdigit()):
        return False
    if not any(character.isalnum() for character in before) or before.endswith(("“", ' "', "(")):
        return False
    marks, closers = stop["marks"], stop["closers"]
    token = found[0] if (found := _TOKEN.search(before[before.rfind(" ") + 1 :])) else ""
    if not stop["space"]:
        is_open = closers.endswith(('"', "'")) or _ITEM_NUMBER.search(before)
        return not is_open and _lacks_only_a_space(token, before, after)
    if after[0] in "-–—" and (closers or before.endswith(('"', "”"))):
        return False  # “Vì sao?” - Bộ trưởng hỏi.
    if marks != ".":
        is_ellipsis = marks[-1] in ".…" and marks != "./."
        return token != "Yahoo" and not (is_ellipsis and after[0] == "(")
    if _ITEM_NUMBER.search(before) and not closers:
        return False
    if closers in ("", ")") and is_abbreviation(token):
        return ends_sentence(before.removesuffix(token), token, after)
    return True


def _lacks_only_a_space(token: str, before: str, after: str) -> bool:
    """Accept "không quá nặng.Bản thân" and "năm 2025.Chủ", but not "tp.Huế" or "Man.Utd"."""
    first = re.match(r"“?([^\W\d_]{2,}|[ỞÝ])(?=[ ,])(?: (\w+))?", after)
    if first is None or (word := first[1]).lower() in _DOMAIN_ENDINGS:
        return False
    if token.endswith("HCM"):
        return word.istitle() and opens_sentence(word, first[2] or "")
    if is_abbreviation(token):
        return False
    is_year = re.fullmatch(r"(?:19|20)\d\d", token)
    if is_year or (token.islower() and len(token) > 1 and is_vietnamese_syllable(token)):
        return word[0].isupper()
    if not (word.istitle() and is_vietnamese_syllable(word)):
        return False
    if not token:
        return before.endswith(('"', "”", ")", "%"))
    is_word = len(token) > (1 if is_vietnamese_syllable(token) else 3) and not token.isupper()
    return is_word or token[-1].isdigit()
