"""One-time links that set a password: for the first administrator, an invitation or a reset."""

import time

from sqlalchemy import Connection, delete, func, select, update

from corpus.accounts.access_record import note_access
from corpus.accounts.passwords import hash_password
from corpus.accounts.people import (
    Person,
    Role,
    add_person,
    administrators,
    ensure_person,
    get_person,
    row_named,
)
from corpus.accounts.tokens import DAY, digest, held_by, issue, login_seconds, require_active
from corpus.errors import NotFound
from corpus.language import _
from corpus.workspace import Workspace
from db.tables.people import login_attempts, people, tokens

LINK_DAYS = 7


def needs_administrator(workspace: Workspace) -> bool:
    with workspace.read() as conn:
        return not administrators(conn)


def first_administrator_link(workspace: Workspace) -> str:
    """Return the token of a link that creates the first administrator, and is void after that."""
    return _new_link(workspace, None)


def invite(workspace: Workspace, name: str, *, role: Role = "annotator") -> tuple[Person, str]:
    """Add a person, or take up one whom an import named, and return them with a link's token."""
    person = add_person(workspace, name, role=role)
    return person, _new_link(workspace, person.id)


def known_name_warning(workspace: Workspace, name: str) -> str | None:
    """Warn, before `invite`, if the name is known: two people would then share an account."""
    with workspace.read() as connection:
        known = row_named(connection, name)
    if known is None:
        return None
    return _(
        "{name} was invited or imported before. This link is for that same person, in the role "
        "chosen now. For someone else, use another name.",
        name=known.name,
    )


def reset_link(workspace: Workspace, person: Person) -> str:
    """Return the token of a password link. The old password works until the link is used."""
    require_active(person)
    return _new_link(workspace, person.id)


def has_unused_links(workspace: Workspace) -> bool:
    """Say whether anyone holds an invitation or a password link that is still good."""
    good = (tokens.c.kind == "link", tokens.c.expires_at > time.time())
    with workspace.read() as conn:
        return bool(conn.scalar(select(func.count(tokens.c.person_id)).where(*good)))


def invited_person(workspace: Workspace, link: str) -> Person | None:
    """Return whom a valid link is for, or None for the first administrator, who picks a name."""
    with workspace.read() as conn:
        person_id = _addressee(conn, link)
    return None if person_id is None else get_person(workspace, person_id)


def is_valid(workspace: Workspace, link: str) -> bool:
    """Say whether a link has not been used, replaced or ended with its person's account."""
    try:
        invited_person(workspace, link)
    except NotFound:
        return False
    return True


def accept(workspace: Workspace, link: str, *, name: str, password: str, language: str) -> str:
    """Use the link up, set the password, and return a login's token."""
    password_hash, seconds = hash_password(password), login_seconds(workspace)
    with workspace.write() as conn:
        person_id = _addressee(conn, link)
        changes: dict[str, object] = {"password_hash": password_hash, "language": language}
        if person_id is None:
            person_id = ensure_person(conn, name)
            changes |= {"role": "administrator", "active": True, "batch_id": None}
        changed = update(people).where(people.c.id == person_id).values(changes)
        key = conn.execute(changed.returning(people.c.name_key)).scalar_one()
        # A reset may follow a stolen password, so nothing made with the old one lasts.
        conn.execute(delete(tokens).where(tokens.c.person_id == person_id))
        conn.execute(delete(tokens).where(tokens.c.digest == digest(link)))
        conn.execute(delete(login_attempts).where(login_attempts.c.name_key == key))
        login = issue(conn, "login", person_id, seconds=seconds)
    note_access(workspace, person_id)
    return login


def _new_link(workspace: Workspace, person_id: int | None) -> str:
    with workspace.write() as conn:
        conn.execute(delete(tokens).where(held_by(person_id, "link")))
        link = issue(conn, "link", person_id, seconds=LINK_DAYS * DAY)
    if person_id:
        note_access(workspace, person_id)
    return link


def _addressee(conn: Connection, link: str) -> int | None:
    """Return the id of the person whom a link is for. Raise if it is no longer valid."""
    row = conn.execute(
        select(tokens.c.person_id).where(
            tokens.c.digest == digest(link),
            tokens.c.kind == "link",
            tokens.c.expires_at > time.time(),
        )
    ).first()
    if row is None or (row.person_id is None and administrators(conn)):
        raise NotFound(_("This link was used or has expired. Ask the administrator for a new one."))
    return None if row.person_id is None else int(row.person_id)
