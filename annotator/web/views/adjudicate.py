"""Settling the pairs that annotators did not."""

import streamlit as st

from annotator.web.room.component import show_room
from annotator.web.visit import Visit
from corpus.language import _


def show(visit: Visit) -> None:
    piles = {
        "unsettled": _("Disputed, flagged or skipped"),
        "doubted": _("Doubted by the model"),
        "decided": _("Already decided"),
    }
    # Not a radio: it would keep the keyboard's focus, and the arrow keys with it.
    pile = st.segmented_control(
        _("Pairs"),
        list(piles),
        default="unsettled",
        required=True,
        format_func=piles.__getitem__,
        label_visibility="collapsed",
    )
    show_room(visit, "adjudicate", pile=pile)
