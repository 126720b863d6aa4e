"""Publication dates as Vietnamese outlets write them in feeds, metadata and bylines."""

import re
from datetime import date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from vietnamese.dates import MONTHS
from vietnamese.lexicon import any_of
from vietnamese.spelling import without_diacritics

VIETNAM = ZoneInfo("Asia/Ho_Chi_Minh")

# Anything longer is running text, and a date in it is not the date of publication.
MAX_LENGTH = 200
YEARS = range(1990, 2100)

_ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_VIETNAMESE = {without_diacritics(name): number for name, number in MONTHS.items()}
_MONTHS = {name: number for number, name in enumerate(_ENGLISH, 1)} | _VIETNAMESE
_ZONE_HOURS = {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "pst": -8, "pdt": -7, "ict": 7}

_EN_MONTH = rf"\b(?P<month>{'|'.join(_ENGLISH)})[a-z]*\.?"
_VI_MONTH = rf"(?P<month>\d\d?|{any_of(_VIETNAMESE)})"
_DAY = r"(?<![\d:])(?P<day>\d\d?)"
_SHORT_YEAR = r"\d\d(?![\d:hg])"
_YEAR = rf"(?P<year>\d{{4}}|{_SHORT_YEAR})"
_IN_FIGURES = [
    re.compile(rf"{_DAY} ?[-/.] ?(?P<month>\d\d?) ?[-/.] ?(?P<year>\d{{4}})"),
    # An hour or a weekday before a date looks like a day. So with a short year, the three parts
    # must be joined alike, and no further part may follow.
    re.compile(
        rf"{_DAY} ?(?P<mark>[-/.]) ?(?P<month>\d\d?) ?(?P=mark) ?(?P<year>{_SHORT_YEAR})"
        rf"(?![-/.](?:\d{{4}}|{_SHORT_YEAR})| (?P=mark) \d{{4}})"
    ),
]
_DATES = _IN_FIGURES + [
    re.compile(pattern)
    for pattern in (
        r"(?<!\d)(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"^(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?=t|$)",
        rf"{_DAY},? (?:thang|thg|th) ?{_VI_MONTH},? (?:nam )?{_YEAR}",
        rf"{_DAY}(?:st|nd|rd|th)?[ -]{_EN_MONTH},?[ -]{_YEAR}",
        rf"{_EN_MONTH} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
    )
]
# What .NET prints by default, as in Tuổi Trẻ's feeds: the one shape that is month first.
_DOTNET = re.compile(r"[1-9]\d?/[1-9]\d?/\d{4} [1-9]\d?:\d\d:\d\d [ap]m")
_ZONE = re.compile(
    r"(?:gmt|utc|(?<=:\d\d)(?:\.\d+| ?[ap]m)?) ?(?P<sign>[+-])(?P<hours>0?\d|1[0-4])"
    r"(?::?(?P<minutes>00|30|45))?(?=$|[ )\],])"
)
_NAMED_ZONE = re.compile(rf"(?<![a-z])(gmt|utc?|z|{'|'.join(_ZONE_HOURS)})(?![a-z+])")
_TIME = re.compile(
    r"(?<!\d)(?P<hour>\d\d?) ?(?:h:?|:|g|gio) ?(?P<minute>\d\d?)(?:'?: ?(?P<second>\d\d?))?"
    r"(?:\.\d+)?(?: ?(?P<half>am|pm|sa|ch|sang|chieu|toi)\b)?"
)


def parse_date(text: str) -> float | None:
    """Return the first moment in a text as Unix time, or None without a day, month and year.

    Day before month unless that is impossible, and Vietnamese time unless a zone is stated.
    """
    if len(text) > MAX_LENGTH:
        return None
    plain = " ".join(without_diacritics(text).split())
    found = min(filter(None, (p.search(plain) for p in _DATES)), key=re.Match.start, default=None)
    if found is None:
        return None
    day, year = int(found["day"]), int(found["year"])
    month = _MONTHS.get(found["month"]) or int(found["month"])
    if found.re in _IN_FIGURES and (month > 12 or (day <= 12 and _DOTNET.fullmatch(plain))):
        day, month = month, day
    if len(found["year"]) == 2:
        year += 1900 if year >= 90 else 2000
    if year not in YEARS:
        return None
    rest = f"{plain[: found.start()]} | {plain[found.end() :]}"
    try:
        return datetime(year, month, day, *_time(rest), tzinfo=_zone(rest)).timestamp()
    except ValueError:
        return None


def iso_time(moment: float | None) -> str | None:
    return local_time(moment).isoformat(timespec="seconds") if moment else None


def start_of_day(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=VIETNAM).timestamp()


def local_time(moment: float) -> datetime:
    return datetime.fromtimestamp(moment, VIETNAM)


def _time(text: str) -> tuple[int, int, int]:
    found = _TIME.search(_ZONE.sub("", text))
    if found is None:
        return 0, 0, 0
    hour = int(found["hour"])
    if found["half"] in ("pm", "ch", "chieu", "toi") and hour < 12:
        hour += 12
    elif found["half"] in ("am", "sa", "sang") and hour == 12:
        hour = 0
    return hour, int(found["minute"]), int(found["second"] or 0)


def _zone(text: str) -> tzinfo:
    if offset := _ZONE.search(text):
        shift = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return timezone(-shift if offset["sign"] == "-" else shift)
    if name := _NAMED_ZONE.search(text):
        return timezone(timedelta(hours=_ZONE_HOURS.get(name[1], 0)))
    return VIETNAM
