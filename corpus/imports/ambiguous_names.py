"""Annotators whose name from a labelling tool does not say who they are."""

from sqlalchemy import Connection, select

from corpus.accounts.people import name_key
from corpus.errors import UserError
from corpus.formats.tools import label_studio, prodigy
from corpus.imports.incoming import Incoming
from corpus.language import _
from corpus.workspace.batches import visible
from db.tables.people import people


class AmbiguousNames:
    """Stops an import that could make two people one, or one person two."""

    def __init__(self, connection: Connection | None, incoming: Incoming) -> None:
        stored = select(people.c.name).where(visible(people))
        known = {name_key(name): name for name in connection.scalars(stored)} if connection else {}
        self._incoming = incoming
        # Each installation of Label Studio numbers its users from 1.
        self._numbers = {
            key
            for key, tool in incoming.named_by.items()
            if tool == label_studio.NAME and key.isdecimal() and key in known
        }
        for key, tool in incoming.named_by.items():
            if tool == prodigy.NAME and key not in known:
                self._check_session(key, known | incoming.names)

    def check_label(self, key: str, *, is_a_change: bool) -> None:
        """Raise if this label may not be by the person who has the number in the workspace."""
        if key in self._numbers and (is_a_change or len(self._incoming.names) == 1):
            raise UserError(
                _(
                    "{file}: Label Studio numbers its users, and the workspace has a user {number} "
                    "already. Say who this one is with --name: {number}={number} for the same "
                    "person, or {number}=Lan for another.",
                    file=self._incoming.source,
                    number=key,
                )
            )

    def _check_session(self, key: str, everyone: dict[str, str]) -> None:
        """Prodigy calls an annotator by the dataset and the person, as in pilot-lan."""
        own = key.split("-")
        for other, name in everyone.items():
            if (parts := other.split("-"))[-1] == own[-1] and parts[0] != own[0]:
                raise UserError(
                    _(
                        "{file}: are {name} and {other} one person? Say so with --name: "
                        "{name}={other} if they are, or {name}={name} if not.",
                        file=self._incoming.source,
                        name=everyone[key],
                        other=name,
                    )
                )
