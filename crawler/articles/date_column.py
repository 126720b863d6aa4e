"""Reading a file's dates together, which shows whether the day or the month comes first."""

import re
from collections.abc import Sequence
from datetime import date

from corpus.language import _
from vietnamese.timestamps import parse_date, start_of_day

_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)(?=\2\d\d)")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})*(?:\.\d+)?")
_SPREADSHEET_DAY = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_DAY_OF_2000 = 36_526
_SECONDS_A_DAY = 86_400


def read_dates(written: Sequence[tuple[str, str]]) -> tuple[list[float | None], list[str]]:
    """Return the time of each (place, text), and warnings. By default the day comes first."""
    texts = [text.strip() for _place, text in written]
    numbers = [(int(m[1]), int(m[3])) for m in map(_DAY_AND_MONTH.search, texts) if m]
    warnings = []
    if any(second > 12 for _first, second in numbers) and all(first <= 12 for first, _s in numbers):
        texts = [_DAY_AND_MONTH.sub(r"\3\2\1", text, 1) for text in texts]
        warnings.append(_("The dates were read with the month first, as some must be."))
    elif all(max(both) <= 12 for both in numbers) and any(day != month for day, month in numbers):
        warnings.append(
            _(
                "The dates could be read either way, and were read with the day first. If the "
                "month is first, write them as 2026-03-31."
            )
        )
    moments = [_moment(text) for text in texts]
    unread = [n for n, text in enumerate(texts) if text and moments[n] is None]
    if unread:
        warnings.append(
            _(
                "Dates that could not be read: {count:,}. Those articles count as undated. The "
                "first is “{value}” at {place}; write a date as 2026-03-31 or 31/03/2026.",
                count=len(unread),
                value=texts[unread[0]][:40],
                place=written[unread[0]][0],
            )
        )
    return moments, warnings


def _moment(text: str) -> float | None:
    if _SPREADSHEET_DAY.fullmatch(text):
        days = float(text.replace(",", ".")) - _SPREADSHEET_DAY_OF_2000
        return start_of_day(date(2000, 1, 1)) + round(days * _SECONDS_A_DAY)
    if unix := _UNIX_TIME.fullmatch(text):
        return float(unix[1])
    return parse_date(text)
