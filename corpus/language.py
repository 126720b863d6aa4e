"""Messages in the reader's language, from the gettext catalogues under `locale/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"vi": "Tiếng Việt", "en": "English"}
LOCALE_FOLDER = Path(__file__).with_name("locale")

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


def _(message: str, /, **values: object) -> str:
    """Translate `message` and fill its {placeholders}."""
    language = _current.get()
    translated = message if language == "en" else catalogue(language).get(message, message)
    return translated.format(**values) if values else translated


def N_(message: str) -> str:
    """Mark a message for the catalogues; `_` translates it where it is shown."""
    return message
