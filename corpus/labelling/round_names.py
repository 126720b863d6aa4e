"""Translating default names such as "Round 2", which are stored in the opener's language."""

from corpus.language import LANGUAGES, N_, _, catalogue

_PATTERNS = (N_("Round {number}"), N_("Practice {number}"), N_("Writing {number}"))


def default_names() -> dict[str, str]:
    """Map the words before a default name's number, in any language, to the reader's."""
    return {
        catalogue(language).get(pattern, pattern).removesuffix(" {number}"): (
            _(pattern).removesuffix(" {number}")
        )
        for pattern in _PATTERNS
        for language in LANGUAGES
    }


def round_title(name: str) -> str:
    words, _space, number = name.rpartition(" ")
    return f"{default_names().get(words, words)} {number}" if words and number.isdecimal() else name
