"""People, rounds and labels for tests. All of it goes through the real queue."""

from uuid import uuid4

from sqlalchemy import select

from corpus.accounts.people import add_person
from corpus.adjudication.rulings import Decision, record_rulings
from corpus.labelling.labels import Submission, record_labels
from corpus.labelling.queue import MOST_HELD, take_pairs
from corpus.labelling.rounds import RoundOptions, open_round
from corpus.records import Pick
from corpus.relations import RELATIONS, label_of
from db.tables.labelling import assignments


def add_people(workspace, *names, role="annotator"):
    return [add_person(workspace, name, role=role) for name in names]


def round_on(workspace, pair_ids, people=None, *, strategy="random", **options):
    """Open a round on these pairs, for `people` or for every annotator."""
    members = None if people is None else [person.id for person in people]
    picks = [Pick(pair_id, strategy) for pair_id in pair_ids]
    return open_round(workspace, picks, options=RoundOptions(members=members, **options))


def take(workspace, person, count=1):
    """The tickets of the first `count` pairs that `person` holds or can get."""
    return [task.ticket for task in take_pairs(workspace, person.id, count=count).pairs]


def pairs_of(workspace, tickets):
    """The pair id behind each ticket, which an annotator is never told."""
    query = select(*assignments.c["ticket", "pair_id"]).where(assignments.c.ticket.in_(tickets))
    with workspace.read() as connection:
        found = {ticket: pair_id for ticket, pair_id in connection.execute(query)}
    return [found[ticket] for ticket in tickets]


def _word(answer):
    return {1: "yes", 0: "no"}.get(answer, answer)


def _submission(op_id, ticket, answer, **more):
    if answer in RELATIONS:
        answer, more = label_of(answer), more | {"relation": answer}
    return Submission(op_id, ticket, _word(answer), **more)


def send(workspace, person, ticket, answer, **more):
    """Answer 1, 0, a relation as shown, "skip", "broken" or "undo" on a ticket, and return the receipt."""
    operation = _submission(more.pop("op_id", uuid4().hex), ticket, answer, **more)
    return record_labels(workspace, person.id, [operation])[0]


def give_labels(workspace, person, answers, **more):
    """Give {pair id: answer}, and return {pair id: ticket} for later changes with `send`.

    The pairs must be among the next 50 that the queue has for `person`, or lead on to them. Those
    that were taken on the way and have no answer here stay leased.
    """
    given = {}
    while len(given) < len(answers):
        tickets = take(workspace, person, min(MOST_HELD, len(answers) - len(given)))
        if answers.keys().isdisjoint(pairs_of(workspace, tickets)):
            tickets = take(workspace, person, MOST_HELD)
        held = dict(zip(pairs_of(workspace, tickets), tickets, strict=True))
        ready = {pair_id: ticket for pair_id, ticket in held.items() if pair_id in answers}
        assert ready, f"{person.name} is not given the pairs {answers.keys() - given.keys()}"
        operations = [_submission(uuid4().hex, ready[p], answers[p], **more) for p in ready]
        record_labels(workspace, person.id, operations)
        given |= ready
    return given


def rule(workspace, person, pair_id, answer, **more):
    """Adjudicate: 1, 0, "discard" or "undo"."""
    decision = Decision(more.pop("op_id", uuid4().hex), pair_id, _word(answer), **more)
    return record_rulings(workspace, person.id, [decision])[0]
