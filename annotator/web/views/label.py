"""The annotator's page."""

import streamlit as st

from annotator.web.literal import literal
from annotator.web.room.component import show_room
from annotator.web.visit import Visit, fragment
from corpus.agreement.coarse import coarse_kappa, describe_coarse


def show(visit: Visit) -> None:
    show_room(visit, "label")
    _own_kappa(visit)


@fragment(run_every=30)
def _own_kappa(visit: Visit) -> None:
    st.caption(literal(describe_coarse(coarse_kappa(visit.workspace, visit.person.id))))
