"""Reading the guideline, and for an administrator, writing its next version."""

import streamlit as st

from annotator.operations.guidelines import publish_guideline
from annotator.web.guideline_html import guideline_html
from annotator.web.literal import literal
from annotator.web.times import shown_time
from annotator.web.visit import Visit, showing_errors
from corpus.labelling.guidelines import LONGEST_NOTE, Guideline, list_guidelines
from corpus.language import LANGUAGES, _


def show(visit: Visit) -> None:
    versions = list_guidelines(visit.workspace)
    if not visit.person.can("administrator"):
        _read(visit, versions)
        return
    reading, editing = st.tabs([_("Read"), _("Edit")])
    with editing:
        _edit(visit, versions[0])
    with reading:
        _read(visit, versions)


def _read(visit: Visit, versions: list[Guideline]) -> None:
    guideline = versions[0]
    if len(versions) > 1:
        by_version = {one.version: one for one in versions}
        version = st.selectbox(_("Guideline version"), list(by_version), width=200)
        guideline = by_version[version]
    if guideline.author is None:
        st.caption(_("How to decide on a pair. Version 1, as it came with Sánh."))
    else:
        about = _(
            "Version {version}, by {name}, {time}: {note}",
            version=guideline.version,
            name=guideline.author,
            time=shown_time(guideline.created_at),
            note=guideline.note,
        )
        st.caption(literal(about))
    _draw(guideline.text(visit.person.language))


def _draw(markdown: str) -> None:
    st.html(f'<div class="sanh-guideline">{guideline_html(markdown)}</div>')


def _edit(visit: Visit, current: Guideline) -> None:
    st.caption(
        _(
            "Write in Markdown. Publishing makes a new version; every label keeps the version "
            "that it was given under. A language left empty shows the other one."
        )
    )
    # The draft outlives another administrator's publishing, and then learns that it is behind.
    based_on = st.session_state.setdefault("guideline-based-on", current.version)
    with st.form("guideline"), showing_errors():
        texts = {
            code: st.text_area(name, current.texts[code], height=360, key=f"guideline-{code}")
            for code, name in LANGUAGES.items()
        }
        note = st.text_input(_("What changed?"), max_chars=LONGEST_NOTE, key="guideline-note")
        with st.container(horizontal=True):
            publish = st.form_submit_button(_("Publish"), type="primary")
            preview = st.form_submit_button(_("Preview"))
        if publish:
            draft = {"texts": texts, "note": note, "based_on": based_on}
            st.session_state["guideline-based-on"] = current.version
            st.session_state["guideline-based-on"] = publish_guideline(visit.call, draft)
            st.rerun()
        if preview:
            for column, text in zip(st.columns(len(texts)), texts.values(), strict=True):
                with column:
                    _draw(text)
    if current.author == visit.person.name:
        st.success(_("Version {version} is published.", version=current.version))
