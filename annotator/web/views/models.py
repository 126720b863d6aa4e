"""Training and evaluating models, and choosing the one that pre-scores."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from annotator.operations.lookups.files import found_resources
from annotator.operations.lookups.models import active_model, count_labels, list_models
from annotator.web.navigation import page_link
from annotator.web.panels.evaluation import show_evaluations
from annotator.web.panels.model_settings import ask_settings
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.choices import GROUPINGS, titled
from annotator.web.widgets.downloads import offer_download
from annotator.web.widgets.figures import show_table
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from annotator.web.widgets.uploads import keep_uploads
from corpus.errors import UserError
from corpus.language import N_, _, number
from corpus.pairs.scores import PAPERS_MODELS
from model.datasets import FEWEST_OF_A_CLASS
from model.features.wordnet import LEXICONS
from model.resources.folder import RESOURCES
from model.scorers import SCORERS
from model.training.merit import (
    MEASURED_ON,
    accuracy_of,
    describe_figures,
    objection,
    tested_pairs,
    training_pairs,
)
from model.training.retraining import describe_retraining
from model.training.store import StoredModel

SOURCES = {
    "workspace": N_("This workspace's labels"),
    "upload": N_("A file, or exported folds"),
    "vnpara": N_("vnPara"),
}


def show(visit: Visit) -> None:
    st.caption(
        _(
            "A model learns from labelled pairs, then scores the candidates so that the most "
            "useful ones are labelled first."
        )
    )
    active = active_model(visit.call)
    show_pre_scorer(active)
    _offer_wordnet(visit)
    job_panel(visit, "retrain", lambda result: st.caption(literal(describe_retraining(result))))
    job_panel(visit, "score", _show_scored)
    run, versions, resources = st.tabs([_("Train and evaluate"), _("Versions"), _("Resources")])
    with run:
        with showing_errors():
            _train_or_evaluate(visit)
        job_panel(visit, "train", _show_trained)
        job_panel(visit, "evaluate", lambda _result: None)
        show_evaluations(visit)
    with versions:
        _versions(visit, active)
    with resources:
        _resources(visit)


def show_pre_scorer(active: StoredModel | None) -> None:
    st.markdown(
        literal(_("Candidates are scored by {model}.", model=active.title))
        if active
        else _("No trained model is in use. Pairs are chosen by the search and by word overlap.")
    )


def _choose_model() -> str:
    name = st.radio(_("Model"), [*PAPERS_MODELS, _("More models")], horizontal=True)
    if name in PAPERS_MODELS:
        return name
    others = [other for other in SCORERS if other not in PAPERS_MODELS]
    return st.selectbox(_("More models"), others, label_visibility="collapsed")


def _offer_wordnet(visit: Visit) -> None:
    found = found_resources(visit.call)
    if not all(found[name] for name in LEXICONS["wordnet"]):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                _(
                    "Without WordNet, siamese relates identical words only. The tab Resources has "
                    "the terms and the download's progress."
                )
            )
            if st.button(_("Download WordNet")):
                start(visit, "resources")


def _train_or_evaluate(visit: Visit) -> None:
    left, right = st.columns(2)
    with left:
        name = _choose_model()
    left.caption(_(SCORERS[name].summary))
    vnpara = found_resources(visit.call)["vnpara"]
    sources = {key: title for key, title in SOURCES.items() if vnpara or key != "vnpara"}
    source = right.selectbox(_("Labelled pairs"), **titled(sources))
    upload = None
    if source == "upload":
        upload = st.file_uploader(_("A table of labelled pairs, or the zip of exported folds"))
    elif source == "workspace":
        with right:
            _label_counts(visit)
    with st.expander(_("Settings")):
        options = ask_settings(name)
        left, right = st.columns(2)
        grouping = left.selectbox(_("Folds for evaluation"), **titled(GROUPINGS))
        compare = right.multiselect(
            _("Also compare with"),
            [other for other in SCORERS if other not in (name, "overlap")],
            placeholder=_("Only the baselines"),
            select_all=False,
        )

    def params() -> dict[str, Any]:
        data: Path | None = vnpara if source == "vnpara" else None
        if source == "upload":
            if upload is None:
                raise UserError(_("Choose a file first."))
            data = keep_uploads(visit, [upload])
        return {"model": name, "data": data, "options": options}

    with st.container(horizontal=True):
        train = st.button(_("Train and score the candidates"), type="primary")
        evaluate = st.button(_("Evaluate on five folds"))
    if train:
        start(visit, "train", params() | {"unless_poor": True})
    if evaluate:
        start(visit, "evaluate", params() | {"grouping": grouping, "compare": compare})


def _label_counts(visit: Visit) -> None:
    counts = count_labels(visit.call)
    st.caption(
        _(
            "{yes:,} {yes:paraphrase|paraphrases} and {no:,} other {no:pair|pairs}, besides the "
            "reserved test pairs.",
            yes=counts[1],
            no=counts[0],
        )
    )
    if min(counts[0], counts[1]) < FEWEST_OF_A_CLASS:
        page_link("rounds", _("Too few to train on: open a round to label more"))


def _show_trained(result: dict[str, Any]) -> None:
    lines = [_("Trained {model} version {version}.", **result)]
    lines.append(_("Trained on: {pairs}.", pairs=training_pairs(result["metrics"])))
    lines += describe_figures(result["metrics"])
    if "scored" in result:
        lines.append(_("Candidates scored: {count:,}.", count=result["scored"]))
    st.success(literal("\n".join(lines)))
    if against := result.get("objection"):
        kept = _("It is stored but not in use. The tab Versions lets you use it all the same.")
        st.warning(literal(against if "scored" in result else f"{against} {kept}"))
    show_warnings(result["metrics"])


def _versions(visit: Visit, active: StoredModel | None) -> None:
    stored = list_models(visit.call)
    if stored:
        show_table(row for each in stored for row in _version_rows(each, each == active))
    else:
        st.info(_("No model has been trained yet. Train one on the first tab."))
    choices: dict[tuple[str, int | None], str] = {(m.name, m.version): m.title for m in stored}
    if not any(each.name == "overlap" for each in stored):
        choices["overlap", None] = _("word overlap")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name, version = st.selectbox(
            _("Version"),
            list(choices),
            format_func=choices.__getitem__,
            width=320,
        )
        if st.button(_("Use this model")):
            start(visit, "score", {"model": name, "version": version})
        if st.button(_("Export as a file")):
            start(visit, "export_model", {"model": name, "version": version})
    for chosen in (one for one in stored if (one.name, one.version) == (name, version)):
        if against := objection(chosen.metrics):
            st.warning(literal(against))
        settings = (
            f"{key}={','.join(value) if isinstance(value, list) else value}"
            for key, value in chosen.settings.items()
            if value is not None
        )
        st.caption(literal(f"{_('Settings')}: {'; '.join(settings) or '–'}"))
    job_panel(visit, "export_model", partial(_show_file, visit))


def _show_scored(result: dict[str, Any]) -> None:
    st.caption(_("Candidates scored: {count:,}.", count=result["scored"]))
    show_warnings(result)


def _show_file(visit: Visit, result: dict[str, Any]) -> None:
    show_warnings(result)
    offer_download(visit, result, _("Download {name}", **result))


def _version_rows(stored: StoredModel, in_use: bool) -> list[dict[str, object]]:
    """Give each figure a row that names its data, since only figures on the same data compare."""
    metrics = stored.metrics
    about = {
        _("Model"): stored.title,
        _("In use"): "✓" if in_use else "",
        _("Trained"): shown_time(stored.created_at),
        _("Trained on"): training_pairs(metrics),
    }
    measured = [
        (tested_pairs(metrics, way), accuracy_of(metrics[way]), number(metrics[way]["f1"], ".1%"))
        for way in MEASURED_ON
        if way in metrics
    ]
    return [
        (dict.fromkeys(about, "") if later else about)
        | dict(zip((_("Tested on"), _("Accuracy"), "F1"), figures, strict=True))
        for later, figures in enumerate(measured or [("", "", "")])
    ]


def _resources(visit: Visit) -> None:
    st.caption(
        _(
            "siamese uses WordNet, and phrase-match needs it and the synonym sets. "
            "Read the terms before you download them from GitHub."
        )
    )
    found = found_resources(visit.call)
    show_table(
        [
            {
                _("Resource"): _(resource.title),
                _("Present"): "✓" if found[name] else "",
                _("Terms"): _(resource.terms),
            }
            for name, resource in RESOURCES.items()
        ]
    )
    complete = all(found[name] for name in RESOURCES)
    if st.button(_("Download what is missing"), disabled=complete):
        start(visit, "resources")
    job_panel(visit, "resources")
