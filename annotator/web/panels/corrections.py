"""Correcting a sentence of a pair in Browse, and showing the corrections that it has had."""

import streamlit as st

from annotator.operations.corrections import correct_sentence
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.figures import show_table
from corpus.adjudication.corrections import Correction
from corpus.language import _
from corpus.reports.browsing import Found

_NOTICE = "corrections.notice"


def show_notice() -> None:
    """Say what the last correction did. Its pair may no longer match the search."""
    if result := st.session_state.pop(_NOTICE, None):
        st.success(_("Pairs corrected: {count:,}.", count=len(result.pairs)))
        if left := ", ".join(f"#{pair}" for pair in result.left):
            st.info(
                literal(_("Left as they were, since they would repeat a pair: {ids}", ids=left))
            )


def correction_form(visit: Visit, pair: Found) -> None:
    texts = (pair.sentence1, pair.sentence2)
    number = st.radio(_("Sentence to correct"), (1, 2), horizontal=True, key=f"side-{pair.id}")
    shown = texts[number - 1]
    # With the text in its key, a form that was sent after someone else's change is dropped.
    with st.form(f"correct-{pair.id}-{number}-{hash(shown)}", border=False), showing_errors():
        text = st.text_area(_("As it should read"), shown)
        everywhere = st.checkbox(_("Also in the other pairs that have this sentence"), True)
        st.caption(
            _(
                "Labels are kept. If the meaning changes, correct this pair alone and decide it "
                "anew."
            )
        )
        if st.form_submit_button(_("Save the correction"), type="primary"):
            change = {"pair": pair.id, "sentence": number, "text": text, "replaces": shown}
            result = correct_sentence(visit.call, change | {"everywhere": everywhere})
            st.session_state[_NOTICE] = result
            st.rerun()


def show_corrections(corrections: list[Correction]) -> None:
    rows = [
        {
            _("Time"): shown_time(one.at),
            _("Name"): one.person or "",
            _("Corrected from"): one.before,
            _("Corrected to"): one.after,
        }
        for one in corrections
    ]
    show_table(rows)
