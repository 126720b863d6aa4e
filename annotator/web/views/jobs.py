"""Background jobs: what runs, and what became of the latest ones."""

import streamlit as st

from annotator.operations.jobs import list_jobs
from annotator.web.job_panel import show_job
from annotator.web.visit import Visit
from corpus.language import _

SHOWN = 20


def show(visit: Visit) -> None:
    st.caption(
        _(
            "Long work runs in the background while labelling goes on. "
            "A job that is interrupted starts again by itself."
        )
    )
    latest = list_jobs(visit.call, {"limit": SHOWN})
    if not latest:
        st.info(_("No job has run yet."))
    for job in latest:
        show_job(visit, job)
