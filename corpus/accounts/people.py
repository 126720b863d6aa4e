"""The people of a workspace and their roles."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, delete, insert, select, update

from corpus.accounts.access_record import identity, note_access
from corpus.errors import Forbidden, NotFound, UserError
from corpus.language import LANGUAGES, N_, _
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.people import people, tokens
from vietnamese.spelling import display_text, fold

Role = Literal["annotator", "adjudicator", "administrator"]
# Each role can do all that those before it can.
ROLES: dict[Role, str] = {
    "annotator": N_("Annotator"),
    "adjudicator": N_("Adjudicator"),
    "administrator": N_("Administrator"),
}
LONGEST_NAME = 100


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    role: Role
    language: str
    active: bool
    has_password: bool = False

    def can(self, role: Role) -> bool:
        ranks = list(ROLES)
        return ranks.index(self.role) >= ranks.index(role)


def require_role(person: Person, role: Role) -> None:
    if not person.can(role):
        raise Forbidden(
            _("This needs the role {role}. Ask the administrator.", role=_(ROLES[role]))
        )


def person_from(row: Row[Any]) -> Person:
    return Person(row.id, row.name, row.role, row.language, row.active, bool(row.password_hash))


def name_key(name: str) -> str:
    """Return a key that is equal for one name in any case or spacing. Hà and Hạ differ."""
    return fold(display_text(name))


def checked_name(typed: str) -> str:
    name = display_text(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(_("Give a name of 1 to {count} characters.", count=LONGEST_NAME))
    return name


def list_people(workspace: Workspace) -> list[Person]:
    with workspace.read() as conn:
        everyone = select(people).where(visible(people)).order_by(people.c.id)
        return [person_from(row) for row in conn.execute(everyone)]


def get_person(workspace: Workspace, person_id: int) -> Person:
    with workspace.read() as conn:
        row = conn.execute(select(people).where(people.c.id == person_id)).first()
    if row is None:
        raise NotFound(_("There is no person number {number}.", number=person_id))
    return person_from(row)


def lasting_identity(workspace: Workspace, person_id: int) -> str:
    """Return a name for the person that, unlike the id, nobody has in any other workspace."""
    with workspace.read() as conn:
        return identity(conn.execute(select(people).where(people.c.id == person_id)).one())


def find_person(workspace: Workspace, name: str) -> Person:
    with workspace.read() as conn:
        row = row_named(conn, name)
    if row is None:
        raise NotFound(_("Nobody is called “{name}”. `sanh user list` shows everyone.", name=name))
    return person_from(row)


def row_named(conn: Connection, name: str) -> Row[Any] | None:
    return conn.execute(select(people).where(people.c.name_key == name_key(name))).first()


def ensure_person(conn: Connection, name: str, *, batch_id: int | None = None) -> int:
    """Return the id of `name`, first adding them as an annotator who cannot log in yet."""
    if row := row_named(conn, name):
        return int(row.id)
    added = insert(people).values(
        name=checked_name(name),
        name_key=name_key(name),
        role="annotator",
        language="vi",
        active=True,
        created_at=time.time(),
        batch_id=batch_id,
    )
    return int(conn.execute(added.returning(people.c.id)).scalar_one())


def add_person(workspace: Workspace, name: str, *, role: Role = "annotator") -> Person:
    """Add someone with this role and no password yet, or give the role to such a person."""
    with workspace.write() as conn:
        person_id = ensure_person(conn, name)
        row = conn.execute(select(people).where(people.c.id == person_id)).one()
        if row.password_hash or not row.active:
            raise UserError(
                _(
                    "“{name}” already has an account. Choose another name, or give them a new "
                    "password link (`sanh user reset`).",
                    name=row.name,
                )
            )
        # Without a batch, they stay even if the import that named them is abandoned.
        kept = update(people).values(role=role, batch_id=None)
        conn.execute(kept.where(people.c.id == person_id))
    return get_person(workspace, person_id)


def set_language(workspace: Workspace, person_id: int, language: str) -> None:
    if language not in LANGUAGES:
        raise ValueError(language)
    with workspace.write() as conn:
        conn.execute(update(people).where(people.c.id == person_id).values(language=language))


def set_role(workspace: Workspace, person_id: int, role: Role) -> None:
    with workspace.write() as conn:
        if role != "administrator":
            _keep_an_administrator(conn, person_id)
        conn.execute(update(people).where(people.c.id == person_id).values(role=role))
    note_access(workspace, person_id)


def set_active(workspace: Workspace, person_id: int, active: bool) -> None:
    """Deactivate someone, which ends their logins, tokens and links, or reactivate them."""
    with workspace.write() as conn:
        if not active:
            _keep_an_administrator(conn, person_id)
            conn.execute(delete(tokens).where(tokens.c.person_id == person_id))
        conn.execute(update(people).where(people.c.id == person_id).values(active=active))
    note_access(workspace, person_id)


def administrators(conn: Connection) -> list[int]:
    """Return the ids of the administrators who can log in."""
    able = select(people.c.id).where(
        people.c.role == "administrator", people.c.active, people.c.password_hash.is_not(None)
    )
    return list(conn.scalars(able))


def leads_language(workspace: Workspace) -> str:
    """Return the first administrator's language, for the messages of work that nobody started."""
    with workspace.read() as conn:
        first = min(administrators(conn), default=None)
    return get_person(workspace, first).language if first else "en"


def _keep_an_administrator(conn: Connection, leaving: int) -> None:
    if administrators(conn) == [leaving]:
        raise UserError(_("This is the only administrator. Make someone else one first."))
