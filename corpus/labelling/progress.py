"""How far one person has come in their rounds."""

from dataclasses import dataclass

from sqlalchemy import bindparam, exists, func, select

from corpus.labelling.members import count_colleagues, equal_share, rounds_of
from corpus.labelling.practice import Score, practice_scores
from corpus.workspace import Workspace
from db.tables.labelling import round_items
from db.tables.pairs import pairs
from db.tables.writing import prompts, writing_tasks

# The pairs of a round that someone wrote, which are no part of their share.
_OWN_PAIRS = select(func.count()).where(
    pairs.c.author_id == bindparam("person"),
    pairs.c.parent_id.in_(
        select(prompts.c.parent_id).join(writing_tasks).filter_by(person_id=bindparam("person"))
    ),
    exists().where(
        round_items.c.pair_id == pairs.c.id,
        round_items.c.round_id == bindparam("round"),
    ),
)


@dataclass(frozen=True, slots=True)
class OwnRound:
    name: str
    labelled: int
    # An equal part of the round's work. Nobody is stopped there.
    share: int
    practice: bool = False
    score: Score | None = None


def own_progress(workspace: Workspace, person_id: int) -> list[OwnRound]:
    """Count the person's own answers, which say nothing about anyone else's."""
    found = []
    with workspace.read(snapshot=False) as connection:
        for row in rounds_of(connection, person_id):
            if row.kind == "practice":
                score = practice_scores(connection, row.id, person_id).get(person_id, Score())
                found.append(OwnRound(row.name, row.labelled or 0, row.size, True, score))
            else:
                share = equal_share(row, count_colleagues(connection, row.id, person_id) + 1)
                own = connection.scalars(_OWN_PAIRS, {"person": person_id, "round": row.id}).one()
                size = row.queued if row.ran_short else row.size
                found.append(OwnRound(row.name, row.labelled or 0, min(share, size - own)))
    return found
