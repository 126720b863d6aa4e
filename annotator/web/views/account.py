"""One's own language, password and API tokens."""

import streamlit as st

from annotator.operations import account
from annotator.operations.lookups.own import api_tokens
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, login_token, showing_errors
from annotator.web.widgets.shown_once import shown_once
from corpus.accounts.passwords import SHORTEST
from corpus.accounts.people import LONGEST_NAME
from corpus.errors import UserError
from corpus.language import LANGUAGES, _


def show(visit: Visit) -> None:
    st.caption(literal(_("Settings that apply to {name} only.", name=visit.person.name)))
    with st.container(width=640):
        _language(visit)
        _password(visit)
        _api_tokens(visit)


def _language(visit: Visit) -> None:
    language = st.radio(
        "Ngôn ngữ / Language",
        list(LANGUAGES),
        index=list(LANGUAGES).index(visit.person.language),
        format_func=LANGUAGES.__getitem__,
        horizontal=True,
    )
    if language != visit.person.language:
        account.set_language(visit.call, {"language": language})
        st.rerun()


def _password(visit: Visit) -> None:
    st.subheader(_("Password"), anchor=False)
    with st.form("password", clear_on_submit=True), showing_errors():
        current = st.text_input(
            _("Current password"), type="password", autocomplete="current-password"
        )
        new = st.text_input(_("New password"), type="password")
        again = st.text_input(_("New password, again"), type="password")
        st.caption(_("A password has at least {count} characters.", count=SHORTEST))
        if st.form_submit_button(_("Change password")):
            if new != again:
                raise UserError(_("The two passwords differ. Type them again."))
            account.change_password(
                visit.call, {"current": current, "new": new, "keep_login": login_token()}
            )
            st.success(_("Your password is changed, and your other browsers are logged out."))


def _api_tokens(visit: Visit) -> None:
    st.subheader(_("API tokens"), anchor=False)
    st.caption(_("A token lets a script or notebook act as you. Labelling needs none."))
    made = shown_once("token")
    with st.form("token", clear_on_submit=True), showing_errors():
        name = st.text_input(_("A name for the token"), max_chars=LONGEST_NAME)
        if st.form_submit_button(_("Create a token")):
            made["secret"] = account.create_own_token(visit.call, {"name": name})
    if made:
        st.success(_("Copy it now. It will not be shown again."))
        st.code(made["secret"], language=None, wrap_lines=True)
    for token in api_tokens(visit.call):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(literal(f"{token.name} · {shown_time(token.created_at)}"), width="stretch")
            if st.button(_("Revoke"), key=f"revoke-{token.id}"):
                account.revoke_own_token(visit.call, {"token": token.id})
                made.clear()
                st.rerun()
