"""Searching the corpus, and the history of a pair."""

import streamlit as st

from annotator.operations.reports import pair_history, search_pairs
from annotator.web.literal import literal, show_text
from annotator.web.pair_filters import ask_filters, choose
from annotator.web.room.words import ANSWERS, TAGS
from annotator.web.times import shown_time
from annotator.web.visit import Visit
from corpus.labelling.blindness import SEEN_FOR_GOOD
from corpus.language import N_, _
from corpus.pairs.origins import ORIGIN_TITLES
from corpus.reports.browsing import Event, Found, Search

STATES = {
    "unlabelled": N_("No label yet"),
    "open": N_("Being labelled"),
    "disputed": N_("Disputed"),
    "agreed": N_("Agreed"),
    "adjudicated": N_("Adjudicated"),
    "imported": N_("Imported"),
    "discarded": N_("Discarded"),
}
COUNTS_AS = {
    "vote": N_("Label"),
    "ruling": N_("Decision"),
    "practice": N_("Practice"),
    "gold": N_("Gold pair"),
    "surplus": N_("Surplus"),
    "imported": N_("Imported"),
}
LABELS = {1: ANSWERS["yes"], 0: ANSWERS["no"]}
PAGE_SIZE = 20


def show(visit: Visit) -> None:
    st.caption(_(SEEN_FOR_GOOD))
    text, state, label = st.columns([2, 1, 1])
    search = Search(
        text=text.text_input(_("Search, with or without diacritics"), max_chars=500),
        state=choose(state, _("State"), STATES),
        label=choose(label, _("Final label"), LABELS),
        **ask_filters(visit),
    )
    # Where each page so far began. Another search starts from the first.
    starts: list[int] = st.session_state.setdefault(f"pages-{search}", [0])
    found, more = search_pairs(
        visit.call, {"search": search, "limit": PAGE_SIZE, "after": starts[-1]}
    )
    if not found:
        st.info(_("No pair matches."))
    for pair in found:
        with st.container(border=True, gap="xsmall"):
            _pair(visit, pair)
    with st.container(horizontal=True):
        st.button(
            _("Previous page"),
            disabled=len(starts) == 1,
            on_click=starts.remove,
            args=(starts[-1],),
        )
        st.button(_("Next page"), disabled=more is None, on_click=starts.append, args=(more,))


def _pair(visit: Visit, pair: Found) -> None:
    show_text(f"1. {pair.sentence1}")
    show_text(f"2. {pair.sentence2}")
    facts = [
        f"#{pair.id}",
        _(STATES[pair.state]),
        "" if pair.label is None else _(LABELS[pair.label]),
        _(ORIGIN_TITLES[pair.origin]),
        _("overlap {wor:.2f}, score {score:.2f}", wor=pair.wor, score=pair.score),
        _("Withheld: it would link two splits") if pair.withheld else pair.split,
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(literal(" · ".join(filter(None, facts))))
        opened = st.toggle(_("History"), key=f"history-{pair.id}")
    if not opened:
        return
    history = pair_history(visit.call, {"pair": pair.id})
    for number, source in enumerate(history.sources, 1):
        if source:
            st.caption(literal(f"{number}. {source.outlet} · {source.title}"))
    if history.events:
        st.table([_event(event) for event in history.events], hide_index=True)
    else:
        st.caption(_("No label yet"))


def _event(event: Event) -> dict[str, str]:
    remarks = [*(_(TAGS[tag]) for tag in event.tags or ()), event.note or ""]
    row = {
        _("Time"): shown_time(event.at),
        _("Name"): event.person,
        _("Answer"): _(ANSWERS[event.action]),
        _("Counts as"): _(COUNTS_AS[event.counts_as]),
        _("Round"): event.round or "",
        _("Guideline"): event.guideline or "",
        _("Note"): "; ".join(filter(None, remarks)),
    }
    return {heading: literal(value) for heading, value in row.items()}
