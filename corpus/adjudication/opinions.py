"""What each person said of a pair, with relations in the pair's stored order."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, and_, null, select

from corpus.adjudication.rulings import standing_ruling
from corpus.labelling.recheck import recheck_answers
from corpus.labelling.slots import is_skipped_or_flagged
from corpus.labelling.tasks import Answer
from corpus.records import answer_of
from corpus.relations import Relation, Tag
from corpus.workspace.batches import visible
from db.tables.labelling import assignments, rulings, votes
from db.tables.pairs import imported_labels
from db.tables.people import people


@dataclass(frozen=True, slots=True)
class Opinion:
    """One answer on a pair. `annotator` is null for the label that the pair was imported with."""

    annotator: str | None
    answer: Answer
    tags: list[Tag]
    note: str
    is_ruling: bool = False
    relation: Relation | None = None
    # The person saw the sentences the other way round, which matters for reading their note.
    swapped: bool = False


def opinions_on(connection: Connection, pair_ids: Collection[int]) -> dict[int, list[Opinion]]:
    """Return each pair's votes, skips and flags, rechecks, imported labels and the ruling."""
    own, vote, imported = assignments.c, votes.c, imported_labels.c
    given = and_(own.pair_id == vote.pair_id, own.person_id == vote.person_id, own.counted)
    written = own["tags", "note", "swapped"]
    opinions: dict[int, list[Opinion]] = defaultdict(list)
    for query in (
        select(vote.pair_id, people.c.name, vote.label, vote.relation, *written)
        .join_from(votes, people)
        .outerjoin(assignments, given)
        .where(visible(votes), vote.label.is_not(None))
        .order_by(people.c.id),
        select(own.pair_id, people.c.name, own.answer, null(), *written)
        .join_from(assignments, people)
        .where(is_skipped_or_flagged)
        .order_by(people.c.id),
        recheck_answers()
        .with_only_columns(own.pair_id, people.c.name, own.answer, own.relation, *written)
        .join(people, people.c.id == own.person_id),
        select(imported.pair_id, null(), imported.label, imported.relation, imported.tags)
        .add_columns(null(), null())
        .where(visible(imported_labels)),
    ):
        rows = connection.execute(query.where(query.selected_columns[0].in_(pair_ids)))
        for pair_id, name, said, relation, tags, note, swapped in rows:
            answer = answer_of(said) if said in (0, 1) else said
            opinion = Opinion(name, answer, tags or [], note or "", False, relation, bool(swapped))
            opinions[pair_id].append(opinion)
    ruled = select(rulings.c.pair_id, people.c.name).join(people)
    for pair_id, name in connection.execute(ruled.where(rulings.c.pair_id.in_(pair_ids))).all():
        if event := standing_ruling(connection, pair_id):
            ruling = Opinion(name, event.action, [], event.note or "", True, event.relation)
            opinions[pair_id].append(ruling)
    return opinions
