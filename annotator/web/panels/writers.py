"""The table of writers on the dashboard."""

import streamlit as st

from annotator.operations.writing import writers
from annotator.web.visit import Visit
from annotator.web.widgets.figures import show_table
from corpus.language import _
from corpus.writing.kinds import KINDS


def show_writers(visit: Visit) -> None:
    """Show each writer's pace and how often the others confirmed them, if anyone has written."""
    records = writers(visit.call)
    if not records:
        return
    st.subheader(_("Writers"), anchor=False)
    st.caption(_("A pair is confirmed when its final label is the one that its task aimed at."))
    rows = [
        {
            _("Name"): record.name,
            _("Task"): _(KINDS[record.kind].title),
            _("Pairs written"): record.written,
            _("Skipped"): record.skipped,
            _("Seconds a pair"): record.seconds and round(record.seconds),
            _("With a final label"): record.labelled,
            _("Confirmed"): record.confirmed,
            _("Confirmed and hard"): record.hard,
        }
        for record in records
    ]
    show_table(rows)
