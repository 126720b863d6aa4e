"""Practice on the set that Sánh ships, and the scores of every kind of practice.

The shipped pairs and their answers have tables of their own, so nothing that reads the corpus
ever meets them. Practice on the workspace's settled pairs goes through the ordinary queue.
"""

import csv
import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, insert, select, update

from corpus.labelling.members import count_answer, is_open, next_team, rounds_of
from corpus.labelling.tasks import Feedback, Task
from corpus.labelling.tickets import new_ticket
from corpus.language import N_, current_language
from corpus.records import LABELS, answer_of
from corpus.relations import RELATIONS, Relation, label_of
from corpus.text.differences import differences
from corpus.workspace import Workspace
from db.tables.labelling import label_events, practice_answers, practice_pairs, round_items, rounds

ABOUT_SHIPPED_SET = N_(
    "A model wrote and labelled the pairs of Sánh's practice set. They never enter the corpus."
)
# The share of a practice round that someone should get right, as yes or no, before real work.
PASS_MARK = 0.8
_SHIPPED = Path(__file__).with_name("guideline") / "practice.tsv"
_given, _pair = practice_answers.c, practice_pairs.c
_OWN = (
    select(practice_pairs, *_given["ticket", "waiting", "skipped"], _given.answer.label("given"))
    .add_columns(*rounds.c["name", "highlight", "relations"], is_open.label("is_open"))
    .join_from(practice_answers, practice_pairs)
    .join(rounds)
    .where(_given.person_id == bindparam("person"))
)


@dataclass(slots=True)
class Score:
    """How many first answers were right: as yes or no, and as relations where both name one."""

    right: int = 0
    asked: int = 0
    relations_right: int = 0
    relations_asked: int = 0


def shipped_pairs(count: int | None = None) -> list[dict[str, str]]:
    """Return the shipped set, or `count` pairs spread over the relations, in a random order."""
    with _SHIPPED.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    random.shuffle(rows)
    by_relation = ([row for row in rows if row["relation"] == name] for name in RELATIONS)
    chosen = [row for turn in zip_longest(*by_relation) for row in turn if row][:count]
    return random.sample(chosen, len(chosen))


def shipped_tasks(connection: Connection, person_id: int, round_id: int) -> list[Task]:
    """Give someone a round's shipped pairs, and return those that they have yet to answer."""
    given = exists().where(_given.practice_pair_id == _pair.id, _given.person_id == person_id)
    if new := connection.scalars(select(_pair.id).where(_pair.round_id == round_id, ~given)).all():
        tickets = [{"practice_pair_id": id_, "ticket": new_ticket()} for id_ in new]
        connection.execute(insert(practice_answers).values(person_id=person_id), tickets)
    waiting = _OWN.where(_pair.round_id == round_id, _given.waiting)
    waiting = waiting.order_by(_given.skipped, _pair.id)
    return [_task(row) for row in connection.execute(waiting, {"person": person_id})]


def _task(row: Row[Any]) -> Task:
    # Never swapped, since the explanations speak of the first sentence and the second.
    marks = differences(row.sentence1, row.sentence2) if row.highlight else None
    return Task(row.ticket, row.name, True, row.sentence1, row.sentence2, marks, row.relations)


def find_shipped(connection: Connection, person_id: int, ticket: str) -> Row[Any] | None:
    return connection.execute(_OWN.where(_given.ticket == ticket), {"person": person_id}).first()


def answer_shipped(
    connection: Connection, person_id: int, task: Row[Any], answer: str, relation: Relation | None
) -> Feedback | None:
    """Store an answer to a row of `find_shipped`, and return the feedback on a yes or no."""
    change: dict[str, Any] = {"waiting": answer == "undo"}
    if answer == "skip" and not task.skipped:
        change = {"waiting": True, "skipped": True}
    if answer in LABELS and task.given is None:
        change |= {"answer": answer, "relation": relation}
        count_answer(connection, task.round_id, person_id, +1)
    connection.execute(update(practice_answers).where(_given.ticket == task.ticket), change)
    if answer not in LABELS:
        return None
    explanation = getattr(task, f"explanation_{current_language()}")
    return Feedback(answer_of(label_of(task.relation)), explanation, task.relation)


def practises_on_shipped_set(workspace: Workspace, person_id: int) -> bool:
    with workspace.read() as connection:
        own = [row.id for row in rounds_of(connection, person_id)]
        return bool(connection.scalar(select(exists().where(_pair.round_id.in_(own)))))


def practice_scores(
    connection: Connection, round_id: int, person_id: int | None = None
) -> dict[int, Score]:
    """Score a practice round, by person's id. An answer changed after feedback is not scored."""
    event, item = label_events.c, round_items.c
    shipped = select(*_given["person_id", "practice_pair_id", "answer", "relation"], _pair.relation)
    shipped = shipped.join(practice_pairs).where(_pair.round_id == round_id)
    settled = (
        select(*event["person_id", "pair_id", "action", "relation"], item.relation, item.answer)
        .join_from(round_items, label_events, event.pair_id == item.pair_id)
        .where(item.round_id == round_id, event.round_id == round_id, event.counts_as == "practice")
        .order_by(event.id)
    )
    if person_id is not None:
        shipped = shipped.where(_given.person_id == person_id)
        # "+ 0" makes SQLite use the index of pairs, not that of a person's thousands of events.
        settled = settled.where(event.person_id + 0 == person_id)
    answers: list[Any] = [(*row, label_of(row[-1])) for row in connection.execute(shipped)]
    answers += connection.execute(settled)
    scores: dict[int, Score] = defaultdict(Score)
    scored = set()
    for person, pair, answer, relation, known_relation, known in answers:
        if answer in LABELS and (person, pair) not in scored:
            scored.add((person, pair))
            score = scores[person]
            score.asked += 1
            score.right += LABELS[answer] == known
            if relation and known_relation:
                score.relations_asked += 1
                score.relations_right += relation == known_relation
    return dict(scores)


def yet_to_pass(workspace: Workspace) -> list[str]:
    """Name those who will label next, and have reached the pass mark in no practice round."""
    with workspace.read() as connection:
        practices = connection.execute(select(rounds).where(rounds.c.kind == "practice")).all()
        passed = {
            person_id
            for one in practices
            for person_id, score in practice_scores(connection, one.id).items()
            if score.right >= PASS_MARK * one.size
        }
        return sorted(name for id_, name in next_team(connection).items() if id_ not in passed)
