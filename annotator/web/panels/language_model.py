"""Setting up the lab's language model, and having it write pairs."""

from typing import Any, get_args

import streamlit as st

from annotator.operations.lookups.search import llm_settings
from annotator.operations.other_models import set_language_model
from annotator.web.text.literal import literal
from annotator.web.visit import Visit
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from corpus.language import _
from corpus.records import RewritingKind
from corpus.writing.kinds import KINDS
from corpus.writing.rounds import LARGEST_WRITING_ROUND
from model.llm.settings import KEY_VARIABLE, LlmSettings


def show_language_model(visit: Visit) -> None:
    settings = llm_settings(visit.call)
    if settings.is_on:
        words = _("News text and the guideline are sent to {host}.", host=settings.host)
        st.info(literal(words), icon=":material/outbound:")
    elif settings.url:
        st.warning(_("The language model stays off until you give its name too."))
    else:
        st.caption(
            _(
                "A language model of your own can write pairs and read them. It is off, and no "
                "text is sent anywhere, until you give the address of an OpenAI-compatible server."
            )
        )
    with st.expander(_("The server"), expanded=not settings.is_on):
        _server(visit, settings)
    if settings.is_on:
        _writing(visit)


def _server(visit: Visit, settings: LlmSettings) -> None:
    with st.form("language-model", border=False):
        left, right = st.columns(2)
        example = "http://localhost:11434/v1"
        chosen = {
            "url": left.text_input(_("The server's address"), settings.url, placeholder=example),
            "model": right.text_input(_("The model's name"), settings.model).strip(),
            "max_requests": left.number_input(
                _("The most requests in one job"), 1, value=settings.max_requests
            ),
            "in_search": st.checkbox(
                _("Use it in the search, in place of the entailment model"), settings.in_search
            ),
        }
        st.caption(
            literal(
                _("If the server needs a key, set {name} before you start Sánh.", name=KEY_VARIABLE)
            )
        )
        if st.form_submit_button(_("Save")):
            set_language_model(visit.call, settings.model_dump() | chosen)
            st.rerun()


def _writing(visit: Visit) -> None:
    left, right = st.columns(2)
    kind = left.selectbox(
        _("Task"), get_args(RewritingKind), format_func=lambda key: _(KINDS[key].title)
    )
    count = right.number_input(_("How many pairs to write"), 1, LARGEST_WRITING_ROUND, 50)
    test = st.checkbox(_("Write for dev and test too (a model may learn this writer's habits)"))
    if st.button(_("Write with the language model"), type="primary"):
        start(visit, "generate", {"write": kind, "count": count, "test": test})
    job_panel(visit, "generate", _show_result)


def _show_result(result: dict[str, Any]) -> None:
    words = _("Pairs written: {count:,}. They go first into rounds.", count=result["stored"])
    (st.success if result["stored"] else st.warning)(words)
    show_warnings(result)
