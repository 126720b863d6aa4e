"""The annotator's page."""

import streamlit as st

from annotator.web.navigation import page_link
from annotator.web.panels.set_aside import show_own_set_aside
from annotator.web.room.component import show_room
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, fragment
from corpus.agreement.coarse import coarse_kappa, describe_coarse
from corpus.labelling.practice import ABOUT_SHIPPED_SET, practises_on_shipped_set
from corpus.labelling.progress import own_progress
from corpus.language import _
from corpus.writing.tasks import has_writing


def show(visit: Visit) -> None:
    show_room(visit, "label")
    show_own_set_aside(visit)
    _footnotes(visit)


@fragment(run_every=30)
def _footnotes(visit: Visit) -> None:
    workspace, me = visit.workspace, visit.person.id
    if has_writing(workspace, me):
        page_link("write", _("Pairs are waiting to be written."))
    # A practice round stays open for newcomers, long after this person has finished it.
    practising = any(r.practice and r.labelled < r.share for r in own_progress(workspace, me))
    if practising and practises_on_shipped_set(workspace, me):
        st.caption(_(ABOUT_SHIPPED_SET))
    st.caption(literal(describe_coarse(coarse_kappa(workspace, me))))
