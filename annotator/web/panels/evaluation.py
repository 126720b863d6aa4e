"""An evaluation on the Models page: its figures, charts and errors."""

from typing import Any

import altair as alt
import streamlit as st

from annotator.operations.lookups.models import list_evaluations, read_evaluation
from annotator.operations.reports import disclose
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit
from annotator.web.widgets.figures import Markdown, show_chart, show_table
from annotator.web.widgets.job_panel import show_warnings
from corpus.labelling.blindness import SEEN_FOR_GOOD
from corpus.language import N_, _, number
from corpus.relations import TITLES, Relation
from model.training.merit import describe_pairs

METRICS = {
    "accuracy": N_("Accuracy"),
    "precision": N_("Precision"),
    "recall": N_("Recall"),
    "f1": N_("F1"),
    "macro_f1": N_("Macro-F1"),
}
BASELINES = {"overlap": N_("word overlap"), "majority": N_("always the commoner class")}
SIGNIFICANT = 0.05
_RATE = alt.Scale(domain=[0, 1])
_PERCENT = alt.Axis(format="%", tickCount=5)


def show_evaluations(visit: Visit) -> None:
    kept = list_evaluations(visit.call)
    if not kept:
        return
    st.divider()
    titles = {name: f"{model} · {shown_time(at)}" for name, (at, model) in kept.items()}
    chosen = st.selectbox(_("Evaluation"), list(titles), format_func=titles.__getitem__, width=320)
    report = read_evaluation(visit.call, chosen)
    st.caption(
        literal(
            _(
                "{n:,} pairs from {source}, in {folds} folds. Ranges are 95% intervals.",
                n=report["n"],
                source=report["source"]
                or describe_pairs(report.get("tested_on", {}))
                or _("this workspace"),
                folds=report["folds"],
            )
        )
    )
    show_warnings(report)
    _comparison(report)
    left, right = st.columns(2)
    with left:
        _bands(report["bands"])
    with right:
        _calibration(report["calibration"])
    if relations := report.get("relations"):
        _relations(relations)
    if squares := report.get("squares"):
        solved = _cell(squares["all_four"], squares["interval"])
        st.caption(
            _(
                "Whole squares: {n:,}. With all four pairs right: {share}.",
                n=squares["n"],
                share=solved,
            )
        )
    _errors(visit, report)


def _comparison(report: dict[str, Any]) -> None:
    others = report["compared"] | {
        _(title): report["baselines"][name]
        for name, title in BASELINES.items()
        if name != report["model"]
    }
    models = {report["model"]: report} | others
    show_table(
        [
            {_("Model"): name}
            | {
                _(title): _cell(figures[key], figures["intervals"][key])
                for key, title in METRICS.items()
            }
            for name, figures in models.items()
        ]
    )
    st.caption("  \n".join(_verdict(report["model"], n, f["mcnemar"]) for n, f in others.items()))


def _cell(rate: float, interval: list[float]) -> str:
    low, high = (number(100 * end, ".1f") for end in interval)
    # The word joiner keeps a narrow column from breaking the interval in two.
    return Markdown(f"**{number(rate, '.1%')}** :gray[{low}–\N{WORD JOINER}{high}]")


def _relations(relations: dict[Relation, dict[str, Any]]) -> None:
    st.subheader(_("Accuracy by relation"), anchor=False)
    rows = [
        {
            _("Relation"): _(TITLES[relation]),
            _("Pairs"): one["n"],
            _("Accuracy"): _cell(one["accuracy"], one["interval"]),
        }
        for relation, one in relations.items()
    ]
    show_table(rows)


def _verdict(model: str, other: str, test: dict[str, Any]) -> str:
    if test["p"] >= SIGNIFICANT:
        verdict = N_("No clear difference between {model} and “{other}” (McNemar's test, {p}).")
    elif test["only_model"] > test["only_other"]:
        verdict = N_("{model} does better than “{other}” (McNemar's test, {p}).")
    else:
        verdict = N_("{model} does worse than “{other}” (McNemar's test, {p}).")
    p = ("p < " if test["p"] < 0.001 else "p = ") + number(max(test["p"], 0.001), ".3f")
    return literal(_(verdict, model=model, other=other, p=p))


