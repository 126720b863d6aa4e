"""The step between someone who labels in an open round and a page that reveals labels."""

import streamlit as st

from annotator.operations.account import close_full_view, open_full_view, own_sight
from annotator.web.navigation import page_link
from annotator.web.visit import Visit
from corpus.labelling.blindness import FULL_VIEW_MINUTES, SEEN_FOR_GOOD
from corpus.language import _


def passes_gate(visit: Visit) -> bool:
    """Draw the gate or its reminder, and say whether the page may follow."""
    sight = own_sight(visit.call)
    if not sight.is_blind:
        return True
    if sight.has_full_view:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(_("You opened the full view while you label in an open round."))
            if st.button(_("Close the full view")):
                close_full_view(visit.call)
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
            minutes=FULL_VIEW_MINUTES,
        )
    )
    st.caption(_(SEEN_FOR_GOOD))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(_("Open the full view")):
            open_full_view(visit.call, {"place": f"/{visit.page}"})
            st.rerun()
        page_link("label", _("Back to labelling"))
    return False
