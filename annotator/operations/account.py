"""What anyone may do to their own account, and their own view of other people's labels."""

from dataclasses import dataclass

from annotator.operations.base import Call, Params, operation
from corpus.accounts import logins, people, tokens
from corpus.labelling import blindness


class Language(Params):
    language: str


class Passwords(Params):
    current: str
    new: str
    # The token of the one browser that stays logged in.
    keep_login: str


class NewToken(Params):
    name: str


class OneToken(Params):
    token: int


class Place(Params):
    place: str


@dataclass(frozen=True)
class Sight:
    is_blind: bool
    has_full_view: bool


@operation(role="annotator", reveals_labels=False)
def set_language(call: Call, params: Language) -> None:
    people.set_language(call.workspace, call.caller.id, params.language)


@operation(role="annotator", reveals_labels=False)
def change_password(call: Call, params: Passwords) -> None:
    logins.change_password(call.workspace, call.caller, **dict(params))


@operation(role="annotator", reveals_labels=False)
def create_own_token(call: Call, params: NewToken) -> str:
    return tokens.create_api_token(call.workspace, call.caller.id, name=params.name)


@operation(role="annotator", reveals_labels=False)
def revoke_own_token(call: Call, params: OneToken) -> None:
    tokens.revoke_api_token(call.workspace, call.caller.id, params.token)


@operation(role="annotator", reveals_labels=False)
def own_sight(call: Call, params: Params) -> Sight:
    """Say whether the caller labels in an open round, and has chosen to see labels anyway."""
    is_blind = blindness.is_blind(call.workspace, call.caller)
    return Sight(is_blind, is_blind and blindness.has_full_view(call.workspace, call.caller))


@operation(role="adjudicator", reveals_labels=False)
def open_full_view(call: Call, params: Place) -> None:
    blindness.open_full_view(call.workspace, call.caller, place=params.place)


@operation(role="adjudicator", reveals_labels=False)
def close_full_view(call: Call, params: Params) -> None:
    blindness.close_full_view(call.workspace, call.caller)
