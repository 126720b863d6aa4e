"""Background jobs: what runs, and what became of the latest ones."""

import streamlit as st

from annotator.operations.jobs import list_jobs
from annotator.operations.lookups.labelling import list_people
from annotator.web.text.job_summary import outcome, worked_on
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit
from annotator.web.widgets.job_panel import job_title, show_job
from corpus.language import _
from corpus.workspace.jobs import UNFINISHED, Job

SHOWN = 20


def show(visit: Visit) -> None:
    st.caption(
        _(
            "Long work runs in the background while labelling goes on. "
            "A job that is interrupted starts again by itself."
        )
    )
    limit = st.session_state.setdefault("jobs.shown", SHOWN)
    latest = list_jobs(visit.call, {"limit": limit + 1})
    if not latest:
        st.info(_("No job has run yet."))
    # A long job stays at the top, however many short ones come after it.
    unfinished = list_jobs(visit.call, {"states": UNFINISHED})
    names = {person.id: person.name for person in list_people(visit.call)}
    for job in {job.id: job for job in [*unfinished, *latest[:limit]]}.values():
        starter = names[job.person_id] if job.person_id else _("Started by itself")
        _show(visit, job, starter)
    if len(latest) > limit and st.button(_("Show older jobs"), key="again-older-jobs"):
        st.session_state["jobs.shown"] += SHOWN
        st.rerun()


def _show(visit: Visit, job: Job, starter: str) -> None:
    with st.container(border=True, gap="xsmall", key=f"job-{job.id}"):
        when = " – ".join(dict.fromkeys(shown_time(t) for t in (job.created_at, job.ended_at) if t))
        st.markdown(f"**{literal(job_title(job))}** :gray[{literal(f'· {starter} · {when}')}]")
        if subject := worked_on(job):
            st.caption(literal(subject))
        if job.state == "done":
            st.markdown(f":green[:material/check:] {literal(outcome(job) or _('Done.'))}")
        else:
            show_job(visit, job)
