"""Searching the candidates for hard pairs, and making more by rule."""

from typing import Any

import streamlit as st

from annotator.operations.search import MOST_MINUTES, findings
from annotator.web.figures import show_figures
from annotator.web.job_panel import job_panel, start
from annotator.web.literal import literal, show_text
from annotator.web.navigation import page_link
from annotator.web.visit import Visit, fragment, showing_errors
from corpus.language import N_, _
from corpus.workspace.jobs import UNFINISHED, list_jobs
from model.contrast.sending import MOST_AT_ONCE, propose_contrasts, send_contrasts
from model.entailment.explanation import RELATIONS, describe_conflicts
from model.funnel.findings import Finding

RULES = {
    "number": N_("Another number"),
    "name": N_("Another name"),
    "negation": N_("Negation"),
    "antonym": N_("An opposite word"),
    "role": N_("Swapped roles"),
    "small-edit": N_("Same meaning"),
}
_SHOWN = 20
_REFRESH_SECONDS = 10


def show(visit: Visit) -> None:
    st.caption(
        _(
            "A hard paraphrase shares few words with its partner; a hard non-paraphrase shares "
            "many. The search looks for both among the candidates, and new rounds use its finds."
        )
    )
    if not findings(visit.call, {"top": 0}).candidates:
        st.info(_("There are no candidates to search yet. Collect and mine articles first."))
        page_link("start")
        return
    search, contrast = st.tabs([_("Search"), _("Pairs made by rule")])
    with search:
        _search(visit)
    with contrast, showing_errors():
        _contrast(visit)


def _search(visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        minutes = st.number_input(_("Minutes to search"), 1, MOST_MINUTES, 30, step=5, width=180)
        if st.button(_("Start the search"), type="primary"):
            start(visit, "funnel", {"minutes": minutes})
    st.caption(
        _(
            "People can label meanwhile, and a search goes on from where the last one stopped. "
            "The first one downloads two models (1 GB) from huggingface.co."
        )
    )
    job_panel(visit, "funnel", _show_run)
    running = list_jobs(visit.workspace, kinds=["funnel"], states=UNFINISHED, limit=1)
    fragment(run_every=_REFRESH_SECONDS if running else None)(_findings)(visit)


def _show_run(result: dict[str, Any]) -> None:
    st.success(
        _("The last search checked {checked:,} pairs for meaning.", checked=result["checked"])
    )


def _findings(visit: Visit) -> None:
    counts = findings(visit.call)
    figures = {
        _("Candidates to search"): counts.candidates,
        _("Compared by sentence vectors"): counts.encoded,
        _("Checked for meaning"): counts.checked,
    }
    show_figures(figures)
    if not counts.checked:
        return
    left, right = st.columns(2)
    with left:
        st.subheader(_("Hard paraphrases: {count:,}", count=counts.hard_paraphrases), anchor=False)
        _list(counts.top_paraphrases)
    with right:
        st.subheader(
            _("Hard non-paraphrases: {count:,}", count=counts.hard_negatives), anchor=False
        )
        _list(counts.top_negatives)
    st.caption(_("These are a model's guesses, the surest first. People decide the labels."))
    page_link("rounds")


def _list(finds: list[Finding]) -> None:
    if not finds:
        st.caption(_("None found so far. A longer search may find some."))
        return
    with st.container(height=520, border=False):
        for found in finds:
            notes = [
                _("Word overlap {wor:.0%}.", wor=found.wor),
                f"{_(RELATIONS[found.relation])}.",
                *describe_conflicts(found.sentence1, found.sentence2),
            ]
            _card(found.sentence1, found.sentence2, " ".join(notes))


def _card(first: str, second: str, note: str) -> None:
    with st.container(border=True, gap="xsmall"):
        show_text(f"1. {first}")
        show_text(f"2. {second}")
        st.caption(literal(note))


def _contrast(visit: Visit) -> None:
    st.caption(
        _(
            "A rule makes a small edit to a sentence of your corpus. Such pairs join the corpus "
            "only if you send them to annotators. They stay marked, and never reach a test fold."
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input(_("How many pairs"), 1, MOST_AT_ONCE, 100, step=20, width=180)
        preview = st.button(_("Show examples"))
        send = st.button(_("Send to annotators"))
    if send:
        opened = send_contrasts(visit.workspace, count)
        message = _(
            "Opened {name} with {count} pairs made by rule.", name=opened.name, count=opened.queued
        )
        st.success(literal(message))
        page_link("rounds")
    elif preview:
        for pair, kind in propose_contrasts(visit.workspace, min(count, _SHOWN)):
            _card(pair.sentence1, pair.sentence2, _(RULES[kind]))
