"""Reading the guideline, and for an administrator, writing its next version."""

from dataclasses import replace

import streamlit as st

from annotator.operations.guidelines import (
    adopt_shipped_guideline,
    keep_guideline_draft,
    publish_guideline,
)
from annotator.operations.lookups.labelling import list_guidelines, offers_new_guideline
from annotator.operations.lookups.own import stored_draft
from annotator.web.text.guideline_html import guideline_html
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, showing_errors
from corpus.labelling.guideline_drafts import Draft
from corpus.labelling.guidelines import LONGEST_NOTE, Guideline, shipped_texts
from corpus.language import LANGUAGES, _

# Counts up to give the editor new fields, which then start from what is stored.
_EDITOR = "guideline.editor"
_PUBLISHED = "guideline.published"


def show(visit: Visit) -> None:
    versions = list_guidelines(visit.call)
    if not visit.person.can("administrator"):
        _read(visit, versions)
        return
    with st.container():
        if published := st.session_state.pop(_PUBLISHED, None):
            st.success(_("Version {version} is published.", version=published))
        if offers_new_guideline(visit.call):
            _offer(visit, versions[0])
    reading, editing = st.tabs([_("Read"), _("Edit")], key="guideline-tab")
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


def _offer(visit: Visit, current: Guideline) -> None:
    st.info(
        _(
            "Sánh now comes with a guideline for real news, which explains the relations that new "
            "rounds ask for. Yours stays in force until you publish that one. It may count more "
            "pairs as paraphrases, so change over between two rounds."
        )
    )
    with st.expander(_("Read the new guideline")), showing_errors():
        if st.button(_("Publish it as version {version}", version=current.version + 1)):
            _start_again(published=adopt_shipped_guideline(visit.call))
        _draw(shipped_texts()[visit.person.language])


def _edit(visit: Visit, current: Guideline) -> None:
    st.caption(
        _(
            "Write in Markdown. Your draft is kept each time you leave a field. Publishing makes a "
            "new version; every label keeps the version that it was given under. A language left "
            "empty shows the other one."
        )
    )
    stored = stored_draft(visit.call)
    draft = _fields(visit, stored or Draft(current.texts, "", current.version))
    one_language = False
    with st.container():
        if draft.based_on < current.version:
            draft = _catch_up(draft, current)
        for code in draft.left_behind(current):
            behind = _("The text in {language} still has the old rules.", language=LANGUAGES[code])
            st.warning(behind)
            one_language = st.checkbox(_("It needs no change"), key=_key("confirmed"))
    with st.container(horizontal=True):
        publish = st.button(_("Publish"), type="primary")
        preview = st.button(_("Preview"))
        if stored and st.button(_("Discard the draft")):
            keep_guideline_draft(visit.call, {"draft": None})
            _start_again()
    if publish:
        with showing_errors():
            options = {"draft": draft, "one_language": one_language}
            _start_again(published=publish_guideline(visit.call, options))
    if preview:
        for column, text in zip(st.columns(len(draft.texts)), draft.texts.values(), strict=True):
            with column:
                _draw(text)


def _fields(visit: Visit, draft: Draft) -> Draft:
    """Draw the editor's fields, and return the draft as it stands in them."""
    keys = {name: _key(f"{draft.based_on}-{name}") for name in [*LANGUAGES, "note"]}

    def typed() -> Draft:
        texts = {code: st.session_state[keys[code]] for code in LANGUAGES}
        return Draft(texts, st.session_state[keys["note"]], draft.based_on)

    # A callback runs even when the click that left the field also left the page.
    def keep() -> None:
        keep_guideline_draft(visit.call, {"draft": typed()})

    for code, name in LANGUAGES.items():
        st.text_area(name, draft.texts[code], height=360, key=keys[code], on_change=keep)
    label = _("What changed?")
    st.text_input(label, draft.note, max_chars=LONGEST_NOTE, key=keys["note"], on_change=keep)
    return typed()


def _catch_up(draft: Draft, current: Guideline) -> Draft:
    """Let a draft replace a version that was published after it was begun, but only on purpose."""
    st.warning(
        _("Version {version} was published after you began this draft.", version=current.version)
    )
    agreed = st.checkbox(_("I have read it, and my draft replaces it"), key=_key(current.version))
    return replace(draft, based_on=current.version) if agreed else draft


def _key(name: str | int) -> str:
    return f"guideline-{st.session_state.get(_EDITOR, 0)}-{name}"


def _start_again(*, published: int | None = None) -> None:
    st.session_state[_EDITOR] = st.session_state.get(_EDITOR, 0) + 1
    st.session_state[_PUBLISHED] = published
    st.rerun()
