"""Starting a job from a page, and watching it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from annotator.operations.base import Options
from annotator.operations.jobs import (
    cancel_job,
    job_kinds,
    later_try,
    list_jobs,
    may_retry,
    retry_job,
    start_job,
    watch_job,
)
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, fragment
from corpus.formats.options import in_app_words
from corpus.language import _, number
from corpus.retranslation import retranslated
from corpus.workspace.jobs import UNFINISHED, Job

ShowResult = Callable[[dict[str, Any]], object]


def start(visit: Visit, kind: str, params: Options = None) -> Job:
    """Start a job, unless the same one is under way. Call it above its `job_panel`."""
    return start_job(visit.call, kind, params, unless_running=True)


def show_warnings(result: Mapping[str, Any]) -> None:
    for warning in result.get("warnings", ()):
        st.warning(literal(in_app_words(warning)))


def job_title(job: Job) -> str:
    return _(job_kinds()[job.kind].title)


def job_panel(
    visit: Visit, kind: str, show_result: ShowResult | None = None, *, retry: bool = True
) -> None:
    """Show the jobs of a kind that are under way, or else the latest. Their end reruns the page."""
    unfinished = list_jobs(visit.call, {"kinds": [kind], "states": UNFINISHED})
    for job in unfinished[::-1] or list_jobs(visit.call, {"kinds": [kind], "limit": 1}):
        show_job(visit, job, show_result, retry=retry)


def show_job(
    visit: Visit, job: Job, show_result: ShowResult | None = None, *, retry: bool = True
) -> None:
    title = job_title(job)
    if not job.finished:
        _watch(visit, job.id, title)
    elif job.state == "done" and show_result:
        result = dict(job.result or {})
        if "warnings" in result:
            result["warnings"] = [retranslated(one, job.language) for one in result["warnings"]]
        show_result(result)
    elif job.state == "done":
        st.success(literal(_("{job}: done.", job=title)))
    else:
        if job.error:
            st.error(literal(f"{title}: {in_app_words(retranslated(job.error, job.language))}"))
        else:
            st.info(literal(_("{job}: cancelled.", job=title)))
        if later := later_try(visit.call, job):
            worked = later.state == "done"
            st.caption(_("It was run again, and worked.") if worked else _("It was started again."))
        elif (
            retry
            and may_retry(visit.call, job)
            and st.button(_("Retry"), key=f"retry-job-{job.id}")
        ):
            retry_job(visit.call, {"job": job.id})
            st.rerun()


@fragment(run_every=1.0)
def _watch(visit: Visit, job_id: int, title: str) -> None:
    job = watch_job(visit.call, {"job": job_id})
    if job.finished:
        st.rerun()
    stage = retranslated(job.stage, job.language) or _("Starting")
    stage = _("Waiting for its turn") if job.state == "waiting" else stage
    stage = _("Stopping") if job.cancel_requested else stage
    done, total = number(job.done), number(job.total)
    count = f" ({done}/{total})" if job.total else f" ({done})" if job.done else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        share = min(job.done / job.total, 1.0) if job.total else 0.0
        st.progress(share, literal(f"{title}: {stage}{count}"))
        if st.button(_("Cancel"), key=f"cancel-job-{job.id}", disabled=job.cancel_requested):
            cancel_job(visit.call, {"job": job.id})
