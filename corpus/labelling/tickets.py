"""A ticket stands for one person's copy of a pair, in the words that they were shown.

Correcting the pair gives the ticket a new ending. An answer that comes with the old one is still
recognised by its beginning, and is known to be about other words.
"""

import secrets
from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select, update

from corpus.language import N_
from db.bulk import select_in
from db.tables.labelling import assignments

CORRECTED_MEANWHILE = N_(
    "An answer was not saved, because its pair was corrected after it was shown to you."
)
_LENGTH, _ENDING = 24, 8

has_like_ticket = assignments.c.ticket.between(bindparam("lowest"), bindparam("highest"))


def new_ticket() -> str:
    return secrets.token_hex(_LENGTH // 2)


def tickets_like(ticket: str) -> dict[str, str]:
    """Return the parameters of `has_like_ticket`, which finds a ticket with any ending."""
    start = ticket[:_LENGTH]
    return {"lowest": start, "highest": start + "f" * _ENDING if len(start) == _LENGTH else start}


def reissue_tickets(connection: Connection, pair_ids: Collection[int]) -> None:
    given = select(*assignments.c["id", "ticket"])
    for id_, ticket in list(select_in(connection, given, assignments.c.pair_id, pair_ids)):
        reissued = ticket[:_LENGTH] + secrets.token_hex(_ENDING // 2)
        connection.execute(update(assignments).filter_by(id=id_).values(ticket=reissued))
