"""Links and tokens that cannot be shown again, and so stay until the person leaves the page."""

from typing import Any

import streamlit as st

_KEY = "shown_once"


def enter_page(page: str) -> None:
    """Forget what was shown on any other page."""
    if st.session_state.get(_KEY, (None, None))[0] != page:
        st.session_state[_KEY] = (page, {})


def shown_once(place: str) -> dict[Any, Any]:
    """Return what is on show in this place of the page. Ask before making anything to add.

    Streamlit may stop a run at any use of its session state, but not at a change of this dict.
    """
    kept: dict[Any, Any] = st.session_state[_KEY][1].setdefault(place, {})
    return kept
