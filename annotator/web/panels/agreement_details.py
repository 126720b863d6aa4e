"""The Dashboard's tables: people, relations, and agreement broken down."""

from collections.abc import Mapping

import altair as alt
import streamlit as st

from annotator.web.navigation import page_link
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.widgets.figures import Markdown, show_chart, show_table
from corpus.agreement.labellers import Labeller
from corpus.agreement.relations import RelationAgreement
from corpus.agreement.statistics import Agreement
from corpus.language import _, number
from corpus.relations import TITLES


def show_people(labellers: list[Labeller]) -> None:
    rows = [
        {
            _("Name"): one.name,
            _("Labels"): one.labels,
            _("Answers"): one.answers,
            _("Skips"): one.skips,
            _("Flags"): one.flags,
            _("Labels a day"): number(one.labels_a_day, ",.0f"),
            _("Overruled"): f"{one.overruled}/{one.adjudicated}" if one.adjudicated else "–",
            _("Says paraphrase"): _percent(one.yes_rate),
            _("Median seconds a pair"): number(one.median_seconds, ".1f"),
            _("Gold pairs right"): f"{one.gold_right}/{one.gold_asked}" if one.gold_asked else "–",
            _("Last active"): one.last_active and shown_time(one.last_active),
        }
        for one in labellers
    ]
    if rows:
        show_table(rows)
        st.caption(
            _(
                "Overruled counts a person's labels that an adjudicator decided against, out of "
                "those that were adjudicated. Someone who loses most disputes may be careless."
            )
        )
        st.caption(
            _(
                "Labels are those that count for a pair. Answers also include gold pairs and "
                "surplus labels, and are what the annotator and the Rounds page see."
            )
        )


def show_relations(found: RelationAgreement, round_name: str | None) -> None:
    st.subheader(_("Agreement on relations"), anchor=False)
    st.markdown(
        _(
            "Kappa {kappa}, Krippendorff's alpha {alpha}, raw agreement {raw}, over {n:,} "
            "{n:pair|pairs}.",
            kappa=figure(found.kappa),
            alpha=figure(found.alpha),
            raw=_percent(found.raw_agreement),
            n=found.n,
        )
    )
    if found.confusions:
        st.caption(_("The commonest confusions. Read their pairs to see what the guideline lacks."))
    for confusion in found.confusions:
        one, other = confusion.relations
        words = _(
            "{one} or {other}: {count:,}",
            one=_(TITLES[one]),
            other=_(TITLES[other]),
            count=confusion.count,
        )
        within = {"round": round_name} if round_name else {}
        page_link("browse", literal(words), one_said=one, another_said=other, **within)
    titles = [_(TITLES[name]) for name in found.names]
    with st.expander(_("The confusion table")):
        st.caption(_("Rows are one annotator's relations, and columns the other's."))
        rows = zip(titles, found.table, strict=True)
        table = [
            {" ": Markdown(f"**{title}**")} | dict(zip(titles, row, strict=True))
            for title, row in rows
        ]
        show_table(table)


def show_breakdown(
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
    bars = chart.mark_rule(color="gray", strokeWidth=2).encode(
        y=alt.Y("low:Q", title="Kappa"), y2="high:Q"
    )
    show_chart(bars + chart.mark_circle(size=90, opacity=1).encode(y="kappa:Q"), height=260)
    show_agreements(heading, rows)


def show_agreements(heading: str, rows: list[tuple[str, Agreement]]) -> None:
    show_table(
        [
            {
                heading: name,
                "n": one.n,
                "Kappa": one.why_undefined() if one.kappa is None else figure(one.kappa),
                _("95% interval"): interval(one),
                _("Raw agreement"): _percent(one.raw_agreement),
                _("Prevalence"): _percent(one.prevalence),
                "AC1": figure(one.ac1),
            }
            for name, one in rows
        ]
    )


def interval(found: Agreement) -> str:
    if found.kappa is None:
        return "–"
    return _("{low} to {high}", low=figure(found.low), high=figure(found.high))


def figure(value: float | None) -> str:
    return number(value, ".3f")


def _percent(rate: float | None) -> str:
    return number(rate, ".0%")
