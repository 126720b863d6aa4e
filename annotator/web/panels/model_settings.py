"""Widgets for the settings of the papers' models. The command line offers every setting."""

from typing import Any

import streamlit as st

from annotator.web.widgets.choices import titled
from corpus.errors import UserError
from corpus.language import N_, _
from model.features.views import ALL_VIEWS, View
from model.neural.encoding import ENCODERS

VIEWS: dict[View, str] = {
    "words": N_("words"),
    "syllables": N_("syllables"),
    "tags": N_("word classes"),
    "content": N_("nouns, verbs and adjectives"),
    "nouns": N_("nouns"),
    "verbs": N_("verbs"),
    "adjectives": N_("adjectives"),
}
VECTORS = {
    "features": N_("Encoder features"),
    "semantic": N_("Semantic vector (WordNet)"),
    "pos": N_("Word class vector"),
}


def ask_settings(name: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if name in ("svm", "maxent", "bayes", "knn"):
        options["views"] = st.multiselect(
            _("Compare the sentences by"),
            **titled(VIEWS),
            default=ALL_VIEWS,
            select_all=False,
            placeholder="",
        )
        if not options["views"]:
            raise UserError(_("Choose at least one thing to compare the sentences by."))
    if name == "knn":
        options["k"] = st.radio(_("Neighbours"), (10, 5), horizontal=True)
    if name in ("encoder", "siamese"):
        options["encoder"] = st.selectbox(
            _("Encoder"),
            list(ENCODERS),
            accept_new_options=True,
            help=_("Or type a Hugging Face name or a folder. It is downloaded on first use."),
        )
        if st.checkbox(_("The paper's large network (12 layers of 768; much slower)")):
            options["network"] = "paper"
    if name == "siamese":
        with st.container(horizontal=True):
            options |= {key: st.checkbox(_(title), value=True) for key, title in VECTORS.items()}
    return options
