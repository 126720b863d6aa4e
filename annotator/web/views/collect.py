"""Crawling, and importing articles."""

from typing import Any

import streamlit as st

from annotator.operations import news
from annotator.operations.jobs import list_jobs
from annotator.operations.lookups.news import crawl_settings, known_outlets
from annotator.web.navigation import page_link
from annotator.web.panels.article_upload import ask_filters, upload_articles
from annotator.web.panels.outlets import show_outlets
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.drops import show_drops
from annotator.web.widgets.job_panel import job_panel, show_job, show_warnings, start
from corpus.errors import UserError
from corpus.language import _
from crawler.reasons import explained

_MINING_JOBS_SEARCHED = 30


def show(visit: Visit) -> None:
    crawl, files, outlets = st.tabs([_("Crawl"), _("Import articles"), _("Outlets")])
    with crawl:
        with showing_errors():
            _crawl(visit)
        job_panel(visit, "crawl", _show_stored)
    with files:
        with showing_errors():
            upload_articles(visit)
        job_panel(visit, "import_articles", _show_stored)
        job_panel(visit, "import_pages", _show_stored)
    with outlets, showing_errors():
        show_outlets(visit)
    st.subheader(_("Mining"), anchor=False)
    st.caption(_("New articles are mined by themselves after a crawl or an import here."))
    if st.button(_("Mine now")):
        start(visit, "mine")
    _mining_panel(visit)


def _crawl(visit: Visit) -> None:
    settings, outlets = crawl_settings(visit.call), known_outlets(visit.call)
    with st.form("crawl", border=False):
        every = st.checkbox(_("Every outlet"))
        chosen = st.multiselect(
            _("Outlets"),
            list(outlets),
            format_func=lambda host: f"{outlets[host].name or host} ({host})",
            placeholder=_("Choose outlets"),
        )
        typed = st.text_area(_("Addresses of feeds, sitemaps, sections or articles, one a line"))
        limit = st.number_input(_("At most this many articles"), 1, value=None)
        filters = ask_filters("crawl")
        archive = st.checkbox(_("Also read the sitemaps of older articles"))
        repeat = st.checkbox(_("Repeat every hour, since feeds hold only the last hours"))
        asked = st.form_submit_button(_("Start the crawl"), type="primary")
    if asked:
        targets = [*(outlets if every else chosen), *typed.split()]
        if not targets:
            raise UserError(_("Choose an outlet, or give an address."))
        options = {"targets": targets, "limit": limit, "archive": archive, **filters}
        start(visit, "crawl", options)
        if repeat:
            news.repeat_crawl(visit.call, options | {"minutes": 60})
            st.rerun()
    if settings.repeat_minutes:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                _(
                    "A crawl repeats every {count:,} {count:minute|minutes}.",
                    count=settings.repeat_minutes,
                )
            )
            if st.button(_("Stop repeating")):
                news.repeat_crawl(visit.call, {"minutes": 0})
                st.rerun()


def _show_stored(result: dict[str, Any]) -> None:
    notice = st.success if result["stored"] else st.info
    notice(_("New articles: {count:,}.", count=result["stored"]))
    for address, reason in result.get("problems", {}).items():
        st.warning(literal(f"{address}: {explained(reason)}"))
    show_warnings(result)
    show_drops(result["dropped"])
    if unread := [column for column, field in result.get("columns", {}).items() if not field]:
        st.caption(literal(_("Columns that were not read: {names}", names=", ".join(unread))))


def _mining_panel(visit: Visit) -> None:
    """Show the latest mining job, and after empty ones the last that found articles."""
    jobs = list_jobs(visit.call, {"kinds": ["mine"], "limit": _MINING_JOBS_SEARCHED})
    telling = [job for job in jobs if job.state != "done" or (job.result or {}).get("new_articles")]
    if jobs and telling[:1] != jobs[:1]:
        st.caption(_("The latest run found no new article."))
        telling = [job for job in telling if job.state == "done"]
    for job in telling[:1]:
        show_job(visit, job, _show_mined)


def _show_mined(result: dict[str, Any]) -> None:
    # Not the total, which falls when two people agree: a lead who labels may open this page.
    st.success(
        _(
            "New candidates: {new_candidates:,}. The workspace has {topics:,} "
            "{topics:topic|topics}.",
            **result,
        )
    )
    st.caption(_("Next, search the candidates for hard pairs, and then open a round."))
    with st.container(horizontal=True):
        page_link("funnel")
        page_link("topics")
