"""Checking a password, with a limit on guesses."""

import math
import time
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from corpus.accounts.access_record import note_access
from corpus.accounts.passwords import hash_password, password_matches
from corpus.accounts.people import LONGEST_NAME, Person, name_key, row_named
from corpus.accounts.tokens import digest, held_by, start_login
from corpus.errors import Forbidden
from corpus.language import _
from corpus.workspace import Workspace
from db.tables.people import login_attempts, people, tokens

WINDOW_SECONDS = 15 * 60
# The tight limit is per name and address, so that a stranger cannot easily lock someone out,
# and one forgetful student does not lock out a lab that shares an address.
PER_NAME_AND_ADDRESS = 5
PER_NAME = 30
PER_ADDRESS = 100


class Throttled(Forbidden):
    """Too many wrong passwords lately."""


def log_in(workspace: Workspace, name: str, password: str, *, address: str) -> str:
    """Return a new login's token."""
    row = _verified(workspace, name, password, address)
    if row is None:
        raise Forbidden(
            _("Wrong name or password. Check that a Vietnamese keyboard did not alter them.")
        )
    if not row.active:
        raise Forbidden(_("This account is deactivated. Ask the administrator."))
    return start_login(workspace, row.id)


def change_password(
    workspace: Workspace, person: Person, *, current: str, new: str, keep_login: str
) -> None:
    """Set a new password, and end the person's logins other than `keep_login`."""
    password_hash = hash_password(new)
    if _verified(workspace, person.name, current, address="") is None:
        raise Forbidden(_("The current password is wrong. Type it again."))
    others = held_by(person.id, "login", "link") & (tokens.c.digest != digest(keep_login))
    with workspace.write() as conn:
        conn.execute(
            update(people).where(people.c.id == person.id).values(password_hash=password_hash)
        )
        conn.execute(delete(tokens).where(others))
    note_access(workspace, person.id)


def _verified(workspace: Workspace, name: str, password: str, address: str) -> Row[Any] | None:
    """Return the person's row if the password is theirs, and count the attempt if it is not."""
    key, now = name_key(name)[:LONGEST_NAME], time.time()
    with workspace.read() as conn:  # so that a flood of refused guesses never holds the writer
        _refuse_if_throttled(conn, key, address, now)
    # The attempt counts before it is checked, or guesses sent together would all get through.
    with workspace.write() as conn:
        _refuse_if_throttled(conn, key, address, now)
        conn.execute(delete(login_attempts).where(login_attempts.c.at < now - WINDOW_SECONDS))
        conn.execute(insert(login_attempts).values(name_key=key, address=address, at=now))
        row = row_named(conn, name)
    if not password_matches(row.password_hash if row else None, password):
        return None
    with workspace.write() as conn:
        mine = (login_attempts.c.name_key == key) & (login_attempts.c.address == address)
        conn.execute(delete(login_attempts).where(mine))
    return row


def _refuse_if_throttled(conn: Connection, key: str, address: str, now: float) -> None:
    same_name, same_address = login_attempts.c.name_key == key, login_attempts.c.address == address
    for alike, limit in (
        (same_name & same_address, PER_NAME_AND_ADDRESS),
        (same_name, PER_NAME),
        (same_address, PER_ADDRESS),
    ):
        newest_first = select(login_attempts.c.at).where(alike).order_by(login_attempts.c.at.desc())
        oldest_counted = conn.scalar(newest_first.offset(limit - 1).limit(1))
        if oldest_counted is not None and (wait := oldest_counted + WINDOW_SECONDS - now) > 0:
            raise Throttled(
                _(
                    "Too many wrong passwords. Wait {minutes} min, or ask the administrator for "
                    "a new link.",
                    minutes=math.ceil(wait / 60),
                )
            )
