"""Progress and agreement, live."""

import time
from collections.abc import Callable
from datetime import date
from typing import TypeVar

import streamlit as st

from annotator.operations.following import follow_rounds
from annotator.operations.lookups.labelling import (
    agreement_report,
    count_waiting,
    list_rounds,
    pairs_nobody_may_settle,
    tally,
)
from annotator.operations.reports import agreement
from annotator.web.navigation import page_link
from annotator.web.panels.agreement_details import (
    figure,
    interval,
    show_agreements,
    show_breakdown,
    show_people,
    show_relations,
)
from annotator.web.panels.round_state import show_progress, show_scores
from annotator.web.panels.writers import show_writers
from annotator.web.text.literal import literal
from annotator.web.visit import Visit, fragment
from annotator.web.widgets.figures import Markdown, show_table
from corpus.adjudication.piles import Pile
from corpus.agreement.recheck import describe_recheck
from corpus.agreement.statistics import Agreement
from corpus.labelling.round_names import round_title
from corpus.language import _, day, number
from corpus.pairs.bands import band_titles

MOST_COMPARED = 28  # every two of eight people
Figures = TypeVar("Figures")


def show(visit: Visit) -> None:
    names = {
        one.id: one.name for one in list_rounds(visit.call) if not (one.practice or one.writing)
    }
    round_id = st.selectbox(
        _("Round"),
        list(names),
        index=None,
        format_func=lambda id_: round_title(names[id_]),
        placeholder=_("All rounds"),
        label_visibility="collapsed",
        width=320,
    )
    round_name = names[round_id] if round_id else None
    _live(visit, round_id)
    for found in agreement(visit.call, {"round": round_name}).rechecks():
        st.info(literal(describe_recheck(found)))
    _slower_figures(visit, round_name)
    _details(visit, round_name)
    show_writers(visit)


@fragment(run_every=1.0)
def _live(visit: Visit, round_id: int | None) -> None:
    report, counts = agreement_report(visit.call, round_id), tally(visit.call)
    overall = report.overall()
    kappa, table, corpus = st.columns(3, border=True)
    with kappa, st.container(key="kappa", gap="xsmall"):
        st.metric(_("Cohen's kappa"), figure(overall.kappa))
        if overall.kappa is None:
            st.caption(overall.why_undefined())
        else:
            st.markdown(
                _("95% interval {interval}, n = {n:,}", interval=interval(overall), n=overall.n)
            )
            st.caption(
                _(
                    "Raw agreement {raw:.0%}, prevalence {yes:.0%}, Gwet's AC1 {ac1}, "
                    "Krippendorff's alpha {alpha}.",
                    raw=overall.raw_agreement,
                    yes=overall.prevalence,
                    ac1=figure(overall.ac1),
                    alpha=figure(report.alpha()),
                )
            )
    with table, st.container(key="two-by-two"):
        named = report.only_two() or (_("First"), _("Second"))
        _two_by_two(overall, *named)
    with corpus:
        st.metric(
            _("Final labels of new pairs") if counts.base else _("Final labels in the corpus"),
            number(counts.labelled),
        )
        st.caption(
            _(
                "{count:,} of them {count:is a paraphrase|are paraphrases}.",
                count=counts.paraphrases,
            )
        )
        _to_settle(visit, round_id)
    which = {"only": round_id, "open_only": round_id is None}
    for one in _unhurried(f"rounds-{round_id}", lambda: follow_rounds(visit.call, which)):
        if one.kind == "regular" or one.recheck:
            show_progress(one)


def _unhurried(key: str, read: Callable[[], Figures]) -> Figures:
    """Read figures that take longer as the corpus grows only as often as their cost allows."""
    began = time.monotonic()
    if began >= st.session_state.get(key, (0,))[0]:
        found = read()
        st.session_state[key] = (began + 20 * (time.monotonic() - began), found)
    kept: Figures = st.session_state[key][1]
    return kept


def _to_settle(visit: Visit, round_id: int | None) -> None:
    def count() -> list[int]:
        piles: tuple[Pile, ...] = ("unsettled", "relations")
        waiting = [count_waiting(visit.call, pile, round_id) for pile in piles]
        return [*waiting, len(pairs_nobody_may_settle(visit.call))]

    unsettled, relations, stuck = _unhurried(f"to-settle-{round_id}", count)
    page_link("adjudicate", _("Pairs to settle: {count:,}", count=unsettled))
    if relations:
        st.caption(_("Less urgent, as only the relation differs: {count:,}", count=relations))
    if stuck:
        st.caption(
            _(
                "Left out of the corpus, as their author is the only adjudicator: {count:,}",
                count=stuck,
            )
        )


@fragment(run_every=10)
def _slower_figures(visit: Visit, round_name: str | None) -> None:
    report = agreement(visit.call, {"round": round_name})
    if (relations := report.relations()).n:
        show_relations(relations, round_name)
    compared = report.between(most=MOST_COMPARED)
    if len(compared) > 1:
        st.subheader(_("Each two annotators"), anchor=False)
        st.caption(
            _(
                "The kappa above adds up the tables of all. Listed are up to {count} couples, "
                "those who share the most pairs.",
                count=MOST_COMPARED,
            )
        )
        show_agreements(
            _("Annotators"), [(" – ".join(two.annotators), two.agreement) for two in compared]
        )


@fragment(run_every=30)
def _details(visit: Visit, round_name: str | None) -> None:
    report = agreement(visit.call, {"round": round_name})
    views = {
        "people": _("People"),
        "time": _("Over time"),
        "overlap": _("By word overlap"),
        "round": _("By round"),
        "guideline": _("By guideline version"),
        "selection": _("Random or chosen"),
    }
    view = st.segmented_control(
        _("Details"), list(views), default="people", required=True, format_func=views.__getitem__
    )
    if view == "people":
        show_people(report.labellers())
        for one in follow_rounds(visit.call, {"open_only": True}):
            show_scores(one)
    elif view == "time":
        days = report.by_day()
        show_breakdown(_("Day"), days, {key: day(date.fromisoformat(key)) for key in days})
    elif view == "overlap":
        show_breakdown(_("Word overlap"), report.by_overlap(), band_titles())
    elif view == "round":
        show_breakdown(
            _("Round"), (found := report.by_round()), {name: round_title(name) for name in found}
        )
    elif view == "guideline":
        show_breakdown(_("Guideline"), report.by_guideline())
    else:
        st.caption(_("Models choose hard pairs. Compare corpora by the random ones."))
        titles = {"random": _("Drawn at random"), "model": _("Chosen by a model")}
        show_breakdown(
            _("Pairs"), report.by_selection(), titles | {"other": _("Listed or imported")}
        )


def _two_by_two(found: Agreement, first: str, second: str) -> None:
    words = {1: _("yes"), 0: _("no")}
    show_table(
        [
            {" ": Markdown(f"**{literal(first)}: {words[row]}**")}
            | {f"{second}: {words[c]}": found.table[row][c] for c in words}
            for row in words
        ]
    )
