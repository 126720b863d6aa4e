"""Searching the corpus, and the history of a pair."""

import streamlit as st

from annotator.operations.account import own_sight
from annotator.operations.reports import pair_history, search_pairs
from annotator.web.navigation import page_link
from annotator.web.panels.corrections import correction_form, show_corrections, show_notice
from annotator.web.room.words import ANSWERS, TAGS
from annotator.web.text.literal import literal, show_text
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit
from annotator.web.widgets.figures import show_table
from annotator.web.widgets.pair_filters import ask_corpus, ask_filters, choose, remembered
from corpus.labelling.blindness import SEEN_FOR_GOOD
from corpus.labelling.round_names import round_title
from corpus.language import N_, _, number
from corpus.pairs.origins import ORIGIN_TITLES
from corpus.records import NEW
from corpus.relations import TITLES
from corpus.reports.browsing import Found, Search
from corpus.reports.history import Effect, Event

STATES = {
    "unlabelled": N_("No label yet"),
    "open": N_("Being labelled"),
    "disputed": N_("Disputed"),
    "agreed": N_("Agreed"),
    "confirmed": N_("Confirmed"),
    "adjudicated": N_("Adjudicated"),
    "imported": N_("Imported"),
    "discarded": N_("Discarded"),
}
EFFECTS: dict[Effect, str] = {
    "vote": N_("Label"),
    "revision": N_("Changed after feedback, outside kappa"),
    "ruling": N_("Decision"),
    "practice": N_("Practice"),
    "gold": N_("Gold pair"),
    "recheck": N_("Blind recheck"),
    "surplus": N_("Surplus"),
    "imported": N_("Imported"),
    "none": N_("Not a label"),
}
LABELS = {1: ANSWERS["yes"], 0: ANSWERS["no"]}
PAGE_SIZE = 20
MOST_COUNTED = 10_000


def show(visit: Visit) -> None:
    st.caption(_(SEEN_FOR_GOOD))
    search = _ask(visit)
    show_notice()
    # Where each page so far began. Another search starts from the first.
    starts: list[int] = st.session_state.setdefault(f"pages-{search}", [0])
    page = {"limit": PAGE_SIZE, "after": starts[-1], "count_to": MOST_COUNTED}
    results = search_pairs(visit.call, {"search": search, **page})
    more, count = results.next, results.count + PAGE_SIZE * (len(starts) - 1)
    if not results.pairs:
        st.info(_("No pair matches."))
    elif results.count < MOST_COUNTED:
        st.caption(_("Pairs found: {count:,}", count=count))
    else:
        st.caption(_("Pairs found: {count:,} or more", count=MOST_COUNTED))
    if own_sight(visit.call).is_blind:
        st.caption(_("Pairs that you may still be given to label are left out."))
    for pair in results.pairs:
        with st.container(border=True, gap="xsmall"):
            _pair(visit, pair)
    with st.container(horizontal=True):
        st.button(
            _("Previous page"),
            key="again-previous",
            disabled=len(starts) == 1,
            on_click=starts.remove,
            args=(starts[-1],),
        )
        st.button(
            _("Next page"),
            key="again-next",
            disabled=more is None,
            on_click=starts.append,
            args=(more,),
        )


def _ask(visit: Visit) -> Search:
    text, state, label, relation = st.columns([3, 2, 2, 2])
    wanted = {
        "text": text.text_input(
            _("Search, with or without diacritics"),
            max_chars=500,
            placeholder=_("Words, or a number such as #106"),
            **remembered("text"),
        ),
        "state": choose(state, _("State"), STATES, **remembered("state")),
        "label": choose(label, _("Final label"), LABELS, **remembered("label")),
        "relation": choose(relation, _("Final relation"), TITLES, **remembered("relation")),
        **ask_filters(visit, round_name=st.query_params.get("round"), remember=True),
        "corpus": ask_corpus(visit),
    }
    # The Dashboard leads here from a confusion of two relations.
    linked = {name: st.query_params.get(name) for name in ("one_said", "another_said")}
    with st.container(horizontal=True):
        wanted["flagged"] = st.checkbox(_("Only pairs flagged as broken"), **remembered("flagged"))
        if titles := [_(title) for key, title in TITLES.items() if key in linked.values()]:
            confused = st.checkbox(
                _("Only where annotators chose: {relations}", relations=" / ".join(titles)), True
            )
            wanted |= {name: key for name, key in linked.items() if confused and key in TITLES}
    return Search(**wanted)


def _pair(visit: Visit, pair: Found) -> None:
    show_text(f"1. {pair.sentence1}")
    show_text(f"2. {pair.sentence2}")
    scores = {"svm": pair.svm_score, "siamese": pair.siamese_score}
    facts = [
        f"#{pair.id}",
        _(STATES[pair.state]),
        "" if pair.label is None else _(LABELS[pair.label]),
        pair.relation and _(TITLES[pair.relation]),
        _("Flags: {count}", count=pair.flags) if pair.flags else "",
        _(ORIGIN_TITLES[pair.origin]) if pair.corpus == NEW else pair.corpus,
        _("overlap {wor:.2f}, score {score:.2f}", wor=pair.wor, score=pair.score),
        *(f"{name} {number(one, '.2f')}" for name, one in scores.items() if one is not None),
        _("Withheld: it would link two splits") if pair.withheld else pair.split,
    ]
    st.caption(literal(" · ".join(filter(None, facts))))
    with st.container(horizontal=True, vertical_alignment="center"):
        opened = st.toggle(_("History"), key=f"history-{pair.id}")
        may_change = not pair.withheld and pair.corpus == NEW
        correcting = may_change and st.toggle(_("Correct a sentence"), key=f"fix-{pair.id}")
        if may_change:
            page_link("adjudicate", _("Decide this pair"), pair=str(pair.id))
    if correcting:
        correction_form(visit, pair)
    if not opened:
        return
    history = pair_history(visit.call, {"pair": pair.id})
    for side, source in enumerate(history.sources, 1):
        if source:
            st.caption(literal(f"{side}. {source.outlet} · {source.title}"))
    show_corrections(history.corrections)
    if history.events:
        show_table([_event(event) for event in history.events])
    else:
        st.caption(_("No label yet"))


def _event(event: Event) -> dict[str, object]:
    remarks = [*(_(TAGS[tag]) for tag in event.tags or ()), event.note or ""]
    if event.note and event.swapped:
        remarks.append(_("They saw the sentences the other way round."))
    discarded = (event.counts_as, event.action) == ("ruling", "broken")
    answer = (
        TITLES[event.relation]
        if event.relation
        else ANSWERS["discard" if discarded else event.action]
    )
    return {
        _("Time"): shown_time(event.at),
        _("Name"): event.person,
        _("Answer"): _(answer),
        _("Stands"): "✓" if event.stands else "",
        _("Counts as"): _(EFFECTS[event.effect]),
        _("Round"): round_title(event.round or ""),
        _("Guideline"): event.guideline or "",
        _("Note"): "; ".join(filter(None, remarks)),
    }
