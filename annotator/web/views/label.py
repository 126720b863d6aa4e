"""The annotator's page."""

import streamlit as st

from annotator.operations.lookups.own import (
    coarse_kappa,
    has_writing,
    own_progress,
    practises_on_shipped_set,
)
from annotator.web.navigation import page_link
from annotator.web.panels.set_aside import show_own_set_aside
from annotator.web.room.component import show_room
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, fragment
from corpus.agreement.coarse import describe_coarse
from corpus.labelling.practice import ABOUT_SHIPPED_SET
from corpus.language import _


def show(visit: Visit) -> None:
    show_room(visit, "label")
    show_own_set_aside(visit)
    _footnotes(visit)


@fragment(run_every=30)
def _footnotes(visit: Visit) -> None:
    if has_writing(visit.call):
        page_link("write", _("Pairs are waiting to be written."))
    # A practice round stays open for newcomers, long after this person has finished it.
    practising = any(r.practice and r.labelled < r.share for r in own_progress(visit.call))
    if practising and practises_on_shipped_set(visit.call):
        st.caption(_(ABOUT_SHIPPED_SET))
    st.caption(literal(describe_coarse(coarse_kappa(visit.call))))
