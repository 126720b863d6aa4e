"""A lead and two annotators whose labels are given, working through the real queues."""

from collections.abc import Callable

from sqlalchemy import select

from corpus.accounts.people import find_person, list_people
from corpus.adjudication.piles import waiting_pairs
from corpus.labelling.rounds import list_rounds
from corpus.pairs.final_labels import select_pairs
from corpus.relations import flipped, label_of
from corpus.workspace import Workspace
from db.tables.labelling import assignments, round_items, rounds
from db.tables.pairs import pairs
from db.tables.readings import readings
from model.selection.filling import add_batch
from tests.support.lab import joined
from tests.support.labelling import rule, send, take


class Team:
    def __init__(self, workspace: Workspace) -> None:
        if not list_people(workspace):
            for name, role in (("Lead", "administrator"), ("A", "annotator"), ("B", "annotator")):
                joined(workspace, name, role)
        self.workspace = workspace
        self.lead, *self.annotators = (find_person(workspace, name) for name in ("Lead", "A", "B"))

    def queued(self) -> list:
        """Fill the open round at once, and return the pairs of all rounds so far."""
        for one in list_rounds(self.workspace, open_only=True):
            if one.kind == "regular" and one.queued < one.size:
                add_batch(self.workspace, one, one.size - one.queued, seed=one.id)
        query = (
            select_pairs(*pairs.c["kind", "parent_id"], round_items.c.strategy, readings.c.meaning)
            .add_columns(round_items.c.round_id)
            .join(round_items, round_items.c.pair_id == pairs.c.id)
            .join(rounds, rounds.c.id == round_items.c.round_id)
            .outerjoin(readings, readings.c.pair_id == pairs.c.id)
            .where(rounds.c.kind == "regular", round_items.c.answer.is_(None))
        )
        with self.workspace.read() as connection:
            return connection.execute(query.order_by(round_items.c.round_id, pairs.c.id)).all()

    def label(self, reading_of: Callable[[int], str]) -> None:
        """Have everyone give each pair its reading: a relation in the stored order, or `broken`."""
        for person in self.annotators:
            while tickets := take(self.workspace, person, 40):
                held = select(*assignments.c["ticket", "pair_id", "swapped"])
                with self.workspace.read() as connection:
                    rows = connection.execute(held.where(assignments.c.ticket.in_(tickets))).all()
                answers = dict.fromkeys(tickets, "same")  # The others are practice.
                for ticket, pair_id, swapped in rows:
                    reading = reading_of(pair_id)
                    answers[ticket] = reading if reading == "broken" else flipped(reading, swapped)
                for ticket, answer in answers.items():
                    send(self.workspace, person, ticket, answer)
        for pair_id in waiting_pairs(self.workspace, self.lead.id, "unsettled"):
            reading = reading_of(pair_id)
            ruling = {"relation": reading} if reading != "broken" else {}
            rule(
                self.workspace,
                self.lead,
                pair_id,
                label_of(reading) if ruling else "discard",
                **ruling,
            )
