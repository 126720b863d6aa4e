from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from annotator.cli.console import table, warn
from annotator.cli.root import Report, console_call, sanh

if TYPE_CHECKING:
    from annotator.operations.people import Link
    from corpus.accounts.people import Person, Role


@sanh.group()
def user() -> None:
    """Invite people, and let them back in."""


@user.command()
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["annotator", "adjudicator", "administrator"], case_sensitive=False),
    default="annotator",
    help="What they may do.",
)
def invite(name: str, role: "Role") -> Report:
    """Add NAME, and print the one-time link where they choose a password."""
    from annotator.operations.people import invite_person

    return _link_report(invite_person(console_call(), {"name": name, "role": role}))


@user.command()
@click.argument("name")
def reset(name: str) -> Report:
    """Print a one-time link where NAME chooses a new password.

    This is also the way back in for an administrator who is locked out.
    """
    from annotator.operations.people import reset_password

    return _link_report(reset_password(console_call(), {"name": name}))


@user.command()
@click.argument("name")
@click.option("--for", "purpose", default="command line", help="What the token is for.")
def token(name: str, purpose: str) -> Report:
    """Print a new API token that acts as NAME. It cannot be shown again."""
    from annotator.operations.people import issue_token

    person, secret = issue_token(console_call(), {"name": name, "purpose": purpose})
    return Report({"name": person.name, "role": person.role, "token": secret}, secret)


@user.command("list")
def list_users() -> Report:
    """List everyone, with their role and whether they can log in."""
    from corpus.accounts.people import list_people

    everyone = list_people(console_call().workspace)
    rows = [(person.name, person.role, _state(person)) for person in everyone]
    return Report({"people": list(map(asdict, everyone))}, table(("name", "role", "state"), rows))


def _state(person: "Person") -> str:
    if not person.active:
        return "deactivated"
    return "can log in" if person.has_password else "no password yet"


def _link_report(made: "Link") -> Report:
    from annotator.address import DEFAULT_PORT, known_address
    from corpus.accounts.invitations import LINK_DAYS

    person, link = made.person, made.address
    if made.warning:
        warn(made.warning)
    assumed = known_address(console_call().workspace) is None
    lines = [
        f"Send this link to {person.name} ({person.role}). It works once, for {LINK_DAYS} days, "
        "while `sanh serve` runs."
    ]
    if person.has_password:
        lines.append("Their old password keeps working until the link is used.")
    if assumed:
        lines.append(
            "Sánh has not been served from this workspace yet, so the link assumes port "
            f"{DEFAULT_PORT} on this computer. If `sanh serve` prints another address, put that at "
            "the start of the link."
        )
    data = {"name": person.name, "role": person.role, "link": link, "address_assumed": assumed}
    return Report(data, "\n".join([*lines, link]))
