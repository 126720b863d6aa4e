"""The filters that browsing and exporting share."""

from collections.abc import Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.operations.lookups.labelling import base_sizes, list_rounds
from annotator.web.text.literal import literal
from annotator.web.visit import Visit
from annotator.web.widgets.choices import titled
from corpus.labelling.round_names import round_title
from corpus.language import _
from corpus.pairs.corpora import corpus_title
from corpus.pairs.origins import ORIGIN_TITLES
from corpus.records import BOTH, NEW


def remembered(name: str) -> dict[str, Any]:
    """Return the options by which a field keeps its value while other pages are open."""
    return {"key": f"search.{name}", "persist_state": "session"}


def ask_filters(
    visit: Visit, *, round_name: str | None = None, several: bool = False, remember: bool = False
) -> dict[str, Any]:
    def kept(name: str) -> dict[str, Any]:
        return remembered(name) if remember else {}

    first, second, third = st.columns(3)
    names = [one.name for one in list_rounds(visit.call)]
    preset = names.index(round_name) if round_name in names else None
    low, high = third.slider(
        _("Word overlap"), 0, 100, (0, 100), step=5, format="%d%%", **kept("overlap")
    )
    return {
        "round": first.selectbox(
            _("Round"), names, preset, round_title, placeholder=_("Any"), **kept(f"round.{preset}")
        ),
        "origin": second.multiselect(_("Origin"), **titled(ORIGIN_TITLES), placeholder=_("Any"))
        if several
        else choose(second, _("Origin"), ORIGIN_TITLES, **kept("origin")),
        "min_wor": low / 100,
        "max_wor": high / 100,
    }


def ask_corpus(visit: Visit, *, default: str = BOTH) -> str | None:
    """Ask for the new pairs or a base corpus, if the workspace has one. None stands for all."""
    if not (bases := base_sizes(visit.call)):
        return None
    titles = {name: literal(corpus_title(name)) for name in (BOTH, NEW, *bases)}
    chosen = st.radio(
        _("Corpus"), titles, list(titles).index(default), titles.__getitem__, horizontal=True
    )
    return None if chosen == BOTH else chosen


def choose(place: DeltaGenerator, label: str, messages: Mapping[Any, str], **more: Any) -> Any:
    """Ask for one of the keys, or None for any."""
    return place.selectbox(label, **titled(messages), index=None, placeholder=_("Any"), **more)
