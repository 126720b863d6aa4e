"""A blind third reading of a random sample of final labels, since two people can both be wrong.

Its items carry the final label as gold pairs do, so its answers are no votes and stay out of kappa.
To the person who labels, it looks like any other round.
"""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Select, select

from corpus.errors import UserError
from corpus.labelling.eligibility import barred_people
from corpus.labelling.members import every_annotator, is_annotator
from corpus.labelling.rounds import (
    Round,
    RoundOptions,
    check_size,
    free_name,
    get_round,
    insert_known_pairs,
    insert_round,
)
from corpus.language import _
from corpus.pairs.corpora import in_corpora
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import LABELS, NEW
from corpus.workspace import Workspace
from db.tables.labelling import assignments, round_items, rounds, rulings
from db.tables.pairs import pairs
from db.tables.people import people

RECHECK = "recheck"
# Enough to bound an error rate of a few per cent, and about half an hour's work.
DEFAULT_RECHECK_SIZE = 100
LARGEST_RECHECK = 5000


def open_recheck(
    workspace: Workspace, options: RoundOptions, *, corpus: str | None, seed: int | None = None
) -> Round:
    """Open a recheck of one corpus: by default the new pairs or, while there are none, the base.

    Without members it goes to the leads and adjudicators, or else to the annotators.
    """
    size = options.size or DEFAULT_RECHECK_SIZE
    check_size(size, largest=LARGEST_RECHECK)
    verdict = verdicts(definition="standard").c
    final = select(pairs.c.id, verdict.label, verdict.relation).order_by(pairs.c.id)
    final = final.where(verdict.pair_id == pairs.c.id, verdict.label.is_not(None), usable())
    wanted = final.where(in_corpora(workspace, [corpus or NEW]))
    with workspace.read() as connection:
        leads = connection.scalars(select(people.c.id).where(people.c.active, ~is_annotator)).all()
        members = set(options.members or leads or every_annotator(connection))
        labelled = connection.execute(wanted).all()
        if not (labelled or corpus):
            labelled = connection.execute(final).all()
        unseen = _unseen(connection, labelled, members)
    if not unseen:
        raise UserError(
            _(
                "No final label is left that these people could recheck blind: each has been "
                "rechecked, or they gave it or have seen it. Name someone else, or label more."
            )
        )
    drawn = random.Random(seed).sample(unseen, min(size, len(unseen)))
    with workspace.write() as connection:
        round_id = insert_round(
            connection,
            free_name(connection, options.name, _("Round {number}")),
            members,
            kind=RECHECK,
            size=len(drawn),
            queued=len(drawn),
            labels_per_pair=1,
            highlight=options.highlight,
            relations=options.relations,
        )
        insert_known_pairs(connection, round_id, drawn, RECHECK)
    return get_round(workspace, round_id)


def _unseen(connection: Connection, labelled: Sequence[Any], members: Collection[int]) -> list[Any]:
    """Keep the pairs that some member knows nothing of, and that no recheck has or has had."""
    known: set[tuple[int, ...]] = set()
    for barred in (*barred_people(), select(rulings.c.pair_id, rulings.c.person_id)):
        of_members = barred.where(barred.selected_columns[1].in_(members))
        known.update(map(tuple, connection.execute(of_members)))
    knowers = Counter(pair_id for pair_id, _person in known)
    waiting = select(round_items.c.pair_id).join(rounds).filter_by(kind=RECHECK, closed_at=None)
    taken = {*connection.scalars(waiting), *connection.scalars(recheck_answers())}
    return [pair for pair in labelled if knowers[pair.id] < len(members) and pair.id not in taken]


def recheck_answers(answers: Collection[str] = LABELS) -> Select[*tuple[Any, ...]]:
    """Select the `pair_id` and `answer` of each recheck, and the `label` that the pair had then."""
    own = assignments.c
    return (
        select(own.pair_id, own.answer, round_items.c.answer.label("label"))
        .join_from(assignments, round_items)
        .join(rounds)
        .where(rounds.c.kind == RECHECK, own.answer.in_(answers))
    )
