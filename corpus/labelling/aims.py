"""Where too few other people can label a written pair, its author's aim stands in for one label."""

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from corpus.labelling.eligibility import knows_the_aim
from corpus.labelling.members import is_open, team_of
from db.item_counts import recount
from db.tables.labelling import round_items, rounds, standing_aims, votes
from db.tables.pairs import pairs
from db.tables.people import people


def let_aims_stand_in(connection: Connection) -> None:
    """Ask one label fewer for each written pair that too few of its round's people may label.

    Call it when a round gains pairs or loses people.
    """
    item = round_items.c
    regular = select(rounds.c.id).where(is_open, rounds.c.kind == "regular")
    for round_id in connection.scalars(regular).all():
        team = team_of(connection, round_id)
        voted = exists().where(votes.c.pair_id == item.pair_id, votes.c.person_id == people.c.id)
        labellers = select(func.count(people.c.id)).where(
            people.c.id.in_(team) | voted.correlate(round_items, people),
            ~knows_the_aim(people.c.id),
        )
        short = select(item.id, item.pair_id, item.needed, pairs.c.aim).join(pairs)
        short = short.where(
            item.round_id == round_id,
            pairs.c.aim.is_not(None),
            item.needed > 1,
            item.labels < item.needed,
            ~exists().where(standing_aims.c.pair_id == item.pair_id),
            labellers.correlate(round_items).scalar_subquery() < item.needed,
        )
        for item_id, pair_id, needed, aim in connection.execute(short).all():
            connection.execute(insert(standing_aims).values(pair_id=pair_id, label=aim))
            _lower_needed(connection, item_id, pair_id, needed - 1)


def forget_unused_aims(connection: Connection, pair_ids: list[int]) -> None:
    """Stop the aims of the unlabelled pairs from standing in, so that a new round decides anew."""
    voted = exists().where(votes.c.pair_id == standing_aims.c.pair_id)
    connection.execute(delete(standing_aims).where(standing_aims.c.pair_id.in_(pair_ids), ~voted))


def _lower_needed(connection: Connection, item_id: int, pair_id: int, needed: int) -> None:
    """Lower the number of labels that a pair needs, and move its votes into the lowest slots."""
    own = votes.c.pair_id == pair_id
    taken = select(votes.c.slot).where(own, votes.c.slot.is_not(None)).order_by(votes.c.slot)
    for lowest_free, slot in enumerate(connection.scalars(taken).all()):
        connection.execute(update(votes).where(own, votes.c.slot == slot).values(slot=lowest_free))
    connection.execute(update(votes).where(own).values(needed=needed))
    connection.execute(update(round_items).filter_by(id=item_id).values(needed=needed))
    recount(connection, item_id)
