"""Messages, numbers and dates in the reader's language. The catalogues are under `locale/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from numbers import Real
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

LANGUAGES = {"vi": "Tiếng Việt", "en": "English"}
LOCALE_FOLDER = Path(__file__).with_name("locale")


class Notation(NamedTuple):
    decimal: str
    thousands: str
    day: str


_NOTATIONS = {"vi": Notation(",", ".", "DD/MM/YYYY"), "en": Notation(".", ",", "YYYY-MM-DD")}
_current = ContextVar("language", default="en")


def current_language() -> str:
    return _current.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


@cache
def catalogue(language: str) -> dict[str, str]:
    from babel.messages.pofile import read_po

    messages: dict[str, str] = {}
    for path in sorted((LOCALE_FOLDER / language).glob("*.po")):
        with path.open("rb") as file:
            messages |= {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string}
    return messages


def notation() -> Notation:
    return _NOTATIONS[_current.get()]


def number(value: float | Real | None, layout: str = ",") -> str:
    """Write a number in one of Python's layouts, such as ".1%", with the reader's separators."""
    if value is None:
        return "–"
    marks = {".": notation().decimal, ",": notation().thousands}
    return format(value, layout).translate(str.maketrans(marks))


def with_interval(rate: float, low: float, high: float) -> str:
    """Write a rate with its interval, as in 71.0% (65.2–76.3)."""
    return f"{number(rate, '.1%')} ({number(100 * low, '.1f')}–{number(100 * high, '.1f')})"


def day(value: date) -> str:
    layout = notation().day.replace("YYYY", "%Y").replace("MM", "%m").replace("DD", "%d")
    return value.strftime(layout)


class _Placeholders(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            one, several = format_spec.split("|")
            return one if round(value) == 1 else several
        if format_spec and isinstance(value, Real):
            return number(value, format_spec)
        return format(value, format_spec)


def _(message: str, /, **values: object) -> str:
    """Translate `message` and fill its {placeholders}.

    A quantity has a layout, as in `{count:,}`, which gives it the reader's separators. An id or a
    year has none. `{count:pair|pairs}` chooses the singular or the plural.
    """
    language = _current.get()
    translated = message if language == "en" else catalogue(language).get(message, message)
    return _Placeholders().format(translated, **values) if values else translated


def N_(message: str) -> str:
    """Mark a message for the catalogues; `_` translates it where it is shown."""
    return message
