"""Exports and releases."""

from functools import partial
from typing import Any

import streamlit as st

from annotator.web.panels.release_form import ask_for_release, show_releases
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.choices import GROUPINGS, titled
from annotator.web.widgets.downloads import offer_download
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from annotator.web.widgets.pair_filters import ask_corpus, ask_filters
from corpus.formats.registry import FORMATS
from corpus.labelling.blindness import SEEN_FOR_GOOD
from corpus.language import N_, _

CONTENTS = {
    "pairs": N_("Pairs with a final label"),
    "folds": N_("Five folds, and the reserved test pairs"),
    "splits": N_("Train, dev and test"),
    "labels": N_("Each annotator's labels, under pseudonyms"),
    "candidates": N_("Candidates, with their scores"),
}
DEFINITIONS = {
    "standard": N_("Standard: the same, or nearly the same"),
    "strict": N_("Strict: only the same"),
    "lenient": N_("Lenient: also where one sentence says more"),
}


def show(visit: Visit) -> None:
    corpus = ask_corpus(visit)
    with st.expander(_("Filters and options")):
        selection = ask_filters(visit, several=True) | {
            "corpus": corpus,
            "spaced": st.checkbox(_("Space all punctuation alike, as vnPara does")),
            "balance": st.checkbox(_("As many paraphrases as other pairs")),
            "segmented": st.checkbox(_("Words are joined_by_underscores")),
            "paragraphs": st.checkbox(_("Add each sentence's paragraph")),
            "definition": st.selectbox(_("What counts as a paraphrase"), **titled(DEFINITIONS)),
        }
        grouping = st.selectbox(_("Folds"), **titled(GROUPINGS))
    shared = {"selection": selection, "grouping": grouping}
    st.caption(_(SEEN_FOR_GOOD))
    export, release = st.tabs([_("Export"), _("Releases")])
    with export, showing_errors():
        _export(visit, shared)
    with release, showing_errors():
        _release(visit, shared)


def _export(visit: Visit, shared: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        content = st.selectbox(_("What"), **titled(CONTENTS))
        name = st.selectbox(_("Format"), list(FORMATS), format_func=lambda key: FORMATS[key].title)
    notes = content == "labels" and st.checkbox(_("With their notes, which may name people"))
    if st.button(_("Prepare the file"), type="primary"):
        start(visit, "export", shared | {"content": content, "format": name, "notes": notes})
    st.caption(_("To open it in a spreadsheet, choose Excel. The other formats are for programs."))
    job_panel(visit, "export", partial(_show_export, visit))


def _show_export(visit: Visit, result: dict[str, Any]) -> None:
    show_warnings(result)
    offer_download(visit, result, _("Download {name} ({written:,} {written:row|rows})", **result))


def _release(visit: Visit, shared: dict[str, Any]) -> None:
    st.caption(
        _(
            "A release is a named version that never changes: data, splits, checksums, the "
            "guideline and a dataset card."
        )
    )
    ask_for_release(visit, shared)
    show_releases(visit)
