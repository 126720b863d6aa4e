"""How good a pair corpus is."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import altair as alt
import streamlit as st

from annotator.web.text.literal import literal
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.column_choice import ask_reading_options, choose_columns
from annotator.web.widgets.figures import show_chart, show_table
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from annotator.web.widgets.pair_filters import ask_corpus
from annotator.web.widgets.uploads import keep_uploads
from corpus.language import _
from corpus.pairs.bands import TENTHS
from corpus.records import BOTH, NEW
from corpus.reports.audit import Audit
from corpus.reports.audit_report import ReportTable, findings, report_tables
from corpus.reports.shortcuts import HIGHEST_SHORTCUT_AUC, TITLES


def show(visit: Visit) -> None:
    st.caption(_("Balance, copies, repeats, conflicts, leaks, and what gives a label away."))
    uploads = st.file_uploader(_("Another corpus (optional)"), accept_multiple_files=True)
    with showing_errors():
        _ask(visit, keep_uploads(visit, uploads) if uploads else None)
    job_panel(visit, "audit", _show_audit)


def _ask(visit: Visit, path: Path | None) -> None:
    if path is None:
        corpus = ask_corpus(visit, default=NEW)
        if st.button(_("Audit this workspace"), type="primary"):
            start(visit, "audit", {"corpus": [corpus or BOTH]})
        return
    with st.expander(_("More options: label words, annotator, sheet and encoding")):
        options = ask_reading_options(path)
    chosen = choose_columns(path, options)
    if st.button(_("Audit these files"), type="primary", disabled=not chosen):
        start(visit, "audit", {"path": path, "reading": chosen})


def _show_audit(result: dict[str, Any]) -> None:
    audit = Audit.from_json(result["audit"])
    st.subheader(literal(result["name"] or _("This workspace's labels")), anchor=False)
    st.markdown("\n".join(f"- {literal(finding)}" for finding in findings(audit)))
    show_warnings(result["audit"])
    _show_shortcuts(audit)
    contents, *others = report_tables(audit)
    left, right = st.columns(2)
    with left:
        _show_table(contents)
        _show_histogram(audit)
    with right:
        for table in others:
            _show_table(table)
        st.caption(
            _(
                "AUC is the chance that a clue ranks a paraphrase above a non-paraphrase. The "
                "nearer a score is to the blind guess, the more the corpus tests meaning."
            )
        )


def _show_table(table: ReportTable) -> None:
    st.markdown(f"**{literal(table.title)}**")
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    show_table(rows)


def _show_shortcuts(audit: Audit) -> None:
    rows = [asdict(one) | {"title": _(TITLES[one.name])} for one in audit.shortcuts]
    if not rows:
        return
    scale = alt.Scale(domain=[min(0.4, *(row["low"] for row in rows)), 1])
    learners = alt.Chart(alt.InlineData(rows)).encode(
        y=alt.Y("title:N", title=None, sort=None, axis=alt.Axis(labelLimit=300))
    )
    limits = alt.InlineData([{"at": 0.5}, {"at": HIGHEST_SHORTCUT_AUC}])
    title = _("AUC. The lines mark a blind guess, and the limit of a hard corpus.")
    chart = alt.layer(
        learners.mark_rule(color="gray", size=2).encode(
            alt.X("low:Q", scale=scale, title=title), x2="high:Q"
        ),
        learners.mark_point(filled=True, size=90, opacity=1).encode(x="auc:Q"),
        alt.Chart(limits).mark_rule(color="gray", strokeDash=[4, 4]).encode(x="at:Q"),
    )
    show_chart(chart, height=90 + 28 * len(rows))


def _show_histogram(audit: Audit) -> None:
    titles = {"paraphrases": _("Paraphrase"), "others": _("Not a paraphrase")}
    rows = [
        {"band": tenth, "class": titles.get(key, _("No label yet")), "n": n}
        for key, counts in audit.histogram.items()
        for tenth, n in zip(TENTHS, counts, strict=True)
        if any(counts)
    ]
    chart = alt.Chart(alt.InlineData(rows)).encode(
        x=alt.X("band:O", title=_("Word overlap"), axis=alt.Axis(labelAngle=0)),
        y=alt.Y("n:Q", title=_("Pairs")),
        xOffset="class:N",
        color=alt.Color("class:N", title=None, legend=alt.Legend(orient="bottom")),
        tooltip=[alt.Tooltip("n:Q", title=_("Pairs"))],
    )
    show_chart(chart.mark_bar(), height=320)
