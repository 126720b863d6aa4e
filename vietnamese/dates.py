"""Dates and times of day as news writes them: 19/5, 19.5, 19-5-2016, ngày 19 tháng 5, 17g30."""

import re
from typing import NamedTuple

from vietnamese.lexicon import WordLists, any_of

_LISTS = WordLists("dates")
PARTS_OF_THE_DAY = _LISTS.words("parts_of_the_day")
MONTHS: dict[str, int] = _LISTS.tables["months"]
# A pattern for the words that announce a date.
DAY_WORD = any_of(PARTS_OF_THE_DAY | _LISTS.words("days"))

_DATE = re.compile(
    r"(?<![\d.,/])(?:"
    r"(?P<day>\d\d?)(?P<mark>[/.-]| tháng )(?P<month>\d\d?)|tháng (?P<only_month>\d\d?)"
    r")(?:(?:[/.-]| năm )(?P<year>\d{4}))?(?![\d/%]|[.,]\d)",
    re.IGNORECASE,
)
_BEFORE_A_DATE = re.compile(rf"\b{DAY_WORD},? \(?$", re.IGNORECASE)
# "2 giờ" alone may be a duration, and "15g" a weight.
_TIME = re.compile(
    r"(?:(?<=lúc )|(?<=hồi )|(?=\d\d?(?:h\b|[hg:]\d\d\b| giờ \d\d\b))"
    rf"|(?=\d\d?(?:g| giờ) (?:{any_of(PARTS_OF_THE_DAY)}|ngày|cùng ngày|hôm)))"
    r"(?<![\d.,])(\d\d?) ?(?:h|g|giờ|:)(?: ?(\d\d)(?: phút|')?)?(?!\w)"
)
_HALF_A_DAY, _HALF_AN_HOUR = 720, 30


class Date(NamedTuple):
    """A date as written, with its day, month and year. A part that is left out is 0."""

    written: str
    parts: tuple[int, int, int]

    def agrees_with(self, other: "Date") -> bool:
        return all(a == b or 0 in (a, b) for a, b in zip(self.parts, other.parts, strict=True))


class Time(NamedTuple):
    written: str
    hour: int
    minute: int | None

    def agrees_with(self, other: "Time") -> bool:
        """Compare loosely: 7 giờ tối is 19h, 19h may be 19h40, and half an hour does not count."""
        apart = (
            60 * (self.hour - other.hour) + (self.minute or 0) - (other.minute or 0)
        ) % _HALF_A_DAY
        vague = None in (self.minute, other.minute) and self.hour % 12 == other.hour % 12
        return vague or min(apart, _HALF_A_DAY - apart) <= _HALF_AN_HOUR


def take_times(sentence: str) -> tuple[str, list[Time]]:
    """Return the sentence without its times of day, and those times."""
    times = [Time(m[0], int(m[1]), int(m[2]) if m[2] else None) for m in _TIME.finditer(sentence)]
    return _TIME.sub("đó", sentence), times


def take_dates(sentence: str, other: str = "") -> tuple[str, list[Date]]:
    """Return the sentence without its dates, and those dates.

    Figures that may be something else count as a date if the `other` sentence has that date.
    """
    known = {date.parts[:2] for date in take_dates(other)[1]} if other else set()
    dates = []

    def taken(found: re.Match[str]) -> str:
        day, month = int(found["day"] or 0), int(found["month"] or found["only_month"])
        plain = found["mark"] not in (".", "-") or found["year"] or (day, month) in known
        announced = _BEFORE_A_DATE.search(sentence, max(0, found.start() - 9), found.start())
        if day > 31 or not 1 <= month <= 12 or not (plain or announced):
            return found[0]
        dates.append(Date(found[0], (day, month, int(found["year"] or 0))))
        return "đó"

    return _DATE.sub(taken, sentence), dates
