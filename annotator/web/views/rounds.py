"""Opening, following and closing rounds."""

from contextlib import nullcontext
from typing import Any

import streamlit as st

from annotator.operations.rounds import close_round, open_round, search_warning
from annotator.web.literal import literal
from annotator.web.navigation import page_link
from annotator.web.times import shown_time
from annotator.web.uploads import saved_upload
from annotator.web.visit import Visit, showing_errors
from corpus.accounts.people import list_people
from corpus.labelling import rounds
from corpus.labelling.blindness import seen_in_round
from corpus.labelling.members import labels_by_member
from corpus.labelling.rounds import Round
from corpus.language import _
from model.selection.filling import DEFAULT_SIZE, PRACTICE_SIZE
from model.selection.strategies import STRATEGIES, strategy_title


def show(visit: Visit) -> None:
    st.caption(_("A round says which pairs are labelled, how many times, and by whom."))
    names = {person.id: person.name for person in list_people(visit.workspace) if person.active}
    newest_first = rounds.list_rounds(visit.workspace)[::-1]
    any_open = any(one.is_open for one in newest_first)
    if warning := search_warning(visit.workspace):
        st.warning(literal(warning))
        page_link("funnel", _("Find hard pairs"))
    with st.expander(_("Open a round"), expanded=not any_open), showing_errors():
        _new_round(visit, names)
    for one in newest_first:
        if one.is_open:
            with st.container(border=True), showing_errors():
                _open_round(visit, one, names)
    if closed := [one for one in newest_first if not one.is_open]:
        st.subheader(_("Closed rounds"), anchor=False)
        st.table(
            [
                {
                    _("Name"): literal(one.name),
                    _("Opened"): shown_time(one.opened_at),
                    _("Pairs with all their labels"): one.done,
                }
                for one in closed
            ],
            hide_index=True,
        )


def _new_round(visit: Visit, names: dict[int, str]) -> None:
    practice = st.toggle(_("A practice round: feedback after each pair, and outside kappa"))
    left, right = st.columns(2)
    name = left.text_input(_("Name"), max_chars=rounds.LONGEST_NAME, placeholder=_("Optional"))
    people = right.multiselect(_("Who labels"), [*names.values()], placeholder=_("All annotators"))
    options: dict[str, Any] = {"practice": practice, "name": name, "people": people}
    options["size"] = left.number_input(
        _("How many pairs"), 1, rounds.LARGEST_ROUND, PRACTICE_SIZE if practice else DEFAULT_SIZE
    )
    options["labels_per_pair"] = right.number_input(
        _("Labels for each pair"), 1, rounds.MOST_LABELS_PER_PAIR, 2, disabled=practice
    )
    titles = {key: _(strategy.title) for key, strategy in STRATEGIES.items()}
    titles["listed"] = _("The pairs in a file")
    strategy = left.selectbox(
        _("Which pairs"), list(titles), format_func=titles.__getitem__, disabled=practice
    )
    listed = strategy == "listed" and not practice
    upload = left.file_uploader(_("Pairs that the workspace already has")) if listed else None
    if strategy in STRATEGIES and not practice:
        options["strategy"] = strategy
        left.caption(_(STRATEGIES[strategy].about))
    gold = right.slider(
        _("Gold pairs, with a known answer, mixed in unseen (%)"), 0, 50, disabled=practice
    )
    options["gold_share"] = 0 if practice else gold / 100
    options["highlight"] = right.checkbox(_("Highlight the differences"), True)
    options["hints"] = right.checkbox(_("Show the model's score (this biases the labels)"))
    if st.button(_("Open the round"), type="primary", disabled=listed and not upload):
        saved = saved_upload(visit.workspace, upload) if upload else nullcontext()
        with st.spinner(_("Choosing the pairs…")), saved as path:
            open_round(visit.call, options | {"pairs": path})
        st.rerun()


def _open_round(visit: Visit, one: Round, names: dict[int, str]) -> None:
    workspace = visit.workspace
    st.subheader(literal(one.name), anchor=False)
    if one.practice:
        st.caption(_("Practice on {count} pairs.", count=one.size))
    else:
        st.caption(
            _(
                "{strategy}. Labels for each pair: {labels}. Opened {time}.",
                strategy=strategy_title(one.strategy or "listed"),
                labels=one.labels_per_pair,
                time=shown_time(one.opened_at),
            )
        )
        round_progress(one)
    if given := labels_by_member(workspace, one.id):
        st.markdown(" · ".join(f"{literal(name)}: **{count:,}**" for name, count in given.items()))
        _say_who_has_seen(visit, one, {key: name for key, name in names.items() if name in given})
    with st.container(horizontal=True):
        with st.popover(_("Add people")):
            chosen = st.multiselect(
                _("Who labels"), list(names), format_func=names.__getitem__, key=f"add-{one.id}"
            )
            _say_who_has_seen(visit, one, {person_id: names[person_id] for person_id in chosen})
            if st.button(_("Add"), key=f"add-button-{one.id}", disabled=not chosen):
                rounds.add_members(workspace, one.id, chosen)
                st.rerun()
        with st.popover(_("Close the round")):
            st.markdown(_("Its labels can then no longer be changed. This cannot be undone."))
            if st.button(_("Close it"), key=f"close-{one.id}", type="primary"):
                close_round(visit.call, {"round": one.id})
                st.rerun()


def _say_who_has_seen(visit: Visit, one: Round, names: dict[int, str]) -> None:
    for person_id, count in seen_in_round(visit.workspace, one.id).items():
        if name := names.get(person_id):
            words = _(
                "{name} has seen the labels of some of this round's pairs ({count:,}), and will "
                "not be given those.",
                name=name,
                count=count,
            )
            st.warning(literal(words))


def round_progress(one: Round) -> None:
    words = _(
        "{name}: {done:,} of {size:,} pairs have all their labels",
        name=one.name,
        done=one.done,
        size=one.size,
    )
    st.progress(min(1.0, one.done / max(one.size, 1)), literal(words))
