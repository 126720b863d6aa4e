"""The secrets that stand for a person: logins, API tokens and links. Only hashes are stored."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, and_, bindparam, delete, insert, or_, select

from corpus.accounts.access_record import note_access
from corpus.accounts.people import Person, checked_name, get_person, person_from
from corpus.errors import UserError
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.server_settings import ServerSettings
from db.tables.people import people, tokens

Kind = Literal["login", "api", "link"]
DAY = 24 * 3600


@dataclass(frozen=True, slots=True)
class ApiToken:
    id: int
    name: str
    created_at: float


# Built once: it runs on every request.
_HOLDER = (
    select(people)
    .join(tokens, tokens.c.person_id == people.c.id)
    .where(
        tokens.c.digest == bindparam("digest"),
        tokens.c.kind == bindparam("kind"),
        or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > bindparam("now")),
        people.c.active,
    )
)


def digest(token: str) -> bytes:
    # A token is 256 random bits, so a fast hash without salt is enough.
    return hashlib.sha256(token.encode(errors="replace")).digest()


def token_holder(workspace: Workspace, token: str, *, kind: Kind) -> Person | None:
    """Return the active person who has this valid token of this kind, or None."""
    if not token:
        return None
    asked = {"digest": digest(token), "kind": kind, "now": time.time()}
    with workspace.read(snapshot=False) as conn:
        row = conn.execute(_HOLDER, asked).first()
    return person_from(row) if row else None


def issue(
    conn: Connection, kind: Kind, person_id: int | None, *, seconds: float | None, name: str = ""
) -> str:
    """Store a new token that lasts for `seconds`, or for good, and return it."""
    token, now = f"sanh_{secrets.token_hex(32)}", time.time()
    conn.execute(delete(tokens).where(tokens.c.expires_at < now))
    conn.execute(
        insert(tokens).values(
            digest=digest(token),
            kind=kind,
            person_id=person_id,
            name=name,
            created_at=now,
            expires_at=None if seconds is None else now + seconds,
        )
    )
    return token


def held_by(person_id: int | None, *kinds: Kind) -> ColumnElement[bool]:
    return and_(tokens.c.person_id == person_id, tokens.c.kind.in_(kinds))


def login_seconds(workspace: Workspace) -> float:
    return ServerSettings.load(workspace).login_days * DAY


def start_login(workspace: Workspace, person_id: int) -> str:
    seconds = login_seconds(workspace)
    with workspace.write() as conn:
        return issue(conn, "login", person_id, seconds=seconds)


def end_login(workspace: Workspace, token: str) -> None:
    if person := token_holder(workspace, token, kind="login"):
        with workspace.write() as conn:
            conn.execute(delete(tokens).where(tokens.c.digest == digest(token)))
        note_access(workspace, person.id)


def create_api_token(workspace: Workspace, person_id: int, *, name: str) -> str:
    """Return a new token with the person's role. It lasts until revoked, and is shown once."""
    name = checked_name(name)
    require_active(get_person(workspace, person_id))
    with workspace.write() as conn:
        token = issue(conn, "api", person_id, seconds=None, name=name)
    note_access(workspace, person_id)
    return token


def require_active(person: Person) -> None:
    if not person.active:
        raise UserError(
            _("“{name}” is deactivated. Reactivate them on the People page.", name=person.name)
        )


def api_tokens(workspace: Workspace, person_id: int) -> list[ApiToken]:
    listed = select(tokens.c.id, tokens.c.name, tokens.c.created_at).order_by(tokens.c.id)
    with workspace.read() as conn:
        return [ApiToken(*row) for row in conn.execute(listed.where(held_by(person_id, "api")))]


def revoke_api_token(workspace: Workspace, person_id: int, token_id: int) -> None:
    with workspace.write() as conn:
        conn.execute(delete(tokens).where(tokens.c.id == token_id, held_by(person_id, "api")))
    note_access(workspace, person_id)
