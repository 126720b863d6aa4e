"""Inviting people, and changing what they may do."""

from urllib.parse import parse_qs, urlsplit

import streamlit as st

from annotator.address import LOOPBACK_NAMES
from annotator.operations.lookups.labelling import link_is_valid, list_full_views, list_people
from annotator.operations.people import Link, change_account, invite_person, reset_password
from annotator.web.text.literal import literal
from annotator.web.text.times import shown_time
from annotator.web.visit import Visit, showing_errors
from annotator.web.widgets.figures import show_table
from annotator.web.widgets.shown_once import shown_once
from corpus.accounts import invitations, people
from corpus.accounts.people import ROLES, Person, Role
from corpus.language import _


def show(visit: Visit) -> None:
    st.caption(
        _(
            "Annotators label. Adjudicators also settle disagreements and see the statistics. "
            "Administrators also run everything else."
        )
    )
    _invite(visit)
    everyone = list_people(visit.call)
    st.subheader(_("Everyone"), anchor=False)
    show_table(
        [
            {_("Name"): one.name, _("Role"): _role_name(one.role), _("Account"): _state(one)}
            for one in everyone
        ]
    )
    _manage(visit, everyone)
    _full_views(visit)


def _role_name(role: Role) -> str:
    return _(ROLES[role])


def _state(person: Person) -> str:
    if not person.active:
        return _("Deactivated")
    return _("Can log in") if person.has_password else _("No password yet")


def _invite(visit: Visit) -> None:
    st.subheader(_("Invite someone"), anchor=False)
    links = shown_once("invitations")
    with st.form("invite", clear_on_submit=True), showing_errors():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input(_("Name"), max_chars=people.LONGEST_NAME)
            role = st.selectbox(_("Role"), list(ROLES), format_func=_role_name)
            asked = st.form_submit_button(_("Create an invitation"), type="primary")
        if asked:
            made = invite_person(visit.call, {"name": name, "role": role})
            links[made.person.id] = made
    for made in reversed(links.values()):
        _show_link(visit, made)


def _show_link(visit: Visit, made: Link) -> None:
    person, link = made.person, made.address
    if not link_is_valid(visit.call, parse_qs(urlsplit(link).query)["token"][0]):
        return
    message = _(
        "Send this link to {name}. It sets their password, works once, and lasts {days} days.",
        name=person.name,
        days=invitations.LINK_DAYS,
    )
    st.success(literal(message))
    if person.has_password:
        st.caption(_("Their old password keeps working until the link is used."))
    if made.warning:
        st.warning(literal(made.warning))
    st.code(link, language=None, wrap_lines=True)
    if urlsplit(link).hostname in LOOPBACK_NAMES:
        st.caption(
            _(
                "It opens on this computer only. The manual's page “Serving a lab” says how to let "
                "others on your network in."
            )
        )


def _manage(visit: Visit, everyone: list[Person]) -> None:
    by_id = {person.id: person for person in everyone}
    chosen = st.selectbox(
        _("Change someone's account"),
        list(by_id),
        index=None,
        format_func=lambda person_id: by_id[person_id].name,
        placeholder=_("Choose a person"),
        key="managed-person",
    )
    if chosen is None:
        return
    person, links = by_id[chosen], shown_once("resets")
    with st.container(border=True), showing_errors():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            role = st.selectbox(
                _("New role"),
                list(ROLES),
                index=list(ROLES).index(person.role),
                format_func=_role_name,
                key=f"role-{person.id}",
            )
            change_role = st.button(_("Change role"), disabled=role == person.role)
            reset = st.button(_("New password link"), disabled=not person.active)
            # Two buttons, so that a second click cannot undo the first.
            deactivate = st.button(_("Deactivate"), disabled=not person.active)
            reactivate = st.button(_("Reactivate"), disabled=person.active)
        st.caption(_("Deactivating logs a person out at once. Their labels stay."))
        if change_role:
            change_account(visit.call, {"name": person.name, "role": role})
            st.rerun()
        if deactivate or reactivate:
            change_account(visit.call, {"name": person.name, "active": reactivate})
            st.rerun()
        if reset:
            links[person.id] = reset_password(visit.call, {"name": person.name})
            st.rerun()  # any invitation above is void now
        if person.id in links:
            _show_link(visit, links[person.id])


def _full_views(visit: Visit) -> None:
    st.subheader(_("Who opened the full view"), anchor=False)
    views = list_full_views(visit.call)
    if not views:
        st.caption(_("Nobody has looked at others' labels while labelling in an open round."))
        return
    show_table(
        [
            {_("Time"): shown_time(view.opened_at), _("Name"): view.name, _("Page"): view.place}
            for view in views
        ]
    )
