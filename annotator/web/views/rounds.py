"""Opening, following and closing rounds."""

from contextlib import nullcontext
from typing import Any, cast

import streamlit as st

from annotator.operations.following import FollowedRound, add_to_round, follow_rounds
from annotator.operations.lookups.labelling import (
    labels_by_member,
    list_people,
    offers_new_guideline,
    round_warnings,
    sighting_warnings,
)
from annotator.operations.lookups.search import search_warning
from annotator.operations.rounds import close_round, open_round
from annotator.web.navigation import page_link
from annotator.web.panels.round_state import show_progress, show_scores
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.figures import show_table
from annotator.web.widgets.pair_filters import ask_corpus
from annotator.web.widgets.uploads import saved_upload
from corpus.labelling import rounds
from corpus.labelling.practice import ABOUT_SHIPPED_SET, shipped_pairs
from corpus.labelling.recheck import DEFAULT_RECHECK_SIZE, LARGEST_RECHECK
from corpus.labelling.round_names import round_title
from corpus.language import _, number
from corpus.records import BOTH, NEW, WritingKind
from corpus.writing.kinds import KINDS
from corpus.writing.rounds import DEFAULT_WRITING_SIZE, LARGEST_WRITING_ROUND
from model.selection.filling import DEFAULT_SIZE
from model.selection.strategies import STRATEGIES, strategy_title


def show(visit: Visit) -> None:
    st.caption(_("A round says which pairs are labelled or written, and by whom."))
    names = [person.name for person in list_people(visit.call) if person.active]
    newest_first = follow_rounds(visit.call)[::-1]
    any_open = any(one.is_open for one in newest_first)
    if warning := search_warning(visit.call):
        st.warning(literal(warning))
        page_link("funnel", _("Find hard pairs"))
    if offers_new_guideline(visit.call):
        page_link(
            "guideline", _("Your guideline does not explain the relations yet: see the new one")
        )
    with st.expander(_("Open a round"), expanded=not any_open), showing_errors():
        tasks = {"label": _("Label pairs")} | {key: _(kind.title) for key, kind in KINDS.items()}
        task = st.radio(
            _("What people do"), list(tasks), format_func=tasks.__getitem__, horizontal=True
        )
        if task in KINDS:
            _new_writing_round(visit, task, names)
        else:
            _new_round(visit, names)
    with st.expander(_("Recheck final labels")), showing_errors():
        _new_recheck(visit, names)
    for one in newest_first:
        if one.is_open:
            with st.container(border=True), showing_errors():
                _open_round(visit, one, names)
    if closed := [one for one in newest_first if not one.is_open]:
        st.subheader(_("Closed rounds"), anchor=False)
        show_table(
            [
                {
                    _("Name"): round_title(one.name),
                    _("Opened"): shown_time(one.opened_at),
                    _("Pairs with all their labels"): one.done,
                }
                for one in closed
            ]
        )
        for one in closed:
            show_scores(one)


def _new_recheck(visit: Visit, names: list[str]) -> None:
    st.caption(
        _(
            "A third person labels a random sample without seeing its final labels. The Dashboard "
            "then gives the share that differs. Differences on new pairs go to adjudication."
        )
    )
    left, right = st.columns(2)
    own = [name for name in names if name == visit.person.name]
    options = {
        "recheck": True,
        "people": left.multiselect(_("Who rechecks"), names, own, placeholder="", select_all=False),
        "size": right.number_input(
            _("Size of the sample"), 1, LARGEST_RECHECK, DEFAULT_RECHECK_SIZE
        ),
        "corpus": ask_corpus(visit, default=NEW) or BOTH,
    }
    if st.button(_("Open the recheck")):
        open_round(visit.call, options)
        st.rerun()


def _new_writing_round(visit: Visit, kind: Any, names: list[str]) -> None:
    st.caption(
        _("Writers are asked: “{task}” Others then label it.", task=_(KINDS[kind].instruction))
    )
    left, right = st.columns(2)
    options = {
        "write": kind,
        "name": left.text_input(
            _("Name"), max_chars=rounds.LONGEST_NAME, placeholder=_("Optional")
        ),
        "people": right.multiselect(
            _("Who writes"), names, placeholder=_("All annotators"), select_all=False
        ),
        "size": left.number_input(
            _("How many squares") if kind == "square" else _("How many pairs"),
            1,
            LARGEST_WRITING_ROUND,
            DEFAULT_WRITING_SIZE,
        ),
    }
    if st.button(_("Open the round"), type="primary"):
        open_round(visit.call, options)
        st.rerun()


