"""Making and downloading releases, on the Export page and on the Overview."""

from typing import Any
from urllib.parse import quote

import streamlit as st

from annotator.operations.exports import list_releases, release_concerns
from annotator.operations.lookups.files import next_release_name
from annotator.web.visit import Visit
from annotator.web.widgets.downloads import download_link
from annotator.web.widgets.job_panel import job_panel, show_warnings, start
from corpus.language import N_, _

_ASKED = "release.asked"
# What the card says of the annotators, with an example of each.
_ANNOTATORS = {
    "background": (N_("The annotators' background"), "Two native speakers, linguistics students"),
    "consent": (N_("Their consent"), "Written, before the first round"),
    "pay": (N_("Their pay"), "50,000 VND an hour"),
}


def ask_for_release(visit: Visit, shared: dict[str, Any]) -> None:
    """Draw the form. A release that would leave pairs out needs a second press."""
    st.caption(
        _(
            "The release's card is in English, so answer in English. Making it trains the models, "
            "which can take several minutes."
        )
    )
    first, second, third = st.columns(3)
    name = first.text_input(_("Name"), next_release_name(visit.call)).strip()
    licence = second.text_input(
        _("Licence of your labels"), placeholder=_("For example, CC BY 4.0")
    )
    options = shared | {
        "name": name,
        "licence": licence.strip() or "other",
        "authors": third.text_input(_("Authors, for the citation"), max_chars=1000),
    }
    last = next(iter(list_releases(visit.call)), {})
    for column, (key, (title, example)) in zip(st.columns(3), _ANNOTATORS.items(), strict=True):
        options[key] = column.text_input(_(title), last.get(key, ""), 1000, placeholder=example)
    choices = {
        False: _("Leave the text out, and give addresses and hashes in its place"),
        True: _("Include the text: we may republish it, or the release stays in the lab"),
    }
    options["text"] = st.radio(
        _("The sentences belong to their outlets, and your licence cannot cover them."),
        list(choices),
        index=None,
        format_func=choices.__getitem__,
    )
    is_ready = bool(name) and options["text"] is not None
    if st.button(_("Make the release"), type="primary", disabled=not is_ready):
        concerns = release_concerns(visit.call, options)
        st.session_state[_ASKED] = options, concerns
        if not concerns:
            start(visit, "release", options)
    asked, concerns = st.session_state.get(_ASKED, (None, []))
    if concerns and asked == options:
        show_warnings({"warnings": concerns})
        with st.container(horizontal=True):
            go_on, wait = st.button(_("Release it anyway")), st.button(_("Not yet"))
        if go_on:
            start(visit, "release", options)
        if go_on or wait:
            del st.session_state[_ASKED]
            st.rerun()


def show_releases(visit: Visit) -> None:
    job_panel(visit, "release", show_warnings)
    for manifest in list_releases(visit.call):
        words = _("Download the release {name}", name=manifest["name"])
        download_link(f"/api/v1/releases/{quote(manifest['name'])}", words)
