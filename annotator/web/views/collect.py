"""Crawling, and importing articles."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from annotator.web.drops import show_drops
from annotator.web.job_panel import job_panel, start
from annotator.web.literal import literal
from annotator.web.navigation import page_link
from annotator.web.outlets import show_outlets
from annotator.web.uploads import keep_upload
from annotator.web.visit import Visit, showing_errors
from corpus.errors import UserError
from corpus.language import _
from crawler.articles.files import ARTICLE_SUFFIXES
from crawler.outlets.settings import CrawlSettings, change_settings, known_outlets
from crawler.reasons import explained


def show(visit: Visit) -> None:
    crawl, files, outlets = st.tabs([_("Crawl"), _("Import articles"), _("Outlets")])
    with crawl:
        with showing_errors():
            _crawl(visit)
        job_panel(visit, "crawl", _show_stored)
    with files:
        with showing_errors():
            _import(visit)
        job_panel(visit, "import_articles", _show_stored)
        job_panel(visit, "import_pages", _show_stored)
    with outlets, showing_errors():
        show_outlets(visit)
    st.subheader(_("Mining"), anchor=False)
    st.caption(_("New articles are mined by themselves after a crawl or an import here."))
    if st.button(_("Mine now")):
        start(visit, "mine")
    job_panel(visit, "mine", _show_mined)


def _crawl(visit: Visit) -> None:
    workspace = visit.workspace
    settings, outlets = CrawlSettings.load(workspace), known_outlets(workspace)
    with st.form("crawl", border=False):
        every = st.checkbox(_("Every outlet"))
        chosen = st.multiselect(
            _("Outlets"),
            list(outlets),
            format_func=lambda host: f"{outlets[host].name or host} ({host})",
            placeholder=_("Choose outlets"),
        )
        typed = st.text_area(_("Addresses of feeds, sitemaps, sections or articles, one a line"))
        with st.container(horizontal=True):
            limit = st.number_input(_("At most this many articles"), 1, value=None)
            since = st.date_input(_("First day"), None, format="DD/MM/YYYY")
            until = st.date_input(_("Last day"), None, format="DD/MM/YYYY")
        words = st.text_input(_("Only articles with one of these words, separated by commas"))
        archive = st.checkbox(_("Also read the sitemaps of older articles"))
        repeat = st.checkbox(_("Repeat every hour, since feeds hold only the last hours"))
        asked = st.form_submit_button(_("Start the crawl"), type="primary")
    if asked:
        targets = [*(outlets if every else chosen), *typed.split()]
        if not targets:
            raise UserError(_("Choose an outlet, or give an address."))
        keywords = [word.strip() for word in words.split(",") if word.strip()]
        wish = {"targets": targets, "keywords": keywords, "limit": limit, "archive": archive}
        start(visit, "crawl", wish | {"since": since, "until": until})
        if repeat:
            change_settings(
                workspace, repeat_minutes=60, repeat_targets=targets, repeat_keywords=keywords
            )
            st.rerun()
    if settings.repeat_minutes:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(_("A crawl repeats every {count} minutes.", count=settings.repeat_minutes))
            if st.button(_("Stop repeating")):
                change_settings(workspace, repeat_minutes=0)
                st.rerun()


def _import(visit: Visit) -> None:
    st.caption(
        _(
            "JSON Lines or a table with `text`, and optionally `url`, `title`, `summary` and "
            "`published`; text files; saved pages; WARC archives."
        )
    )
    uploads = st.file_uploader(_("Files"), accept_multiple_files=True)
    if st.button(_("Import and mine"), type="primary", disabled=not uploads):
        paths: dict[str, list[PurePath]] = {"import_articles": [], "import_pages": []}
        for upload in uploads:
            path = keep_upload(visit.workspace, upload)
            is_table = path.suffix.lower() in ARTICLE_SUFFIXES
            paths["import_articles" if is_table else "import_pages"].append(path)
        for kind, some in paths.items():
            if some:
                start(visit, kind, {"paths": some})


def _show_stored(result: dict[str, Any]) -> None:
    notice = st.success if result["stored"] else st.info
    notice(_("New articles: {count:,}.", count=result["stored"]))
    for address, reason in result.get("problems", {}).items():
        st.warning(literal(f"{address}: {explained(reason)}"))
    for warning in result.get("warnings", ()):
        st.warning(literal(warning))
    show_drops(result["dropped"])


def _show_mined(result: dict[str, Any]) -> None:
    # Not the total, which falls when two people agree: a lead who labels may open this page.
    st.success(
        _("New candidates: {new_candidates:,}. The workspace has {topics:,} topics.", **result)
    )
    with st.container(horizontal=True):
        page_link("topics")
        page_link("rounds")
