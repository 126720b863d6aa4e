"""The words that Streamlit itself puts on a page, which it has only in English."""

import streamlit as st

from corpus.language import _, current_language

_UPLOAD = '[data-testid="stFileUploaderDropzone"] > span button p'
_LIMIT = '[data-testid="stFileUploaderDropzoneInstructions"] span'
_NO_MATCH = '[role="listbox"][data-empty] span'
_OUT_OF_RANGE = '[data-testid="stTooltipErrorContent"] p'
_OFFLINE = '[data-testid="stConnectionStatus"]'
# "Press Enter to apply", a chart's "Fullscreen", the "Stop" of a page that is being drawn, and the
# "Error" before a range error.
_NOT_NEEDED = (
    '[data-testid="InputInstructions"], [data-testid="stElementToolbar"], '
    '[data-testid="stStatusWidget"] button, [data-testid="stTooltipErrorContent"] strong'
)


def translate_streamlit() -> None:
    """Cover those words with the reader's own, by a style sheet."""
    words = {_OFFLINE: _("No connection. If this lasts, reload the page.")}
    rules = [f"{_OFFLINE} > * {{ display: none; }}"]
    if current_language() != "en":
        words |= {
            _UPLOAD: _("Choose a file"),
            _LIMIT: _("Up to {size:,} MB each", size=st.get_option("server.maxUploadSize")),
            _NO_MATCH: _("Nothing matches"),
            _OUT_OF_RANGE: _("This is outside the allowed range."),
        }
        rules.append(f"{_NOT_NEEDED} {{ display: none !important; }}")
    for place, text in words.items():
        rules.append(f"{place} {{ font-size: 0 !important; }}")
        rules.append(f'{place}::after {{ content: "{text}"; font-size: 0.9rem; }}')
    st.html(f"<style>{''.join(rules)}</style>")
