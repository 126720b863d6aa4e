"""The line that tells a lead how recent the last backup is, and what is wrong with the settings."""

import streamlit as st

from annotator.operations.settings import safety
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit
from corpus.language import _


def show_safety(visit: Visit) -> None:
    found = safety(visit.call)
    for problem in found.problems:
        st.warning(literal(problem))
    if found.backed_up_at is None:
        st.caption(_("No backup has been made yet."))
    else:
        st.caption(_("Last good backup: {time}.", time=shown_time(found.backed_up_at)))
