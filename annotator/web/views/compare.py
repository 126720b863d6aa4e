"""The tables of a paper: the base corpus and the new pairs, and the models that each trains."""

from functools import partial
from typing import Any

import altair as alt
import streamlit as st

from annotator.web.text.literal import literal
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.downloads import offer_download
from annotator.web.widgets.figures import show_chart, show_table
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from corpus.language import _
from corpus.pairs.scores import PAPERS_MODELS
from corpus.reports.comparison_tables import (
    as_latex,
    as_markdown,
    comparison_tables,
    describe_method,
)
from model.scorers import SCORERS


def show(visit: Visit) -> None:
    st.caption(
        _(
            "The SVM and the Siamese model are trained on the base corpus, the new pairs and both. "
            "If both does better than the base alone, the new pairs were worth labelling. It takes "
            "a few minutes."
        )
    )
    with st.expander(_("More models")):
        others = [name for name in SCORERS if name not in PAPERS_MODELS]
        more = st.multiselect(_("Also compare with"), others, placeholder="", select_all=False)
    if st.button(_("Make the tables"), type="primary"):
        with showing_errors():
            start(visit, "compare", {"models": [*PAPERS_MODELS, *more]})
    job_panel(visit, "compare", partial(_show_comparison, visit))


def _show_comparison(visit: Visit, found: dict[str, Any]) -> None:
    offer_download(visit, found, _("Download as Markdown, CSV and LaTeX"))
    show_warnings(found)
    st.caption(describe_method(found))
    for table in comparison_tables(found):
        st.subheader(literal(table.title), anchor=False)
        show_table(dict(zip(table.header, row, strict=True)) for row in table.rows)
    if found["curve"]:
        _draw_curve(found["curve"])
    for title, write in (("Markdown", as_markdown), ("LaTeX", as_latex)):
        with st.expander(title):
            st.code(write(found), language=None)


def _draw_curve(points: list[dict[str, Any]]) -> None:
    chart = alt.Chart(alt.InlineData(points)).encode(
        x=alt.X("new_pairs:Q", title=_("New training pairs"), axis=alt.Axis(format=",d")),
        color=alt.Color("model:N", title=None, legend=alt.Legend(orient="bottom")),
    )
    look: dict[str, Any] = {"title": _("Accuracy"), "scale": alt.Scale(zero=False)}
    look["axis"] = alt.Axis(format="%")
    band = chart.mark_area(opacity=0.12).encode(y=alt.Y("low:Q", **look), y2="high:Q")
    show_chart(band + chart.mark_line(point=True).encode(y=alt.Y("accuracy:Q", **look)), height=320)
