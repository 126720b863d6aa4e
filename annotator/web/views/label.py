"""The annotator's page."""

import streamlit as st

from annotator.web.room.component import show_room
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, fragment
from corpus.agreement.coarse import coarse_kappa, describe_coarse
from corpus.labelling.practice import ABOUT_SHIPPED_SET, practises_on_shipped_set
from corpus.language import _


def show(visit: Visit) -> None:
    show_room(visit, "label")
    _footnotes(visit)


@fragment(run_every=30)
def _footnotes(visit: Visit) -> None:
    if practises_on_shipped_set(visit.workspace, visit.person.id):
        st.caption(_(ABOUT_SHIPPED_SET))
    st.caption(literal(describe_coarse(coarse_kappa(visit.workspace, visit.person.id))))
