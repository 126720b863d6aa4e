"""Asking for one of several things, each shown by its title in the reader's language."""

from collections.abc import Mapping
from typing import Any

from corpus.language import N_, _

GROUPINGS = {
    "topic": N_("No topic or sentence in two folds"),
    "sentence": N_("No sentence in two folds"),
    "random": N_("Random, as in the papers"),
}


def titled(messages: Mapping[Any, str]) -> dict[str, Any]:
    """Return the arguments of a Streamlit widget that offers these keys under their titles."""
    # Translated now, since Streamlit also formats options where no language is set.
    titles = {key: _(message) for key, message in messages.items()}
    return {"options": list(titles), "format_func": titles.__getitem__}
