"""Text from people and from the news, shown exactly as it was typed."""

import re

import streamlit as st

# Streamlit rewrites :emoji:, arrows such as -> and bare addresses after it has parsed the
# Markdown, where a backslash no longer protects them. An empty span inside each breaks it up.
_REWRITTEN = re.compile(r"(?<=[:@])(?=\S)|(?<=[<>~-])(?=[>=-])|(?<=www)(?=\.)", re.IGNORECASE)
_EMPTY_SPAN = ":small[]"
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def literal(text: object) -> str:
    """Markdown that Streamlit renders as `text`, for labels, headings, alerts and captions."""
    return "  \n".join(
        _EMPTY_SPAN.join(_PUNCTUATION.sub(r"\\\g<0>", part) for part in _REWRITTEN.split(line))
        for line in map(str.strip, str(text).splitlines())
    )


def show_text(text: str) -> None:
    """A paragraph of plain text that wraps."""
    st.markdown(literal(text))
