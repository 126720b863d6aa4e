"""A simulated lab whose lead only ever takes the suggested step.

Its people work through the real queues, but read nothing: a pair's true label is drawn by chance,
and writing exchanges words blindly.
"""

import random
import time
from uuid import uuid4

from sqlalchemy import select, update

from annotator.operations.base import Call
from annotator.operations.exports import release
from annotator.operations.forecast import suggest_step, take_step
from corpus.accounts.people import add_person
from corpus.adjudication.piles import waiting_pairs
from corpus.labelling.labels import Submission, record_labels
from corpus.labelling.work_left import DAY
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.releases.shelf import next_name
from corpus.workspace.jobs import cancel_job, list_jobs
from db.tables.labelling import assignments
from db.tables.pairs import pairs
from db.tables.people import people
from db.tables.readings import readings
from model.selection.filling import top_up_rounds
from tests.support.labelling import rule, take
from tests.support.writing import take_tasks, write

# The chance that a pair is a paraphrase: by its writing task, or else by the search's verdict, or
# else by its band of word overlap.
WRITTEN = {"equalise": 0.7, "reword": 0.85, "twist": 0.1}
ACCEPTED, REFUTED = 0.65, 0.1
UNREAD = (0.02, 0.15, 0.5)
# The shares of answers that are wrong, and that are skips.
MISTAKES, SKIPS = 0.07, 0.02


def joined(workspace, name, role="annotator"):
    """Add someone who has accepted their invitation, without the slow hashing of a password."""
    person = add_person(workspace, name, role=role)
    with workspace.write() as connection:
        connection.execute(update(people).where(people.c.id == person.id).values(password_hash="-"))
    return person


class Lab:
    def __init__(self, workspace, annotators, *, seed=0):
        self.workspace, self.seed, self.chance = workspace, seed, random.Random(seed)
        self.lead = joined(workspace, "Lan", "administrator")
        self.call, self.to_invite, self.everyone = Call.on(workspace, self.lead), annotators, []

    def steps(self, most):
        """Take each suggested step until the last, and yield its suggestion. Jobs never succeed."""
        for _step in range(most):
            suggested = suggest_step(self.call)
            yield suggested
            step = suggested.next
            if step.step == "done":
                return
            if step.under_way:
                {"label": self.label, "write": self.write}[step.step]()
            elif step.step == "invite":
                self.everyone += [joined(self.workspace, name) for name in self.to_invite]
            elif step.step == "adjudicate":
                for pair in waiting_pairs(self.workspace, self.lead.id, "unsettled"):
                    rule(self.workspace, self.lead, pair, self.truth(pair))
            elif step.step == "release":
                release(self.call, {"name": next_name(self.workspace)})
            else:
                take_step(self.call, {"step": step.step})
                for job in list_jobs(self.workspace, states=["waiting"]):
                    cancel_job(self.workspace, job.id)
        raise AssertionError(f"After {most} steps, the suggestion is still: {step}")

    def truth(self, pair_id):
        query = select(*pairs.c["kind", "aim", "wor"], *readings.c["relation", "meaning"])
        query = query.outerjoin_from(pairs, readings).where(pairs.c.id == pair_id)
        with self.workspace.read() as connection:
            kind, aim, wor, is_read, meaning = connection.execute(query).one()
        mined = UNREAD[(wor >= LOW_OVERLAP) + (wor > HIGH_OVERLAP)]
        if is_read:
            mined = ACCEPTED if meaning >= 0.5 else REFUTED
        chance = (0.05, 0.95)[aim] if kind == "square" else WRITTEN.get(kind, mined)
        return int(random.Random(f"{self.seed} {pair_id}").random() < chance)

    def label(self):
        while sum(map(self._label_some, [self.lead, *self.everyone])):
            top_up_rounds(self.workspace)

    def _label_some(self, person, most=40):
        tickets, answers = take(self.workspace, person, most), []
        held = select(*assignments.c["ticket", "pair_id"]).where(assignments.c.ticket.in_(tickets))
        with self.workspace.read() as connection:
            pair_of = dict(connection.execute(held).all())
        for ticket in tickets:
            # A practice pair is no pair of the workspace.
            yes = (ticket in pair_of and self.truth(pair_of[ticket])) ^ (
                self.chance.random() < MISTAKES
            )
            answer = "skip" if self.chance.random() < SKIPS else ("no", "yes")[yes]
            answers.append(Submission(uuid4().hex, ticket, answer))
        record_labels(self.workspace, person.id, answers)
        return len(answers)

    def write(self):
        while sum(self._write_some(person, 1) for person in (self.lead, *self.everyone)):
            pass

    def _write_some(self, person, most):
        tasks = take_tasks(self.workspace, person, most)
        for task in tasks:
            if task.kind == "square":
                change = f"từ{self.chance.randrange(1000)}"  # one word for all would be a shortcut
                first, second = (f"{change} {text}" for text in (task.sentence1, task.sentence2))
                write(self.workspace, person, task, second, first=first)
                continue
            words = task.sentence2.split()
            share = {"equalise": 0.15, "reword": self.chance.uniform(0.35, 0.7), "twist": 0.05}
            for place in self.chance.sample(
                range(len(words)), 1 + int(share[task.kind] * len(words))
            ):
                words[place] = f"từ{self.chance.randrange(1000)}"
            write(self.workspace, person, task, " ".join(words))
        return len(tasks)


class SlowLab(Lab):
    """Each wait of the lead's is one day, in which each annotator does only so much.

    `speeds` gives each name's labels a day. Set `time.time` to `clock` while the lab works.
    """

    def __init__(self, workspace, speeds, *, labels_a_task, seed=0):
        super().__init__(workspace, list(speeds), seed=seed)
        self.speeds, self.labels_a_task, self.day, self._time = speeds, labels_a_task, 0, time.time

    def clock(self):
        return self._time() + self.day * DAY

    def label(self):
        self._work_a_day(self._label_some, 1)
        top_up_rounds(self.workspace)

    def write(self):
        self._work_a_day(self._write_some, self.labels_a_task)

    def _work_a_day(self, work, cost):
        self.day += 1
        left = {person: self.speeds[person.name] // cost for person in self.everyone}
        while done := {p: n for p in left if left[p] and (n := work(p, min(left[p], 10)))}:
            left = {person: count - done.get(person, 0) for person, count in left.items()}
