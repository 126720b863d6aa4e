"""Stored times as the reader's own clock shows them."""

from datetime import UTC, datetime, timedelta, timezone

import streamlit as st

from corpus.language import current_language


def shown_time(moment: float) -> str:
    minutes_behind = st.context.timezone_offset
    zone = UTC if minutes_behind is None else timezone(-timedelta(minutes=minutes_behind))
    layout = "%d/%m/%Y %H:%M" if current_language() == "vi" else "%Y-%m-%d %H:%M"
    return datetime.fromtimestamp(moment, zone).strftime(layout)
