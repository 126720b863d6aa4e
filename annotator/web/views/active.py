"""How well the labelling time is being spent."""

from functools import partial
from typing import Any

import altair as alt
import streamlit as st

from annotator.operations.lookups.models import (
    active_model,
    active_settings,
    corpus_mix,
    list_models,
    pre_scorers,
    strategy_yields,
)
from annotator.operations.scoring import set_active_settings
from annotator.web.text.literal import literal
from annotator.web.views.models import show_pre_scorer
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.figures import show_chart, show_table
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from corpus.language import _
from corpus.pairs.bands import band_titles
from model.active_settings import ActiveSettings
from model.scorers import SCORERS
from model.selection.strategies import strategy_title
from model.training.retraining import describe_retraining
from model.training.store import StoredModel


def show(visit: Visit) -> None:
    settings = active_settings(visit.call)
    active = active_model(visit.call)
    show_pre_scorer(active)
    left, right = st.columns(2)
    with left:
        _mix(visit, settings)
    with right:
        _learning_curve(visit)
    with showing_errors(), st.container(horizontal=True):
        if st.button(_("Retrain now")):
            start(visit, "retrain")
        *earlier, (change, _present) = pre_scorers(visit.call).items()
        if earlier:
            before = earlier[-1][1]
            target = before.title if before else _("word overlap")
            if st.button(_("Roll back to {model}", model=target), key=f"roll-back-{change}"):
                start(visit, "rollback", {"change": change})
    job_panel(visit, "retrain", partial(_show_retraining, active))
    job_panel(visit, "score", show_warnings)
    job_panel(visit, "rollback", lambda _result: None)
    _yields(visit)
    with st.expander(_("Settings")), showing_errors():
        _settings(visit, settings)


def _show_retraining(active: StoredModel | None, result: dict[str, Any]) -> None:
    words = _("At the last retraining: {what}", what=describe_retraining(result))
    in_use = active and (active.name, active.version)
    if result.get("took_over") and in_use != (result["model"], result["version"]):
        words += " " + _("It is no longer in use.")
    st.caption(literal(words))
    show_warnings(result)


def _mix(visit: Visit, settings: ActiveSettings) -> None:
    st.subheader(_("The corpus beside its target"), anchor=False)
    st.caption(_("Bars are the labelled pairs; ticks are the target."))
    counts, target = corpus_mix(visit.call), settings.target()
    classes = (_("Not a paraphrase"), _("Paraphrase"))
    rows = [
        {
            "band": title,
            "class": name,
            "share": counts[band, label] / max(counts.sum(), 1),
            "target": target[band][label],
        }
        for band, title in enumerate(band_titles().values())
        for label, name in enumerate(classes)
    ]
    chart = alt.Chart(alt.InlineData(rows)).encode(
        x=alt.X("band:N", title=_("Word overlap"), sort=None, axis=alt.Axis(labelAngle=0)),
        xOffset="class:N",
    )
    bars = chart.mark_bar().encode(
        y=alt.Y("share:Q", title=None, axis=alt.Axis(format="%")),
        color=alt.Color("class:N", title=None, legend=alt.Legend(orient="bottom")),
    )
    ticks = chart.mark_tick(color="#e07b00", thickness=3).encode(y="target:Q")
    show_chart(bars + ticks, height=300)


def _learning_curve(visit: Visit) -> None:
    st.subheader(_("Learning curve"), anchor=False)
    rows = [
        {"pairs": one.metrics["pairs"], "f1": one.metrics["dev"]["macro_f1"], "model": one.name}
        for one in list_models(visit.call)
        if "dev" in one.metrics
    ]
    st.caption(_("Each retrained model, measured on the dev groups of its time."))
    if not rows:
        st.info(_("No model has been retrained and measured yet."))
        return
    chart = alt.Chart(alt.InlineData(rows)).encode(
        x=alt.X("pairs:Q", title=_("Training pairs"), axis=alt.Axis(format=",d")),
        y=alt.Y("f1:Q", title="Macro-F1", axis=alt.Axis(format="%")),
        color=alt.Color("model:N", title=None, legend=alt.Legend(orient="bottom")),
    )
    show_chart(chart.mark_line(point=True), height=300)


def _yields(visit: Visit) -> None:
    rows = [
        {
            _("Strategy"): strategy_title(one.strategy),
            _("Final labels"): one.labelled,
            _("Paraphrases"): one.paraphrases,
            _("Hard paraphrases"): one.hard_paraphrases,
            _("Hard non-paraphrases"): one.hard_negatives,
        }
        for one in strategy_yields(visit.call)
    ]
    if rows:
        st.subheader(_("What each strategy has brought"), anchor=False)
        show_table(rows)


def _settings(visit: Visit, now: ActiveSettings) -> None:
    with st.form("active", border=False):
        left, right = st.columns(2)
        models = [name for name, entry in SCORERS.items() if entry.needs_training]
        typed: dict[str, object] = {
            "retrain_every": left.number_input(
                _("Retrain after this many final labels (0: never)"), 0, value=now.retrain_every
            ),
            "retrain_model": right.selectbox(
                _("Model to train beside svm and siamese"),
                list(dict.fromkeys([now.retrain_model, *models])),
            ),
            "max_per_sentence": left.number_input(
                _("Most pairs for one sentence"), 1, value=now.max_per_sentence
            ),
            "max_per_topic": right.number_input(
                _("Most pairs for one topic"), 1, value=now.max_per_topic
            ),
            "random_share": st.slider(
                _("Share drawn at random"), 1, 100, round(100 * now.random_share), format="%d%%"
            )
            / 100,
        }
        for field, name in (("target_yes", _("Paraphrase")), ("target_no", _("Not a paraphrase"))):
            st.markdown(_("Target weights by word overlap: {name}", name=name))
            cells = zip(st.columns(3), band_titles().values(), getattr(now, field), strict=True)
            typed[field] = [
                column.number_input(
                    literal(band), 0.0, 1000.0, float(weight), format="%g", key=field + band
                )
                for column, band, weight in cells
            ]
        if st.form_submit_button(_("Save")):
            set_active_settings(visit.call, typed)
            st.rerun()
