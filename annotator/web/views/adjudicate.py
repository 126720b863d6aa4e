"""Settling the pairs that annotators did not, and deciding any pair by its number."""

import re

import streamlit as st

from annotator.web.navigation import page_link
from annotator.web.panels.set_aside import show_own_set_aside
from annotator.web.room.component import show_room
from annotator.web.visit import Visit
from corpus.errors import NotFound
from corpus.language import _


def show(visit: Visit) -> None:
    if number := st.query_params.get("pair"):
        _one_pair(visit, number)
        return
    piles = {
        "unsettled": _("Disputed, flagged or skipped"),
        "relations": _("Only the relation differs"),
        "doubted": _("Doubted by the model"),
        "decided": _("Already decided"),
    }
    # Not a radio: it would keep the keyboard's focus, and the arrow keys with it.
    pile = st.pills(
        _("Pairs"),
        list(piles),
        default="unsettled",
        required=True,
        format_func=piles.__getitem__,
        label_visibility="collapsed",
    )
    show_room(visit, "adjudicate", pile=pile)
    show_own_set_aside(visit)


def _one_pair(visit: Visit, number: str) -> None:
    with st.container(horizontal=True):
        page_link("browse")
        page_link("adjudicate", _("The pairs that are waiting"))
    if not re.fullmatch(r"[1-9][0-9]{0,8}", number):
        raise NotFound(_("There is no pair {id}.", id=number[:20]))
    show_room(visit, "adjudicate", pair=int(number))
