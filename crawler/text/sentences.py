"""Splitting a paragraph of Vietnamese news into sentences."""

import re
from bisect import bisect

from corpus.text.spelling import display_text
from crawler.text.abbreviations import ends_sentence, is_abbreviation, is_vietnamese_syllable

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
_CONTEXT = 60


def split_sentences(paragraph: str) -> list[str]:
    """The sentences in display form. A long quotation is split like any other text."""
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
        return _lacks_only_a_space(token, after) and not closers.endswith(('"', "'"))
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


def _lacks_only_a_space(token: str, after: str) -> bool:
    """As in "không quá nặng.Bản thân", but not in "tp.Huế", "Man.Utd" or "vnexpress.Net"."""
    first = re.match(r"[^\W\d_]+(?= )", after)
    return (
        first is not None
        and first[0].istitle()
        and len(first[0]) > 1
        and len(token) > 1
        and not is_abbreviation(token)
        and is_vietnamese_syllable(token)
        and is_vietnamese_syllable(first[0])
    )
