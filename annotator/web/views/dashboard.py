"""Progress and agreement, live."""

from collections.abc import Mapping

import altair as alt
import streamlit as st

from annotator.web.literal import literal
from annotator.web.navigation import page_link
from annotator.web.views.rounds import round_progress
from annotator.web.visit import Visit, fragment
from corpus.agreement.report import AgreementReport
from corpus.agreement.statistics import Agreement
from corpus.labelling.rounds import list_rounds
from corpus.language import _
from corpus.pairs.bands import band_titles
from corpus.reports.tally import tally

MOST_COUPLES = 28  # every two of eight people


def show(visit: Visit) -> None:
    names = {one.id: one.name for one in list_rounds(visit.workspace) if not one.practice}
    round_id = st.selectbox(
        _("Round"),
        list(names),
        index=None,
        format_func=names.__getitem__,
        placeholder=_("All rounds"),
        label_visibility="collapsed",
        width=320,
    )
    _live(visit, round_id)
    _couples(visit, round_id)
    _details(visit, round_id)


@fragment(run_every=1.0)
def _live(visit: Visit, round_id: int | None) -> None:
    workspace = visit.workspace
    report, counts = AgreementReport(workspace, round_id), tally(workspace)
    overall = report.overall()
    kappa, table, corpus = st.columns(3, border=True)
    with kappa, st.container(key="kappa", gap="xsmall"):
        st.metric(_("Cohen's kappa"), _figure(overall.kappa))
        if overall.kappa is None:
            st.caption(overall.why_undefined())
        else:
            interval = _interval(overall)
            st.markdown(_("95% interval {interval}, n = {n:,}", interval=interval, n=overall.n))
            st.caption(
                _(
                    "Raw agreement {raw:.0%}, prevalence {yes:.0%}, Gwet's AC1 {ac1}, "
                    "Krippendorff's alpha {alpha}.",
                    raw=overall.raw_agreement,
                    yes=overall.prevalence,
                    ac1=_figure(overall.ac1),
                    alpha=_figure(report.alpha()),
                )
            )
    with table, st.container(key="two-by-two"):
        named = report.only_two() or (_("First"), _("Second"))
        _two_by_two(overall, *named)
    with corpus:
        st.metric(_("Final labels in the corpus"), f"{counts.labelled:,}")
        st.caption(_("{count:,} of them are paraphrases.", count=counts.paraphrases))
        page_link("adjudicate", _("Disagreements to settle: {count:,}", count=counts.disputed))
    for one in list_rounds(workspace, only=round_id, open_only=round_id is None):
        if not one.practice:
            round_progress(one)


@fragment(run_every=10)
def _couples(visit: Visit, round_id: int | None) -> None:
    couples = AgreementReport(visit.workspace, round_id).between(most=MOST_COUPLES)
    if len(couples) > 1:
        st.subheader(_("Each two annotators"), anchor=False)
        st.caption(
            _(
                "The kappa above adds up the tables of all. Listed are up to {count} couples, "
                "those who share the most pairs; `sanh agreement` lists every one.",
                count=MOST_COUPLES,
            )
        )
        _table(_("Annotators"), [(" – ".join(two.annotators), two.agreement) for two in couples])


@fragment(run_every=30)
def _details(visit: Visit, round_id: int | None) -> None:
    report = AgreementReport(visit.workspace, round_id)
    if not report.labels:
        return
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
        _people(report)
    elif view == "time":
        _breakdown(_("Day"), report.by_day())
    elif view == "overlap":
        _breakdown(_("Word overlap"), report.by_overlap(), band_titles())
    elif view == "round":
        _breakdown(_("Round"), report.by_round())
    elif view == "guideline":
        _breakdown(_("Guideline"), report.by_guideline())
    else:
        st.caption(_("Models choose hard pairs. Compare corpora by the random ones."))
        titles = {"random": _("Drawn at random"), "model": _("Chosen by a model")}
        _breakdown(_("Pairs"), report.by_selection(), titles | {"other": _("Listed or imported")})


def _two_by_two(found: Agreement, first: str, second: str) -> None:
    words = {1: _("yes"), 0: _("no")}
    st.table(
        [
            {" ": f"**{literal(first)}: {words[row]}**"}
            | {f"{literal(second)}: {words[c]}": found.table[row][c] for c in words}
            for row in words
        ],
        hide_index=True,
    )


def _people(report: AgreementReport) -> None:
    st.table(
        [
            {
                _("Name"): literal(one.name),
                _("Labels"): one.labels,
                _("Says paraphrase"): _percent(one.yes_rate),
                _("Median seconds a pair"): _figure(one.median_seconds, digits=1),
                _("Gold pairs right"): f"{one.gold_right}/{one.gold_asked}"
                if one.gold_asked
                else "–",
            }
            for one in report.labellers()
        ],
        hide_index=True,
    )


def _breakdown(
    heading: str, found: Mapping[str, Agreement], titles: Mapping[str, str] | None = None
) -> None:
    rows = [((titles or {}).get(key, key), agreement) for key, agreement in found.items()]
    if not rows:
        st.caption(_("No pair has been labelled by two people yet."))
        return
    points = [
        {"name": name, "kappa": one.kappa, "low": one.low, "high": one.high}
        for name, one in rows
        if one.kappa is not None
    ]
    across = alt.X("name:N", title=heading, sort=None, axis=alt.Axis(labelAngle=0))
    chart = alt.Chart(alt.InlineData(points)).encode(x=across)
    bars = chart.mark_rule().encode(y=alt.Y("low:Q", title="Kappa"), y2="high:Q")
    st.altair_chart(bars + chart.mark_circle(size=90, opacity=1).encode(y="kappa:Q"), height=260)
    _table(heading, rows)


def _table(heading: str, rows: list[tuple[str, Agreement]]) -> None:
    st.table(
        [
            {
                heading: literal(name),
                "n": one.n,
                "Kappa": one.why_undefined() if one.kappa is None else _figure(one.kappa),
                _("95% interval"): _interval(one),
                _("Raw agreement"): _percent(one.raw_agreement),
                _("Prevalence"): _percent(one.prevalence),
                "AC1": _figure(one.ac1),
            }
            for name, one in rows
        ],
        hide_index=True,
    )


def _interval(found: Agreement) -> str:
    return "–" if found.kappa is None else f"[{_figure(found.low)}, {_figure(found.high)}]"


def _figure(value: float | None, *, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def _percent(rate: float | None) -> str:
    return "–" if rate is None else f"{rate:.0%}"
