"""Casting, changing and withdrawing votes. A vote is a person's label that counts for a pair."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, Integer, and_, bindparam, delete, exists, or_, select, update

from corpus.relations import Relation
from db.bulk import insert_rows
from db.tables.labelling import label_events, sightings, votes
from db.tables.people import full_views


class Vote(NamedTuple):
    pair_id: int
    person_id: int
    slot: int
    needed: int
    label: int
    round_id: int
    at: float
    batch_id: int | None = None
    guideline_id: int | None = None
    relation: Relation | None = None


_person, _pair = bindparam("person", type_=Integer), bindparam("pair", type_=Integer)
_own_vote = and_(votes.c.pair_id == _pair, votes.c.person_id == _person)
# Whether the voter may since have learnt what others think: by a sighting, ruling or full view.
_HAD_FEEDBACK = select(
    or_(
        exists().where(sightings.c.pair_id == _pair, sightings.c.person_id == _person),
        exists().where(label_events.c.pair_id == _pair, label_events.c.counts_as == "ruling"),
        exists().where(full_views.c.person_id == _person, full_views.c.closes_at >= votes.c.at),
    )
).where(_own_vote)
_SLOTS = select(*votes.c["person_id", "slot"]).where(votes.c.pair_id == _pair)
_UPDATE, _DELETE = update(votes).where(_own_vote), delete(votes).where(_own_vote)


def free_slots(needed: int, taken: Iterable[int | None]) -> list[int]:
    return sorted(set(range(needed)).difference(taken))


def cast_votes(connection: Connection, cast: Iterable[Vote]) -> None:
    """Store people's first votes on these pairs, which are blind."""
    rows = [(*vote, vote.label, vote.relation) for vote in cast]
    insert_rows(connection, votes, (*Vote._fields, "blind_label", "blind_relation"), rows)


def cast_in_free_slot(connection: Connection, vote: Vote) -> bool:
    """Cast the vote in the pair's first free slot, and say whether there was one for it."""
    whose = {"pair": vote.pair_id, "person": vote.person_id}
    taken = {person_id: slot for person_id, slot in connection.execute(_SLOTS, whose)}
    free = free_slots(vote.needed, taken.values())
    # An import may have brought labels for this pair since it was leased.
    if not free or taken.get(vote.person_id) is not None:
        return False
    if vote.person_id in taken:  # withdrawn after feedback, so its blind label stays
        again = {"slot": free[0], "needed": vote.needed, "label": vote.label}
        connection.execute(_UPDATE, whose | again | {"relation": vote.relation})
    else:
        cast_votes(connection, [vote._replace(slot=free[0])])
    return True


def revise_vote(
    connection: Connection,
    pair_id: int,
    person_id: int,
    label: int | None,
    relation: Relation | None = None,
    **stamp: Any,
) -> None:
    """Change a vote, or withdraw it with None. `stamp` may give its new time and guideline.

    After feedback the blind label stays as it was, so that no disagreement can leave kappa.
    """
    whose = {"pair": pair_id, "person": person_id}
    standing = whose | {"label": label, "relation": relation}
    if connection.scalar(_HAD_FEEDBACK, whose):
        freed = {"slot": None} if label is None else {}
        connection.execute(_UPDATE, standing | freed)
    elif label is None:
        connection.execute(_DELETE, whose)
    else:
        blind = {"blind_label": label, "blind_relation": relation}
        connection.execute(_UPDATE, standing | stamp | blind)
