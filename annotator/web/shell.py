"""What surrounds every page: the login check, the menu, the language and the blindness gate."""

import logging
from functools import partial
from html import escape
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from streamlit.navigation.page import Page

from annotator.operations.base import Call
from annotator.operations.lookups.own import has_writing, own_progress
from annotator.web.gate import passes_gate
from annotator.web.navigation import (
    LINK_TARGETS,
    PAGES,
    SECTIONS,
    Entry,
    menu_item,
    page_link,
    switch_to,
)
from annotator.web.text.literal import literal
from annotator.web.text.streamlit_words import translate_streamlit
from annotator.web.visit import Visit, login_token, showing_errors
from annotator.web.widgets.shown_once import enter_page
from corpus.accounts.people import ROLES, Person
from corpus.accounts.tokens import token_holder
from corpus.language import LANGUAGES, N_, _, speaking
from corpus.workspace import Workspace

_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("shell.css")
_SCRIPT = Path(__file__).with_name("second_press.js").read_text(encoding="utf-8")
_FAULT = N_("This page failed. Reload it; the server's log has the details.")


def draw_app(workspace: Workspace) -> None:
    st.set_page_config(page_icon=_ICON, layout="wide")
    st.html(_STYLE)
    person = token_holder(workspace, login_token(), kind="login")
    if person is None:
        _ask_to_log_in()
        return
    with speaking(person.language):
        translate_streamlit()
        _draw_account(person)
        _menu(Call.on(workspace, person)).run()


def report_fault(error: Exception) -> bool:
    """Stand in for Streamlit's own notice of an exception, which is in English only."""
    logging.getLogger("sanh").error("A page failed: %r", error)
    with st.container(key="fault"):
        st.error(_in_every_language(_FAULT))
    return True


def _menu(call: Call) -> Page:
    pages = {name: _page(Visit(call, name), entry) for name, entry in PAGES.items()}
    st.session_state[LINK_TARGETS] = pages
    sections = {
        section and _(section): [pages[name] for item in items for name in item.pages]
        for section, items in SECTIONS.items()
    }
    home = st.Page(partial(_go_to_work, call), title="Sánh", default=True, visibility="hidden")
    sections[""].append(home)
    return st.navigation(sections, expanded=True)


def _go_to_work(call: Call) -> None:
    if call.caller.can("administrator"):
        switch_to("start")
    labels = any(one.labelled < one.share for one in own_progress(call))
    switch_to("write" if not labels and has_writing(call) else "label")


def _page(visit: Visit, entry: Entry) -> Page:
    """Pages above the person's role exist but are hidden, so that their address explains itself."""
    item = menu_item(entry.name, visit.person)
    is_listed = visit.person.can(entry.role) and entry.name == item.pages[0]
    return st.Page(
        partial(_draw_page, visit, entry),
        title=_(item.title if is_listed else entry.title),
        icon=f":material/{entry.icon}:",
        url_path=entry.name,
        visibility="visible" if is_listed else "hidden",
    )


def _draw_page(visit: Visit, entry: Entry) -> None:
    st.set_page_config(page_title=f"{_(entry.title)} · Sánh")
    enter_page(entry.name)
    _draw_title(visit)
    with showing_errors():
        visit.call.require(entry.role)
        if not entry.reveals_labels or passes_gate(visit):
            import_module(f"annotator.web.views.{entry.name}").show(visit)


def _draw_title(visit: Visit) -> None:
    """Draw the page's title, between links to the other pages of its step."""
    item = menu_item(visit.page, visit.person)
    with st.container(horizontal=True, vertical_alignment="bottom", key="step-pages"):
        for name in item.pages:
            if name == visit.page:
                st.title(_(PAGES[name].title), anchor=False, width="content")
            else:
                page_link(name)
    # Streamlit marks a line of the menu only on the first of its pages.
    line = f'[data-testid=stSidebarNavLink][href$="/{item.pages[0]}"]'
    st.html(f"<style>{line} {{ background: #97a6c340; }}</style>")


def _draw_account(person: Person) -> None:
    st.sidebar.caption(f"**{literal(person.name)}** · {_(ROLES[person.role])}")
    st.sidebar.html(
        '<form method="post" action="/logout">'
        f'<button class="sanh-button">{escape(_("Log out"))}</button></form>'
        f"<script>{_SCRIPT}</script>",
        unsafe_allow_javascript=True,
    )


def _ask_to_log_in() -> None:
    page = urlsplit(st.context.url or "").path
    blank = [st.Page(lambda: None, title="Sánh", url_path=name) for name in ["home", *PAGES]]
    st.navigation(blank, position="hidden")
    st.warning(_in_every_language(N_("Your login has ended, or your account was deactivated.")))
    words = _in_every_language(N_("Log in again"))
    st.html(f'<a class="sanh-button" href="/login?next={escape(page)}">{escape(words)}</a>')


def _in_every_language(message: str) -> str:
    """For when there is no telling who reads it."""
    translations = []
    for language in LANGUAGES:
        with speaking(language):
            translations.append(_(message))
    return " / ".join(translations)