def _bands(bands: list[dict[str, Any]]) -> None:
    st.subheader(_("F1 by word overlap"), anchor=False)
    st.caption(_("The hard pairs are paraphrases on the left and non-paraphrases on the right."))
    classes = [
        (_("Paraphrase"), "paraphrase_f1", "paraphrases"),
        (_("Not a paraphrase"), "other_f1", "others"),
    ]
    rows = [
        {"overlap": (b["low"] + b["high"]) / 2, "class": title, "f1": b[f1], "pairs": b[count]}
        for b in bands
        for title, f1, count in classes
        if b[count]
    ]
    chart = alt.Chart(alt.InlineData(rows)).encode(
        x=alt.X("overlap:Q", title=_("Word overlap"), scale=_RATE, axis=_PERCENT),
        y=alt.Y("f1:Q", title="F1", scale=_RATE, axis=_PERCENT),
        color=alt.Color(
            "class:N",
            title=None,
            scale=alt.Scale(domain=[c[0] for c in classes], range=["#1f77b4", "#e07b00"]),
            legend=alt.Legend(orient="bottom"),
        ),
        tooltip=[alt.Tooltip("f1:Q", title="F1", format=".1%"), _pairs_tooltip("pairs")],
    )
    show_chart(chart.mark_line(point=True), height=320)


def _calibration(calibration: dict[str, Any]) -> None:
    st.subheader(_("Can the scores be trusted?"), anchor=False)
    st.caption(
        _(
            "Honest scores lie on the line. These are off by {gap:.1%} on average.",
            gap=calibration["error"],
        )
    )
    axes: dict[str, Any] = {
        "x": alt.X("mean_score:Q", title=_("Score"), scale=_RATE, axis=_PERCENT),
        "y": alt.Y(
            "paraphrase_share:Q", title=_("Share of paraphrases"), scale=_RATE, axis=_PERCENT
        ),
    }
    ends = [{"mean_score": end, "paraphrase_share": end} for end in (0, 1)]
    line = alt.Chart(alt.InlineData(ends)).mark_line(color="gray", strokeDash=[4, 4]).encode(**axes)
    size = alt.Size("n:Q", legend=None, scale=alt.Scale(range=[30, 400]))
    points = alt.Chart(alt.InlineData(calibration["bins"])).mark_circle()
    show_chart(line + points.encode(size=size, tooltip=[_pairs_tooltip("n")], **axes), height=320)


def _pairs_tooltip(field: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=_("Pairs"))


def _errors(visit: Visit, report: dict[str, Any]) -> None:
    counts = report["confusion"]
    st.subheader(_("Errors"), anchor=False)
    kinds = {
        1: _("Paraphrases it missed ({count:,})", count=counts["fn"]),
        0: _("Taken for paraphrases ({count:,})", count=counts["fp"]),
    }
    label = st.radio(
        _("Errors"),
        list(kinds),
        format_func=kinds.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
    )
    errors = [error for error in report["errors"] if error["label"] == label]
    if report["source"] is None:  # these are the workspace's pairs, with their final labels
        st.caption(_(SEEN_FOR_GOOD))
        shown = disclose(visit.call, {"pairs": [error["id"] for error in errors]})
        errors = [error for error in errors if error["id"] in shown]
    if errors:
        st.caption(_("The most confident first. Some may be wrong labels."))
        show_table(
            {
                _("Sentence 1"): error["sentence1"],
                _("Sentence 2"): error["sentence2"],
                _("Score"): number(error["score"], ".2f"),
                _("Word overlap"): number(error["wor"], ".0%"),
            }
            for error in errors
        )
