"""Links to files that the server hands out."""

from collections.abc import Mapping
from html import escape
from typing import Any

import streamlit as st

from annotator.operations.lookups.files import find_download
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit
from corpus.errors import NotFound
from corpus.language import _


def offer_download(visit: Visit, result: Mapping[str, Any], words: str) -> None:
    """Link to the file that a job has prepared, or say that it is gone."""
    try:
        made_at = find_download(visit.call, result["download"]).stat().st_mtime
    except NotFound as gone:
        st.info(literal(gone))
        return
    st.caption(literal(_("Prepared at {time}.", time=shown_time(made_at))))
    download_link(f"/api/v1/downloads/{result['download']}", words)


def download_link(address: str, words: str) -> None:
    st.html(f'<a class="sanh-button" download href="{escape(address)}">{escape(words)}</a>')
