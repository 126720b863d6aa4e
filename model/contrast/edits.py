"""The rules. Each lists the ways in which it could edit a sentence."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random

from model.conflicts.lexicon import ANTONYMS, COMPOUNDS, RIVALS, SYNONYMS
from model.conflicts.names import names
from model.conflicts.negation import negations
from model.conflicts.numbers import DIGIT_WORDS, quantities
from model.conflicts.roles import orders_roles
from model.conflicts.tokens import Phrase, Phrases, Span, Tokens, phrase_of, tokenize

Edit = Callable[[Tokens, Random], Iterator[str]]

_DENIED = {
    phrase_of(stated): denied
    for stated, denied in {
        "đã": "chưa",
        "sẽ": "sẽ không",
        "đang": "không còn",
        "vẫn": "không còn",
        "cũng": "cũng không",
        "đều": "đều không",
        "có thể": "không thể",
        "cần": "không cần",
    }.items()
}
_NOT_AFTER_A_DENIAL = ("như", "thiết", "còn", "càng", "rất", "hết", "đã", "sẽ", "đang", "vẫn")
_PEOPLE = ["Trần Văn Khoa", "Lê Minh Hà", "Phạm Thanh Bình", "Khánh", "Ngọc"]
_DENIABLE = Phrases(_DENIED)
# One syllable is often half of another word (đầu tư, báo cáo), so only these few are exchanged.
_SAFE_SYLLABLES = {"tăng", "giảm", "thấp", "thua", "mua", "bán", "đắt", "rẻ", "tốt", "xấu", "chậm"}
_OPPOSITE = {
    one[0]: other[0]
    for sides in reversed(ANTONYMS)
    for one, other in (sides, sides[::-1])
    if len(one[0]) > 1 or one[0][0] in _SAFE_SYLLABLES
}
_OPPOSABLE = Phrases(_OPPOSITE)
_REPLACEABLE = Phrases(phrase for phrase in SYNONYMS if phrase not in {("để",), ("song",), ("ở",)})
_FRONTED = re.compile(
    r"((?:Tại|Trong|Theo|Sau|Trước|Ngày|Năm|Hôm|Khi|Nếu|Để|Từ) [^,]{6,60}?) ?, ([^,]+?) ?\."
)
_RESPELLINGS = (
    (r" ?%", " phần trăm"),
    (r"(?<![\d.,])(\d{1,3})\.000\.000(?![.,]?\d)", r"\1 triệu"),
    (r"(?<![\d.,])(\d{1,3})\.000(?![.,]?\d| t[ỷỉ])", r"\1 nghìn"),
    (r"(?<=gày )(\d\d?)/(\d\d?)(?![/\d])", r"\1 tháng \2"),
    (r"\bTP\.? ?HCM\b", "Thành phố Hồ Chí Minh"),
    (r"(?<!châu )(?<!Nam )(?<!Bắc )(?<=\w )Mỹ\b(?! [A-ZĐ])", "Hoa Kỳ"),
)


def change_number(tokens: Tokens, random: Random) -> Iterator[str]:
    for quantity in quantities(tokens):
        span = Span(quantity.span.start, quantity.span.start + 1)
        word = tokens.at(span.start)
        if digits := re.match(r"\d{1,4}(?!\d)", word):
            value = int(digits[0])
            # A step of one would leave "gần 100" as true as it was.
            step = random.randint(1, 3) * (max(1, value // 5) if quantity.rough else 1)
            changed = value - step if value > step + 1 else value + step
            yield _replaced(tokens, span, f"{changed}{word[digits.end() :]}")
        elif word in DIGIT_WORDS[1:] and not quantity.doubtful:
            others = [other for other in ("hai", "bốn", "sáu", "bảy", "tám") if other != word]
            yield _replaced(tokens, span, random.choice(others))


def change_name(tokens: Tokens, random: Random) -> Iterator[str]:
    for span, others in _typed_names(tokens):
        other = random.choice(others)
        if not tokens.find(phrase_of(other)):
            yield _replaced(tokens, span, other)


def change_negation(tokens: Tokens, random: Random) -> Iterator[str]:
    denied = negations(tokens)
    for span in denied:
        negator = Span(span.start, span.start + 1)
        if tokens.at(negator.end) == "thể":
            yield _replaced(tokens, negator, "có")
        elif (
            tokens.at(span.start) == "chưa"
            and tokens.at(span.start - 1) != "vẫn"
            and tokens.at(negator.end) != "bao"
        ):
            yield _replaced(tokens, negator, "đã")
        elif (
            tokens.at(span.start) == "không"
            and span.start
            and tokens.at(negator.end) not in ("phải", "hề", "bao")
        ):
            yield _replaced(tokens, Span(span.start, span.start + 2), tokens.written[negator.end])
    if not denied:
        for phrase, span in _DENIABLE.within(tokens):
            if tokens.quote(span).islower() and tokens.at(span.end) not in _NOT_AFTER_A_DENIAL:
                yield _replaced(tokens, span, _DENIED[phrase])


def use_antonym(tokens: Tokens, random: Random) -> Iterator[str]:
    for phrase, span in _free_words(tokens, _OPPOSABLE):
        yield _replaced(tokens, span, " ".join(_OPPOSITE[phrase]))


def swap_roles(tokens: Tokens, random: Random) -> Iterator[str]:
    alike = [
        (left, right)
        for (left, rivals), (right, others) in pairwise(_typed_names(tokens))
        # Two names of one thing (Mỹ, Washington) have the very same rivals.
        if set(rivals) & set(others) and (rivals != others or rivals is _PEOPLE)
    ] + [
        (left.span, right.span)
        for left, right in pairwise(quantities(tokens))
        if left.dimension == right.dimension and tokens.at(left.span.end) in ("lên", "xuống")
    ]
    for left, right in alike:
        between = tokens.words[left.end : right.start]
        one, other = tokens.quote(left), tokens.quote(right)
        plain = len(between) <= 10 and all(map(str.isalnum, between))
        if plain and one != other and orders_roles(between):
            middle = tokens.text[tokens.characters(left).stop : tokens.characters(right).start]
            yield _replaced(tokens, Span(left.start, right.end), other + middle + one)


def keep_meaning(tokens: Tokens, random: Random) -> Iterator[str]:
    """Synonyms, other spellings of numbers and names, and an opening phrase moved to the end."""
    edited = tokens
    for phrase, span in reversed(_free_words(tokens, _REPLACEABLE)):
        synonym = random.choice([other for other in SYNONYMS[phrase] if other != phrase])
        edited = tokenize(_replaced(edited, span, " ".join(synonym)))
    text = edited.text
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text)
    if fronted := _FRONTED.fullmatch(text):
        opening, rest = fronted.groups()
        text = f"{rest[0].upper()}{rest[1:]}, {opening[0].lower()}{opening[1:]}."
    if text != tokens.text:
        yield text


def _free_words(tokens: Tokens, phrases: Phrases) -> list[tuple[Phrase, Span]]:
    """Where `phrases` occur outside names and longer words."""
    bound = {
        index
        for span in [*(span for _phrase, span in COMPOUNDS.within(tokens)), *names(tokens)]
        for index in range(*span)
    }
    return [
        (phrase, span) for phrase, span in phrases.within(tokens) if bound.isdisjoint(range(*span))
    ]


def _typed_names(tokens: Tokens) -> list[tuple[Span, list[str]]]:
    """The names whose kind is known, each with others of that kind."""
    found = []
    for span in names(tokens):
        name, before = tokens.words[span.start : span.end], tokens.at(span.start - 1)
        if before in ("ông", "bà", "anh", "chị"):
            if tokens.at(span.end) == "." and tokens.at(span.end + 1):
                continue  # an initial, whose full stop would be left behind
            found.append((span, _PEOPLE))
        elif name in RIVALS and before not in (".", "tp") and tokens.at(span.end) != "-":
            found.append((span, RIVALS[name]))
    return found


def _replaced(tokens: Tokens, span: Span, words: str) -> str:
    place = tokens.characters(span)
    if place.start == 0 or (tokens.written[span.start].istitle() and words.islower()):
        words = words[0].upper() + words[1:]
    return tokens.text[: place.start] + words + tokens.text[place.stop :]


EDITS: dict[str, Edit] = {
    "number": change_number,
    "name": change_name,
    "negation": change_negation,
    "antonym": use_antonym,
    "role": swap_roles,
    "small-edit": keep_meaning,
}
