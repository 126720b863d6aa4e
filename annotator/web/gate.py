"""The step between someone who labels in an open round and a page that reveals labels."""

import streamlit as st

from annotator.web.navigation import page_link
from annotator.web.visit import Visit
from corpus.labelling import blindness
from corpus.language import _


def passes_gate(visit: Visit) -> bool:
    """Draw the gate or its reminder, and say whether the page may follow."""
    workspace, person = visit.workspace, visit.person
    if not blindness.is_blind(workspace, person):
        return True
    if blindness.has_full_view(workspace, person):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(_("You opened the full view while you label in an open round."))
            if st.button(_("Close the full view")):
                blindness.close_full_view(workspace, person)
                st.rerun()
        return True
    st.warning(
        _(
            "You label in an open round, and this page shows other people's labels or a model's "
            "scores. Seeing them would make your own labels less independent."
        ),
        icon=":material/visibility_off:",
    )
    st.caption(
        _(
            "The full view stays open for {minutes} minutes. Your name, the time and the page are "
            "recorded on the People page.",
            minutes=blindness.FULL_VIEW_MINUTES,
        )
    )
    st.caption(_(blindness.SEEN_FOR_GOOD))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(_("Open the full view")):
            blindness.open_full_view(workspace, person, place=f"/{visit.page}")
            st.rerun()
        page_link("label", _("Back to labelling"))
    return False
