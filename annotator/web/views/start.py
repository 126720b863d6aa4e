"""The Overview: the one next step, and the corpus against its target."""

import math
import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.operations.following import follow_rounds
from annotator.operations.forecast import COLLECTING, set_target
from annotator.operations.jobs import list_jobs
from annotator.operations.lookups.labelling import base_sizes, offers_new_guideline, stored_target
from annotator.operations.lookups.news import count_pairs, stage_counts
from annotator.web.navigation import page_link
from annotator.web.panels.import_history import BASE_MEANS
from annotator.web.panels.next_step import show_step, suggestion
from annotator.web.panels.round_state import show_progress
from annotator.web.panels.safety import show_safety
from annotator.web.panels.set_aside import show_all_set_aside
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.figures import show_figures
from annotator.web.widgets.job_panel import show_job, start
from corpus.forecast.estimate import Forecast
from corpus.forecast.target import LARGEST_SIZE
from corpus.forecast.wording import outlook_lines, progress_lines
from corpus.labelling.work_left import DAY
from corpus.language import _, notation

_SAVED = "start.target_saved"


def show(visit: Visit) -> None:
    # This page has no gate. For a lead who labels, it shows nothing that depends on an answer.
    suggested = suggestion(visit)
    rounds = [one for one in follow_rounds(visit.call) if not one.practice]
    _base_corpus(visit, is_first_step=not rounds)
    with st.container(border=True, key="next-step"), showing_errors():
        show_step(visit, suggested.next)
        for one in rounds:
            if one.is_open:
                show_progress(one)
        _recent_jobs(visit)
    show_all_set_aside(visit)
    if offers_new_guideline(visit.call):
        page_link("guideline", _("A newer guideline, which explains the relations, is on offer."))
    if pairs := count_pairs(visit.call):
        stages = stage_counts(visit.call)
        labelling = [one for one in rounds if not (one.writing or one.recheck)]
        figures = {
            _("Articles"): stages.articles,
            _("Topics"): stages.topics,
            _("Pairs"): pairs,
            _("Pairs with all their labels"): sum(one.done for one in labelling),
        }
        show_figures(figures)
        _against_the_target(suggested.forecast)
    else:
        _other_ways_to_pairs(visit)
    with st.expander(_("Change the target")), showing_errors():
        _change_target(visit)
    show_safety(visit)


def _base_corpus(visit: Visit, *, is_first_step: bool) -> None:
    if bases := base_sizes(visit.call):
        for name, size in bases.items():
            words = _(
                "You are expanding {name}, which has {n:,} {n:pair|pairs}.", name=name, n=size
            )
            st.caption(literal(words))
    elif is_first_step:
        with st.container(border=True, key="base-corpus"):
            st.markdown(f"**{_('First, if you are expanding a published corpus such as vnPara')}**")
            st.caption(_(BASE_MEANS))
            page_link("import_pairs", _("Import the base corpus"))


def _recent_jobs(visit: Visit) -> None:
    """Show the work that the steps started, while it runs and for a day after it has failed."""
    for kind in (*COLLECTING, "funnel"):
        for job in list_jobs(visit.call, {"kinds": [kind], "limit": 1}):
            if job.state != "done" and (job.ended_at or math.inf) > time.time() - DAY:
                show_job(visit, job)


def _against_the_target(forecast: Forecast | None) -> None:
    st.subheader(_("Will we get there?"), anchor=False)
    if forecast is None:
        st.caption(
            _("The forecast moves with other people's answers, so it is hidden while you label.")
        )
        return
    for column, (words, share) in zip(st.columns(3), progress_lines(forecast).items(), strict=True):
        column.progress(share, literal(words))
    st.markdown("\n".join(f"- {literal(line)}" for line in outlook_lines(forecast)))


def _change_target(visit: Visit) -> None:
    target = stored_target(visit.call)
    st.caption(
        _(
            "A pair is hard if it is a paraphrase with few words in common, or a non-paraphrase "
            "with many."
        )
    )
    # A date field can be emptied only if its own default is empty.
    day_key = f"start.date.{target.date}"
    st.session_state.setdefault(day_key, target.date)
    with st.form("target", border=False):
        size, paraphrases, hard, date = st.columns(4)
        wanted = {
            "size": size.number_input(_("How many pairs"), 1, LARGEST_SIZE, target.size, 100),
            "paraphrase_share": _percent(paraphrases, _("Paraphrases"), target.paraphrase_share),
            "hard_share": _percent(hard, _("Hard pairs"), target.hard_share),
            "date": date.date_input(_("By this day"), None, format=notation().day, key=day_key),
        }
        if st.form_submit_button(_("Save the target")):
            set_target(visit.call, wanted)
            st.session_state[_SAVED] = True
            st.rerun()
        if st.session_state.pop(_SAVED, False):
            st.success(_("Saved."))


def _percent(place: DeltaGenerator, label: str, share: float) -> float:
    return place.number_input(f"{label} (%)", 0, 100, round(100 * share), 5) / 100


def _other_ways_to_pairs(visit: Visit) -> None:
    bring, demo = st.columns(2, border=True)
    with bring:
        st.subheader(_("Import a file"), anchor=False)
        st.caption(_("A spreadsheet of pairs, with or without labels."))
        page_link("import_pairs")
    with demo:
        st.subheader(_("Try the demo"), anchor=False)
        st.caption(
            _(
                "A few invented articles, written for Sánh, that work offline. "
                "Start a fresh workspace for your real corpus."
            )
        )
        if st.button(_("Load the demo")):
            start(visit, "demo")
            st.rerun()
