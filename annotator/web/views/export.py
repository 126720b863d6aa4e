"""Exports and releases."""

from functools import partial
from html import escape
from typing import Any
from urllib.parse import quote

import streamlit as st

from annotator.web.job_panel import job_panel, start
from annotator.web.literal import literal
from annotator.web.pair_filters import ask_filters
from annotator.web.times import shown_time
from annotator.web.views.models import GROUPINGS
from annotator.web.visit import Visit, showing_errors
from corpus.errors import NotFound
from corpus.exports.downloads import find_download
from corpus.formats.registry import FORMATS
from corpus.language import N_, _
from corpus.releases.freezing import check_name_is_free, list_releases

CONTENTS = {
    "pairs": N_("Pairs with a final label"),
    "folds": N_("Five folds, and the reserved test pairs"),
    "splits": N_("Train, dev and test"),
    "labels": N_("Each annotator's labels, under pseudonyms"),
    "candidates": N_("Candidates, with their scores"),
}


def show(visit: Visit) -> None:
    with st.expander(_("Filters and options")):
        selection = ask_filters(visit) | {
            "balance": st.checkbox(_("As many paraphrases as other pairs")),
            "segmented": st.checkbox(_("Words are joined_by_underscores")),
        }
        titles = {key: _(title) for key, title in GROUPINGS.items()}
        grouping = st.selectbox(_("Folds"), list(titles), format_func=titles.__getitem__)
    shared = {"selection": selection, "grouping": grouping}
    export, release = st.tabs([_("Export"), _("Releases")])
    with export, showing_errors():
        _export(visit, shared)
    with release, showing_errors():
        _release(visit, shared)


def _export(visit: Visit, shared: dict[str, Any]) -> None:
    titles = {key: _(title) for key, title in CONTENTS.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        content = st.selectbox(_("What"), list(titles), format_func=titles.__getitem__)
        name = st.selectbox(_("Format"), list(FORMATS), format_func=lambda key: FORMATS[key].title)
        if st.button(_("Prepare the file"), type="primary"):
            start(visit, "export", shared | {"content": content, "format": name})
    st.caption(_("To open it in a spreadsheet, choose Excel. The other formats are for programs."))
    job_panel(visit, "export", partial(_show_export, visit))


def _show_export(visit: Visit, result: dict[str, Any]) -> None:
    try:
        made_at = find_download(visit.workspace, result["download"]).stat().st_mtime
    except NotFound as gone:
        st.info(literal(gone))
        return
    _warnings(result)
    st.caption(literal(_("Prepared at {time}.", time=shown_time(made_at))))
    words = _("Download {name} ({written:,} rows)", **result)
    _link(f"/api/v1/downloads/{result['download']}", words)


def _release(visit: Visit, shared: dict[str, Any]) -> None:
    st.caption(
        _(
            "A release is a named version that never changes: data, splits, checksums, the "
            "guideline and a dataset card."
        )
    )
    left, right = st.columns(2)
    name = left.text_input(_("Name"), placeholder="v1.0").strip()
    licence = right.text_input(_("Licence"), "other").strip().lower()
    hashes = st.checkbox(_("Addresses and hashes in place of the news text"))
    if st.button(_("Make the release"), type="primary", disabled=not name):
        check_name_is_free(visit.workspace, name)
        start(visit, "release", shared | {"name": name, "licence": licence, "text": not hashes})
    job_panel(visit, "release", _warnings)
    for manifest in list_releases(visit.workspace):
        words = _("Download the release {name}", name=manifest["name"])
        _link(f"/api/v1/releases/{quote(manifest['name'])}", words)


def _warnings(result: dict[str, Any]) -> None:
    for warning in result["warnings"]:
        st.warning(literal(warning))


def _link(address: str, words: str) -> None:
    st.html(f'<a class="sanh-button" download href="{escape(address)}">{escape(words)}</a>')
