"""Inviting people, and changing what they may do."""

from dataclasses import dataclass

from annotator.address import join_link
from annotator.operations.base import Call, Params, operation
from corpus.accounts import invitations, people, tokens
from corpus.accounts.people import Person, Role
from corpus.labelling.aims import let_aims_stand_in
from corpus.labelling.slots import release_leases


class Named(Params):
    name: str


class Invitation(Named):
    role: Role = "annotator"


class TokenRequest(Named):
    purpose: str


class AccountChange(Named):
    role: Role | None = None
    active: bool | None = None


@dataclass(frozen=True)
class Link:
    """The address at which someone chooses their password."""

    person: Person
    address: str
    warning: str | None = None


@operation(role="administrator", reveals_labels=False)
def invite_person(call: Call, params: Invitation) -> Link:
    """Add someone, and make the one-time link where they choose a password."""
    people.checked_name(params.name)
    workspace = call.created_workspace()
    warning = invitations.known_name_warning(workspace, params.name)
    person, secret = invitations.invite(workspace, params.name, role=params.role)
    return Link(person, join_link(workspace, secret), warning)


@operation(role="administrator", reveals_labels=False)
def reset_password(call: Call, params: Named) -> Link:
    """Make a one-time link where someone chooses a new password."""
    person = people.find_person(call.workspace, params.name)
    return Link(person, join_link(call.workspace, invitations.reset_link(call.workspace, person)))


@operation(role="administrator", reveals_labels=False)
def issue_token(call: Call, params: TokenRequest) -> tuple[Person, str]:
    """Make an API token that acts as someone."""
    person = people.find_person(call.workspace, params.name)
    return person, tokens.create_api_token(call.workspace, person.id, name=params.purpose)


@operation(role="administrator", reveals_labels=False)
def change_account(call: Call, params: AccountChange) -> None:
    """Give someone another role, deactivate them or reactivate them."""
    person = people.find_person(call.workspace, params.name)
    if params.role:
        people.set_role(call.workspace, person.id, params.role)
    if params.active is not None:
        people.set_active(call.workspace, person.id, params.active)
    if params.active is False:
        with call.workspace.write() as connection:
            release_leases(connection, person.id)
            let_aims_stand_in(connection)