def _new_round(visit: Visit, names: list[str]) -> None:
    practice = st.toggle(_("A practice round: feedback after each pair, and outside kappa"))
    left, right = st.columns(2)
    name = left.text_input(_("Name"), max_chars=rounds.LONGEST_NAME, placeholder=_("Optional"))
    people = right.multiselect(
        _("Who labels"), names, placeholder=_("All annotators"), select_all=False
    )
    options: dict[str, Any] = {"practice": practice, "name": name, "people": people}
    options["size"] = left.number_input(
        _("How many pairs"),
        1,
        rounds.LARGEST_ROUND,
        len(shipped_pairs()) if practice else DEFAULT_SIZE,
    )
    options["labels_per_pair"] = right.number_input(
        _("Labels for each pair"), 1, rounds.MOST_LABELS_PER_PAIR, 2, disabled=practice
    )
    titles = {key: _(strategy.title) for key, strategy in STRATEGIES.items()}
    titles["listed"] = _("The pairs in a file")
    if practice:
        titles = {"shipped": _("Sánh's practice set"), "settled": _("This corpus's settled pairs")}
    strategy = left.selectbox(_("Which pairs"), list(titles), format_func=titles.__getitem__)
    if practice:
        options["practice_set"] = strategy
    if strategy == "shipped":
        left.caption(_(ABOUT_SHIPPED_SET))
    listed = strategy == "listed"
    upload = left.file_uploader(_("Pairs that the workspace already has")) if listed else None
    if strategy in STRATEGIES:
        options["strategy"] = strategy
        left.caption(_(STRATEGIES[strategy].about))
    gold = right.slider(
        _("Gold pairs, with a known answer, mixed in unseen (%)"), 0, 50, disabled=practice
    )
    options["gold_share"] = 0 if practice else gold / 100
    options["relations"] = right.checkbox(
        _("Ask how the sentences relate, not just yes or no"), True
    )
    options["highlight"] = right.checkbox(_("Highlight the differences"), True)
    options["hints"] = right.checkbox(_("Show the model's score (this biases the labels)"))
    if st.button(_("Open the round"), type="primary", disabled=listed and not upload):
        saved = saved_upload(visit, upload) if upload else nullcontext()
        with st.spinner(_("Choosing the pairs…")), saved as path:
            open_round(visit.call, options | {"pairs": path})
        st.rerun()


def _open_round(visit: Visit, one: FollowedRound, names: list[str]) -> None:
    st.subheader(literal(round_title(one.name)), anchor=False)
    if one.practice:
        st.caption(_("Practice on {count:,} {count:pair|pairs}.", count=one.size))
        show_scores(one)
    else:
        st.caption(_about(one))
        show_progress(one)
        given = labels_by_member(visit.call, one.id).items()
        st.markdown(" · ".join(f"{literal(name)}: **{number(count)}**" for name, count in given))
        if one.gold_share:
            st.caption(_("These counts include gold pairs, which the Dashboard counts apart."))
    for warning in round_warnings(visit.call, one.id):
        st.warning(literal(warning))
    with st.container(horizontal=True):
        with st.popover(_("Add people")):
            members = labels_by_member(visit.call, one.id)
            others = [name for name in names if name not in members]
            for warning in sighting_warnings(visit.call, one.id, others):
                st.warning(literal(warning))
            chosen = st.multiselect(
                _("Who labels"),
                others,
                key=f"add-{one.id}",
                placeholder=_("Choose a person"),
                select_all=False,
            )
            if st.button(_("Add"), key=f"add-button-{one.id}", disabled=not chosen):
                add_to_round(visit.call, {"round": one.id, "people": chosen})
                st.rerun()
        with st.popover(_("Close the round")):
            st.markdown(_("Its labels can then no longer be changed. This cannot be undone."))
            if st.button(_("Close it"), key=f"close-{one.id}", type="primary"):
                close_round(visit.call, {"round": one.id})
                st.rerun()


def _about(one: FollowedRound) -> str:
    opened = shown_time(one.opened_at)
    if one.recheck:
        return _("A blind recheck. Opened {time}.", time=opened)
    if one.writing:
        task = _(KINDS[cast(WritingKind, one.strategy)].title)
        return _("Writing: {task}. Opened {time}.", task=task, time=opened)
    return _(
        "{strategy}. Labels for each pair: {labels}. Opened {time}.",
        strategy=strategy_title(one.strategy or "listed"),
        labels=one.labels_per_pair,
        time=opened,
    )
