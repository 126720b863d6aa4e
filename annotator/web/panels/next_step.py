"""The suggested next step, with the button or form that takes it."""

import time

import streamlit as st

from annotator.operations.account import own_sight
from annotator.operations.forecast import (
    Suggestion,
    go_on_without_search,
    stop_waiting,
    suggest_step,
    take_step,
)
from annotator.operations.lookups.own import has_writing
from annotator.operations.lookups.search import search_readiness
from annotator.web.navigation import page_link, switch_to
from annotator.web.panels.release_form import ask_for_release, show_releases
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, fragment
from corpus.forecast.steps import Step
from corpus.language import N_, _
from model.search.readiness import DOWNLOAD_MEGABYTES

_WARNINGS = "next_step.warnings"
_DUE, _WATCH_SECONDS = "next_step.due", 30
_BUTTONS = {
    "crawl": N_("Crawl every outlet"),
    "mine": N_("Mine now"),
    "search": N_("Start the search"),
    "practise": N_("Open the practice round"),
    "round": N_("Open the round"),
    "write": N_("Open the writing rounds"),
    "close": N_("Close the round"),
}
# Where the same step can be taken with every option, or watched.
_PAGES = {"crawl": "collect", "mine": "collect", "search": "funnel", "release": "export"}


def suggestion(visit: Visit) -> Suggestion:
    began = time.monotonic()
    found = suggest_step(visit.call)
    # It reads every label, so an open tab asks less often the larger the corpus is.
    st.session_state[_DUE] = began + max(_WATCH_SECONDS / 2, 100 * (time.monotonic() - began))
    return found


def show_step(visit: Visit, step: Step) -> None:
    heading = _("Now: {step}") if step.under_way or step.step == "done" else _("Next: {step}")
    st.subheader(heading.format(step=step.title), anchor=False)
    st.markdown(literal(step.why))
    for warning in st.session_state.pop(_WARNINGS, []):
        st.warning(literal(warning))
    if step.step == "release":
        ask_for_release(visit, {})
    if step.step in ("release", "done"):
        show_releases(visit)
    elif step.step == "invite":
        st.caption(_("To label too, open the first round yourself on Rounds, and name its people."))
        _go(_("Invite someone"), "people")
    elif step.step == "adjudicate":
        _go(_("Adjudicate"), "adjudicate")
    elif not step.under_way:
        _ask(visit, step)
    elif step.step == "label" and own_sight(visit.call).is_blind:
        _go(_("Label pairs"), "label")
    elif step.step == "write" and has_writing(visit.call):
        _go(_("Write pairs"), "write")
    elif step.step == "search":
        page_link("rounds", _("Open a round without waiting"))
    if step.may_close:
        with st.popover(_("Stop waiting")):
            st.markdown(_("The round is closed as it is. What has been done is kept."))
            if st.button(_("Close it"), key=f"stop-{step.step}"):
                stop_waiting(visit.call)
                st.rerun()
    if step.under_way:
        _watch(visit, step)


@fragment(run_every=_WATCH_SECONDS)
def _watch(visit: Visit, shown: Step) -> None:
    """Draw the page again when the wait is over."""
    if time.monotonic() > st.session_state[_DUE] and suggestion(visit).next != shown:
        st.rerun()


def _go(words: str, page: str) -> None:
    if st.button(words, type="primary"):
        switch_to(page)


def _ask(visit: Visit, step: Step) -> None:
    if step.step == "search" and not search_readiness(visit.call).models_here:
        words = _("It first downloads two models, {size:,} MB in all.", size=DOWNLOAD_MEGABYTES)
        st.caption(words)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Its own key, so that a second press cannot fall on the next step's button.
        pressed = st.button(_(_BUTTONS[step.step]), type="primary", key=f"step-{step.step}")
        if step.step == "search" and st.button(_("Go on without it"), type="tertiary"):
            go_on_without_search(visit.call)
            st.rerun()
        if step.step != "close":
            page_link(_PAGES.get(step.step, "rounds"), _("Choose the options myself"))
    if pressed:
        with st.spinner(_("Starting")):
            opened = take_step(visit.call, {"step": step.step})
        st.session_state[_WARNINGS] = dict.fromkeys(w for one in opened for w in one.warnings)
        st.rerun()
