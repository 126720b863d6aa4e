"""Searching the candidates for hard pairs, and making more by rule or by a language model."""

from functools import partial
from typing import Any

import streamlit as st

from annotator.operations import search
from annotator.operations.contrasts import show_contrasts
from annotator.operations.jobs import list_jobs
from annotator.operations.lookups.search import llm_settings, search_readiness, search_settings
from annotator.web.navigation import page_link
from annotator.web.panels.language_model import show_language_model
from annotator.web.text.literal import literal, show_text
from annotator.web.visit import Visit, fragment, showing_errors
from annotator.web.widgets.downloads import download_link
from annotator.web.widgets.figures import show_figures
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from corpus.language import N_, _
from corpus.workspace.jobs import UNFINISHED
from model.contrast.sending import MOST_AT_ONCE
from model.entailment.explanation import RELATIONS, describe_conflicts
from model.search.findings import Finding
from model.search.readiness import DOWNLOAD_MEGABYTES

RULES = {
    "number": N_("Another number"),
    "name": N_("Another name"),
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
    if not search.findings(visit.call, {"top": 0}).candidates:
        st.info(_("There are no candidates to search yet. Collect and mine articles first."))
        page_link("start")
        return
    searching, contrast, language_model = st.tabs(
        [_("Search"), _("Pairs made by rule"), _("Your language model")]
    )
    with searching:
        _search(visit)
    with contrast, showing_errors():
        _contrast(visit)
    with language_model, showing_errors():
        show_language_model(visit)


def _search(visit: Visit) -> None:
    ready = search_readiness(visit.call)
    if (own := llm_settings(visit.call)).is_on and own.in_search:
        st.info(literal(_("News text and the guideline are sent to {host}.", host=own.host)))
    elif not ready.models_here:
        st.info(
            _(
                "The search needs two models, which it downloads once from huggingface.co "
                "({megabytes:,} MB). No text of yours is sent. Everything else works without "
                "them, but rounds then hold hardly any hard paraphrases.",
                megabytes=DOWNLOAD_MEGABYTES,
            )
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        minutes = st.number_input(
            _("Minutes to search"), 1, search.MOST_MINUTES, 30, step=5, width=180
        )
        words = _("Start the search") if ready.models_here else _("Download and search")
        if st.button(words, type="primary"):
            start(visit, "funnel", {"minutes": minutes})
    automatic = search_settings(visit.call).automatic
    chosen = st.toggle(_("After that, search on whenever open rounds need pairs"), automatic)
    if chosen != automatic:
        search.set_automatic_search(visit.call, {"automatic": chosen})
    st.caption(
        _("People can label meanwhile, and a search goes on from where the last one stopped.")
    )
    job_panel(visit, "funnel", _show_run)
    running = list_jobs(visit.call, {"kinds": ["funnel"], "states": UNFINISHED, "limit": 1})
    fragment(run_every=_REFRESH_SECONDS if running else None)(_findings)(visit)
    if ready.searched:
        with showing_errors():
            _use_finds(visit)


def _show_run(result: dict[str, Any]) -> None:
    st.success(
        _(
            "The last search checked {checked:,} {checked:pair|pairs} for meaning.",
            checked=result["checked"],
        )
    )
    show_warnings(result)


def _findings(visit: Visit) -> None:
    found = search.findings(visit.call, {"top": _SHOWN})
    figures = {
        _("Candidates to search"): found.candidates,
        _("Compared by sentence vectors"): found.encoded,
        _("Checked for meaning"): found.checked,
    }
    show_figures(figures)
    if not found.checked:
        return
    unread = found.checked < found.candidates
    left, right = st.columns(2)
    with left:
        st.subheader(_("Hard paraphrases: {count:,}", count=found.hard_paraphrases), anchor=False)
        _list(found.top_paraphrases, unread)
    with right:
        st.subheader(_("Hard non-paraphrases: {count:,}", count=found.hard_negatives), anchor=False)
        _list(found.top_negatives, unread)
    st.caption(_("These are a model's guesses, the best first. People decide the labels."))


def _use_finds(visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        top = st.number_input(
            _("Finds of each kind"), 1, search.MOST_LISTED, 50, step=10, width=180
        )
        opening = st.button(_("Open a round on these"))
        saving = st.button(_("Prepare a spreadsheet of all finds"))
    st.caption(
        _(
            "An ordinary round takes the best finds too, and mixes them with other pairs. "
            "That makes the more balanced corpus."
        )
    )
    if opening:
        opened = search.open_round_on_finds(visit.call, {"top": top})
        message = _(
            "Opened {name} with {count:,} of the finds.", name=opened.name, count=opened.queued
        )
        st.success(literal(message))
    if saving:
        saved = search.save_finds(visit.call)
        download_link(
            f"/api/v1/downloads/{saved.download}",
            _(
                "Download {name} ({written:,} {written:row|rows})",
                name=saved.name,
                written=saved.written,
            ),
        )
    page_link("rounds")


def _list(finds: list[Finding], unread: bool) -> None:
    if not finds:
        st.caption(
            _("None found so far. A longer search may find some.")
            if unread
            else _("Every candidate has been read. New articles may bring some.")
        )
        return
    with st.container(height=520 if len(finds) > 2 else "content", border=False):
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
    if send or preview:
        start(visit, "contrast", {"count": count if send else min(count, _SHOWN), "send": send})
    job_panel(visit, "contrast", partial(_show_contrasts, visit))


def _show_contrasts(visit: Visit, result: dict[str, Any]) -> None:
    if "round" in result:
        message = _(
            "Opened {name} with {count:,} {count:pair|pairs} made by rule.",
            name=result["round"],
            count=result["stored"],
        )
        st.success(literal(message))
        page_link("rounds")
    elif result:
        for pair, kind in show_contrasts(visit.call, result):
            _card(pair.sentence1, pair.sentence2, _(RULES[kind]))
