"""Stored times as the reader's own clock shows them."""

from datetime import UTC, datetime, timedelta, timezone

import streamlit as st

from corpus.language import day


def shown_time(moment: float) -> str:
    return f"{shown_day(moment)} {_local(moment):%H:%M}"


def shown_day(moment: float) -> str:
    return day(_local(moment))


def _local(moment: float) -> datetime:
    minutes_behind = st.context.timezone_offset
    zone = UTC if minutes_behind is None else timezone(-timedelta(minutes=minutes_behind))
    return datetime.fromtimestamp(moment, zone)
