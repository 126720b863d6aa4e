"""Quantities as Vietnamese news writes them: 1.500, 1,5 nghìn, một nghìn rưỡi, 7 giờ tối."""

import math
import re
from dataclasses import dataclass

from vietnamese.dates import MONTHS
from vietnamese.lexicon import WordLists
from vietnamese.tokens import Phrases, Span, Tokens, phrase_of

_LISTS = WordLists("numbers")
_DIGITS = {word: float(n) for n, word in enumerate(_LISTS.written("digits"), 1)} | {"nửa": 0.5}
_LAST_DIGITS: dict[str, float] = _DIGITS | _LISTS.tables["last_digits"]
_SCALES: dict[str, float] = _LISTS.tables["scales"]
_MULTIPLIERS: dict[str, float] = _LISTS.tables["multipliers"]
_NOT_SCALES = _LISTS.phrases("not_scales")
_NUMBER_AFTER: dict[str, dict[str, float]] = _LISTS.tables["after"] | {
    "tháng": {name: n for name, n in MONTHS.items() if name not in _DIGITS}
}
_SEVERAL, _ROUGHLY, _DOUBTFUL = map(_LISTS.words, ("several", "roughly", "doubtful"))
_UNITS = {
    phrase_of(name): (dimension, size)
    for dimension, sizes in _LISTS.tables["units"].items()
    for names, size in sizes.items()
    for name in names.split("|")
}
_UNIT_PHRASES = Phrases(_UNITS)
_MONTH = _UNITS["tháng",][1]
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_LONGEST_NUMBER = 30


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number with its unit, and its possible `values`. A `doubtful` one may be a word: năm."""

    span: Span
    values: tuple[float, ...]
    dimension: str = ""
    size: float = 1.0
    rough: bool = False
    doubtful: bool = False

    def agrees_with(self, other: "Quantity") -> bool:
        both_measured = bool(self.dimension and other.dimension)
        if both_measured and self.dimension != other.dimension:
            return False
        ratios = {self.size / other.size} if both_measured else {self.size / other.size, 1.0}
        # "gần 1.000" may stand for 980, but "gần 1.000" and "gần 980" are two claims.
        tolerance = 0.05 if self.rough != other.rough else 1e-9
        if self.dimension == other.dimension == "time" and (self.size < _MONTH) != (
            other.size < _MONTH
        ):
            tolerance = 0.1  # Two weeks are half a month.
        return any(
            math.isclose(mine * ratio, theirs, rel_tol=tolerance)
            for mine in self.values
            for theirs in other.values
            for ratio in ratios
        )


def quantities(tokens: Tokens) -> list[Quantity]:
    found: list[Quantity] = []
    for index in range(len(tokens.words)):
        is_free = not found or index >= found[-1].span.end
        if is_free and (quantity := _quantity_at(tokens, index)):
            found.append(quantity)
    return found


def _quantity_at(tokens: Tokens, start: int) -> Quantity | None:
    word, before = tokens.at(start), tokens.at(start - 1)
    if word in _NUMBER_AFTER.get(before, ()):
        return Quantity(Span(start - 1, start + 1), (_NUMBER_AFTER[before][word],))
    if word[:1].isdecimal() and len(word) <= _LONGEST_NUMBER:
        readings = _readings(word)
    elif word in _DIGITS and not tokens.at(start + 1)[:1].isdecimal():
        readings = [_DIGITS[word]]
    elif before in _SEVERAL and (_is_scale(tokens, start) or word in _MULTIPLIERS):
        readings, start = [1.0], start - 1
    else:
        return None
    spelled = [_spelled(tokens, start + 1, reading) for reading in readings]
    values, end = [value for value, _end in spelled], spelled[0][1]
    unit = _UNIT_PHRASES.at(tokens, end)
    if unit in (("năm",), ("tháng",), ("ngày",)) and tokens.at(end + 1)[:1].isdecimal():
        unit = ()  # In "15 tháng 3" the word belongs to the next number.
    dimension, size = _UNITS.get(unit, ("", 1.0))
    end += len(unit)
    if unit and tokens.at(end) == "rưỡi":
        values, end = [value + 0.5 for value in values], end + 1
    if dimension == "time" and {"chiều", "tối", "đêm"} & set(tokens.words[end : end + 3]):
        values += [value + 12 for value in values]
    alone = end == start + 1 and before not in ("thứ", "tháng")
    return Quantity(
        Span(start, end),
        tuple(values),
        dimension,
        size,
        rough=before in _ROUGHLY,
        doubtful=alone and word in _DOUBTFUL,
    )


def _is_scale(tokens: Tokens, index: int) -> bool:
    return tokens.at(index) in _SCALES and not _NOT_SCALES.at(tokens, index)


def _readings(digits: str) -> list[float]:
    """Return the values that digits may have: 1,500 is one and a half, or fifteen hundred."""
    parts = re.split("[.,]", digits)
    decimal = float("".join(parts[:-1]) + "." + parts[-1]) if len(parts) > 1 else float(digits)
    if _GROUPED.fullmatch(digits):
        return [float("".join(parts)), decimal][: 2 if len(parts) == 2 and "," in digits else 1]
    return [decimal]


def _spelled(tokens: Tokens, index: int, first: float) -> tuple[float, int]:
    """Return a number's value and end, after its first token: hai (trăm linh năm nghìn)."""
    total, group, last, step = 0.0, 0.0, first, 0.0
    while word := tokens.at(index):
        previous = tokens.at(index - 1)
        after_tens = previous in ("mười", "mươi", "linh", "lẻ")
        if word in _MULTIPLIERS and last:
            step = _MULTIPLIERS[word]
            group, last = group + last * step, 0.0
        elif _is_scale(tokens, index):
            step = _SCALES[word]
            part = group + last
            total, group, last = (total + part * step if part else total * step), 0.0, 0.0
        elif word == "rưỡi" and step and not last:
            total += step / 2
        elif word in ("linh", "lẻ") and step and tokens.at(index + 1) in _LAST_DIGITS:
            pass
        elif after_tens and word in _LAST_DIGITS and (word != "năm" or previous in ("linh", "lẻ")):
            group, last = group + last, _LAST_DIGITS[word]
        elif step and not last and (more := _continuation(tokens, index, step)):
            last = more
        else:
            break
        index += 1
    return total + group + last, index


def _continuation(tokens: Tokens, index: int, step: float) -> float:
    """Return a long number's next part, as in 2 tỷ 300 triệu, but not in 2 triệu một tháng."""
    word, following = tokens.at(index), tokens.at(index + 1)
    value = float(word) if word.isdecimal() and len(word) < 4 else _DIGITS.get(word, 0.0)
    scale = (
        _SCALES[following] if _is_scale(tokens, index + 1) else _MULTIPLIERS.get(following, step)
    )
    return value if scale < step or word == "mười" else 0.0
