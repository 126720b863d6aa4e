"""Why things were left out."""

from collections.abc import Mapping

import streamlit as st

from annotator.web.text.literal import literal
from corpus.imports.incoming import DROP_REASONS
from corpus.language import _
from crawler import reasons
from crawler.mining import reasons as mining

_WORDS = {
    **reasons.LABELS,
    **DROP_REASONS,
    **mining.ARTICLE_REASONS,
    **mining.PARAGRAPH_REASONS,
    **mining.SENTENCE_REASONS,
    **mining.PAIR_REASONS,
}


def show_drops(dropped: Mapping[str, int]) -> None:
    rows = [
        {_("Left out"): f"{count:,}", _("Reason"): literal(_(_WORDS.get(reason, reason)))}
        for reason, count in dropped.items()
        if count
    ]
    if rows:
        st.table(rows, hide_index=True)
