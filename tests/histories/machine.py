"""Random histories of labelling, writing and adjudicating, through the API and in the model."""

import json
import random
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from sqlalchemy import select, update

from annotator.operations.base import Call
from annotator.operations.people import change_account
from corpus.adjudication.corrections import corrections_of
from corpus.imports.undoing import undo_import
from corpus.labelling.guidelines import publish_guideline
from corpus.records import answer_of
from corpus.relations import RELATIONS, flipped
from corpus.upkeep.checks import check_workspace
from crawler.articles.removal import set_excluded, take_down
from db.tables.labelling import assignments
from db.tables.pairs import pairs
from db.tables.writing import prompts, writing_tasks
from tests.histories.model import Article, Assignment, Pair, Round, Sentence, label_in, merged
from tests.histories.world import ADJUDICATORS, ANNOTATORS, ARTICLES, MINED
from tests.support.labelling import round_on
from vietnamese.spelling import sentence_key

STEPS_BETWEEN_CHECKS = 50
ANSWERS = (*RELATIONS, "same", "yes", "no", "skip", "skip", "broken", "undo", "undo")
# How often each kind of step is taken. Hypothesis alone would take them all equally often.
WEIGHTS = {
    **{"take": 14, "answer": 26, "read_history": 4, "undo_revision": 3, "second_device": 3},
    **{"resend": 3, "lapse": 2, "ask_what_is_withdrawn": 2, "next_round": 2, "switch_account": 1},
    **{"open_writing": 2, "take_writing": 5, "write": 10, "take_case": 4, "decide": 5},
    **{"correct": 4, "import_pair": 4, "undo_import": 1.5, "remove_source": 1.5, "publish": 1},
}


@dataclass
class Screen:
    """A pair as one device has it, which may be long out of date."""

    ticket: str
    assignment: Assignment
    swapped: bool
    corrections: int
    seen: str = "none"
    # As My answers gave it, for undoing a revision.
    before: dict | None = None


@dataclass
class Draft:
    person: str
    task: dict
    parent: Pair
    versions: list[Pair]
    current: Pair | None = None


def sent_as(name):
    relation = {"relation": name} if name in RELATIONS else {}
    return {"answer": answer_of(label_in(name)) if relation else name, **relation}


def turned(name, swapped):
    return flipped(name, swapped) if name in RELATIONS else name


def respelt(text, chance):
    """Return another spelling of the same sentence: in its capitals, or its tone placement."""
    if chance.random() < 0.5 and ("hoá" in text or "hóa" in text):
        return text.replace("hoá", "hóa") if "hoá" in text else text.replace("hóa", "hoá")
    return text[0] + text[1].swapcase() + text[2:]


class Histories(RuleBasedStateMachine):
    # What happened, over all histories.
    seen: ClassVar = Counter()

    def __init__(self, world):
        super().__init__()
        world.reset()
        self.world, self.workspace, self.call = world, world.workspace, world.call
        self.chance, self.numbers, self.steps = random.Random(0), count(1000), 0
        self.articles = [Article(*names) for names in ARTICLES]
        self.sentences = {
            sentence_key(text): Sentence([article])
            for article, texts in zip(self.articles, ARTICLES.values(), strict=True)
            for text in texts
        }
        self.pairs = []
        for pair_id, texts in zip(world.mined, MINED, strict=True):
            self._add_pair(pair_id, texts, "mined")
        self.active, self.guideline, self.rounds = set(ANNOTATORS), 1, []
        self.screens, self.drafts, self.cases, self.requests, self.writing = [], {}, [], [], []
        self.next_round()

    @rule(seed=st.integers(0, 2**32))
    def step(self, seed):
        # The step's number keeps a seed that is drawn again from doing the same again.
        self.chance = random.Random(f"{seed} {self.steps}")
        random.seed(self.chance.random())
        [name] = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        self.steps += 1
        self.seen["steps"] += 1
        getattr(self, name)()

    @invariant()
    def now_and_then(self):
        if self.steps and not self.steps % STEPS_BETWEEN_CHECKS:
            self.check()

    def check(self):
        """What was acknowledged is what is exported, and `sanh check` finds nothing."""
        here = [pair for pair in self.pairs if not pair.gone]
        final = {
            p.id: (*p.texts, *p.verdict()) for p in here if (p.verdict() or [None])[0] is not None
        }
        exported = self._export("pairs", "sentence1", "sentence2", "label", "label_source")
        wrong = [pair for pair in self.pairs if exported.get(pair.id) != final.get(pair.id)]
        assert exported == final, [(pair, exported.get(pair.id)) for pair in wrong]
        waiting = {pair.id: tuple(pair.texts) for pair in here if not pair.verdict()}
        assert self._export("candidates", "sentence1", "sentence2") == waiting
        votes = {
            (pair.id, f"A{self.world.people[name].id}"): (
                *(label_in(vote.name), vote.name if vote.name in RELATIONS else None),
                *(vote.guideline, vote.note or None),
            )
            for pair in here
            for name, vote in pair.votes.items()
            if vote.name
        }
        assert votes == {
            (row["id"], row["annotator"]): tuple(
                map(row.get, ("label", "relation", "guideline", "note"))
            )
            for row in self._rows("labels?notes=true&")
            if row["label"] is not None
        }
        with self.workspace.read() as connection:
            for pair in (pair for pair in here if pair.corrections):
                told = corrections_of(connection, pair.id)
                for one, (before, after, articles) in zip(told, pair.corrections, strict=True):
                    # A takedown erases an article's sentence from histories too.
                    erased = [""] * any(article.taken_down for article in articles)
                    assert one.before in (before, *erased) and one.after in (after, *erased)
        assert [found for found in check_workspace(self.workspace) if found.examples] == []
        failed = self.call("Lan", "GET /set-aside").json()["answers"]
        assert [one for one in failed if one["cause"] == "fault"] == []
        self.seen.update(f"exported as {row[-1]}" for row in final.values())

    def _rows(self, content):
        reply = self.call("Lan", f"GET /export/{content}format=jsonl", expect=(200, 400))
        return map(json.loads, reply.text.splitlines() if reply.is_success else ())

    def _export(self, content, *columns):
        return {row["id"]: tuple(map(row.get, columns)) for row in self._rows(f"{content}?")}

    def _add_pair(self, pair_id, texts, origin, **more):
        sentences = [self.sentences.setdefault(sentence_key(text), Sentence()) for text in texts]
        self.pairs.append(Pair(pair_id, list(texts), sentences, origin, **more))
        return self.pairs[-1]

    def _any(self, things):
        """Choose one of these, mostly a recent one, or None if there are none."""
        things = list(things)
        return things[-1 - int(len(things) * self.chance.random() ** 3)] if things else None

    def _person(self):
        return self.chance.choice(sorted(self.active))

    def _fresh_text(self):
        return (
            f"Chín xe hàng hoá số {next(self.numbers)} vừa về tới bến sau một đêm dài trên đường."
        )

    def _send(self, person, route, answers):
        """Send the answers, and return the status of each."""
        answers = [{"op_id": f"op{next(self.numbers)}", **answer} for answer in answers]
        receipts = self.call(person, route, {"answers": answers}).json()["receipts"]
        assert [one["op_id"] for one in receipts] == [one["op_id"] for one in answers]
        statuses = [one["status"] for one in receipts]
        # A refused decision or pair may rightly be taken later, once its obstacle has gone.
        if route == "POST /labels" or "refused" not in statuses:
            self.requests.append((person, route, answers, statuses))
        self.seen.update(f"{route} {status}" for status in statuses)
        return statuses

    def _observe(self, query):
        with self.workspace.read() as connection:
            return connection.scalar(query)

    # Labelling

    def next_round(self):
        if self.rounds and self.rounds[-1].is_open:
            self.call("Lan", f"POST /rounds/{self.rounds[-1].id}/close")
            self.rounds[-1].is_open = False
        free = [p for p in self.pairs if not (p.gone or p.rulings) and len(p.labels) < p.needed]
        if chosen := free[-4:]:
            team = self.chance.sample(sorted(self.active), self.chance.randint(2, len(self.active)))
            people = [self.world.people[name] for name in team]
            opened = round_on(self.workspace, [pair.id for pair in chosen], people)
            self.rounds.append(Round(opened.id, chosen, set(team)))
            for pair in chosen:
                pair.aim_stands &= bool(pair.votes)
            self.rounds[-1].let_aims_stand_in(self.active)

    def _screen(self, person, task):
        round_, shown = self.rounds[-1], [task["sentence1"], task["sentence2"]]
        [pair] = [pair for pair in round_.pairs if sorted(pair.texts) == sorted(shown)]
        assert round_.is_open and person in round_.team
        assert not (pair.gone or pair.knows_aim(person))
        pair.in_use = True
        given = round_.assignments.setdefault(
            (person, pair), Assignment(person, pair, round_, False)
        )
        self.screens.append(
            Screen(task["ticket"], given, shown != pair.texts, len(pair.corrections))
        )
        return self.screens[-1]

    def take(self, person=None):
        person = person or self._person()
        tasks = self.call(person, "POST /queue", {"count": self.chance.randint(1, 4)}).json()[
            "pairs"
        ]
        screens = [self._screen(person, task) for task in tasks]
        for given in (screen.assignment for screen in screens):
            assert given.answer is None and (given.leased or given.finds_slot())
            assert not (vote := given.pair.votes.get(person)) or vote.name is None
            given.leased = True
        return screens

    def read_history(self, person=None):
        person, round_ = person or self._person(), self.rounds[-1]
        tasks = self.call(person, "GET /labels").json()["items"]
        own = (one for one in round_.assignments.values() if one.person == person and one.answer)
        assert len(tasks) == sum(round_.is_open and not one.pair.gone for one in own)
        screens = [self._screen(person, task) for task in tasks]
        for screen, task in zip(screens, tasks, strict=True):
            given, screen.before, screen.seen = (
                screen.assignment,
                task,
                task["relation"] or task["answer"],
            )
            assert (turned(screen.seen, screen.swapped), task["note"]) == (given.answer, given.note)
        return screens

    def _own_screens(self):
        """Return a person's screens, with the unanswered ones last, and so likeliest."""
        person = self._person()
        own = [one for one in self.screens if one.assignment.person == person]
        return sorted(own, key=lambda one: one.assignment.round.is_open + one.assignment.leased)

    def answer(self):
        own, chance = self._own_screens(), self.chance
        if chance.random() < 0.85:
            own = [one for one in own if one.assignment.round.is_open] or self.take()
        notes = ("", "", f"ghi chú {next(self.numbers)}", f"lý do {next(self.numbers)}")
        batch = [
            (self._any(own), chance.choice(ANSWERS), notes[n + chance.randrange(3)])
            for n in range(2)
        ]
        if own:
            self.label(*batch[: chance.randint(1, 2)])

    def label(self, *batch, guideline=None, restores=None):
        """Send (screen, answer, note) in one request, as a browser does after a lost connection."""
        sent, expected = [], []
        for screen, name, note in batch:
            given, stored = screen.assignment, turned(name, screen.swapped)
            standing = turned(given.answer, screen.swapped)
            sent.append(
                {"ticket": screen.ticket, "replaces": screen.seen, "note": note, **sent_as(name)}
            )
            sent[-1]["guideline"] = guideline or self.guideline
            if screen.corrections != len(given.pair.corrections):
                expected.append("refused")
            elif not given.round.is_open:
                expected.append("late")
            elif standing not in (None, screen.seen, name):
                expected.append("refused")
            else:
                expected.append("saved")
                if screen.seen != standing == name:
                    note = given.note if note in given.note else merged(given.note, note)
                given.give(stored, note, restores or self.guideline)
                screen.seen = "none" if name == "undo" else name
        assert self._send(batch[0][0].assignment.person, "POST /labels", sent) == expected

    def undo_revision(self, person=None):
        """Revise an answer, and take that back as the screen does: by giving the old one again."""
        if screen := self._any(self.read_history(person)):
            old, version, task = screen.seen, screen.assignment.guideline, screen.before
            self.label((screen, self.chance.choice(RELATIONS), ""))
            self.label(
                (screen, old, task["note"]), guideline=task.get("guideline"), restores=version
            )

    def second_device(self):
        if screen := self._any(self._own_screens()):
            name, other = self.chance.choice(RELATIONS), replace(screen)
            self.label((screen, name, f"máy thứ nhất {next(self.numbers)}"))
            self.label((other, name, ""))

    def resend(self):
        if request := self._any(r for r in self.requests if r[0] in {*self.active, *ADJUDICATORS}):
            person, route, answers, before = request
            receipts = self.call(person, route, {"answers": answers}).json()["receipts"]
            assert [one["status"] == "saved" for one in receipts] == [s == "saved" for s in before]

    def lapse(self):
        with self.workspace.write() as connection:
            for table in (assignments, writing_tasks):
                connection.execute(update(table).where(table.c.expires_at > 0).values(expires_at=1))
        self.call("Lan", "POST /queue", {"count": 0})  # any taker clears expired leases away
        for given in self.rounds[-1].assignments.values():
            given.leased = False

    def ask_what_is_withdrawn(self):
        """An open tab learns within seconds which of its pairs it must put away."""
        if own := self._own_screens():
            asked = {"answers": [], "have": [screen.ticket for screen in own]}
            reply = self.call(own[0].assignment.person, "POST /labels", asked).json()
            assert set(reply["withdrawn"]) == {
                one.ticket
                for one in own
                if one.assignment.pair.gone
                or one.corrections != len(one.assignment.pair.corrections)
            }
        if draft := self._any(d for d in self.drafts.values() if d.person in self.active):
            asked = {"answers": [], "have": [draft.task["ticket"]]}
            reply = self.call(draft.person, "POST /writing", asked).json()
            assert bool(reply["withdrawn"]) == (not draft.parent.rewritable)

    def switch_account(self):
        away = set(ANNOTATORS) - self.active
        name, round_ = away.pop() if away else self._person(), self.rounds[-1]
        self.active ^= {name}
        change_account(Call.on(self.workspace), {"name": name, "active": name in self.active})
        if name in self.active:
            return self.world.log_in(name)
        self.call(name, "POST /labels", {"answers": []}, expect=(401,))
        for given in round_.assignments.values():
            given.leased &= given.person != name
        return round_.is_open and round_.let_aims_stand_in(self.active)

    def publish(self):
        texts = dict.fromkeys(("vi", "en"), f"Bản {self.guideline}")
        lead = self.world.people["Lan"]
        self.guideline = publish_guideline(
            self.workspace, texts, note="Mới", author=lead, based_on=self.guideline
        )

    # Writing

    def open_writing(self, kind=None):
        if len(self.writing) > 1:
            self.call("Lan", f"POST /rounds/{self.writing.pop(0)}/close")
        wish = {"write": kind or self.chance.choice(["twist", "reword", "equalise"]), "size": 4}
        reply = self.call("Lan", "POST /rounds", wish, expect=(200, 400))
        self.writing += [reply.json()["id"]] if reply.is_success else []

    def take_writing(self, person=None, count=2):
        person = person or self._person()
        tasks = self.call(person, "POST /writing/queue", {"count": count}).json()["tasks"]
        for task in tasks:
            of_task = (
                select(prompts.c.parent_id).join(writing_tasks).filter_by(ticket=task["ticket"])
            )
            parent_id = self._observe(of_task)
            [parent] = [pair for pair in self.pairs if pair.id == parent_id]
            assert not parent.gone and {task["sentence1"], task["sentence2"]} <= set(parent.texts)
            parent.asked.add((person, task["kind"]))
            self.drafts.setdefault(task["ticket"], Draft(person, task, parent, []))
        return [self.drafts[task["ticket"]] for task in tasks]

    def write(self):
        own = [draft for draft in self.drafts.values() if draft.person in self.active]
        if not (draft := self._any(own)):
            return
        way, earlier = self.chance.random(), self._any(draft.versions)
        if way < 0.1:
            self.send_pair(draft, None)
        elif way < 0.55 and earlier and not earlier.lost_source and not earlier.corrections:
            first, second = earlier.texts
            self.send_pair(draft, [first, respelt(second, self.chance) if way < 0.4 else second])
        else:
            first = draft.task["sentence1"]
            self.send_pair(
                draft, [respelt(first, self.chance) if way > 0.9 else first, self._fresh_text()]
            )

    def send_pair(self, draft, texts):
        """Write these two sentences for a task, or with None skip it."""
        ticket, before = draft.task["ticket"], draft.current
        keys = list(map(sentence_key, texts or ()))
        known = next((p for p in draft.versions if list(map(sentence_key, p.texts)) == keys), None)
        changes = (before and before.texts) != texts
        fixed = changes and any(pair and pair.in_use for pair in (before, known))
        typed = [self.sentences.get(key, Sentence()) for key in keys]
        removed = texts and (not draft.parent.rewritable or any(one.orphaned for one in typed))
        sent = {"sentence1": texts[0], "sentence2": texts[1]} if texts else {"skip": True}
        [status] = self._send(draft.person, "POST /writing", [{"ticket": ticket, **sent}])
        assert status == ("refused" if fixed or removed else "saved")
        if status == "refused" or not changes:
            return
        if before:
            before.revised = True
        if texts and not known:
            pair_id = self._observe(select(writing_tasks.c.pair_id).filter_by(ticket=ticket))
            making = {"parent": draft.parent, "author": draft.person, "kind": draft.task["kind"]}
            draft.versions.append(known := self._add_pair(pair_id, texts, "written", **making))
        if texts:
            known.texts, known.revised = texts, False
        draft.current = known

    # Adjudicating and correcting

    def take_case(self, pair=None):
        person, pair = self.chance.choice(ADJUDICATORS), pair or self._any(self.pairs)
        cases = self.call(person, "POST /cases", {"pair": pair.id}).json()["pairs"]
        assert len(cases) == (not pair.gone)
        for case in cases:
            assert [case["sentence1"], case["sentence2"], case["decision"]] == [
                *pair.texts,
                pair.decision,
            ]
            pair.in_use = True
            self.cases.append((person, pair, case, len(pair.corrections)))

    def decide(self, name=None):
        if not self.cases:
            return
        person, pair, case, corrections = self.cases[-1] if name else self._any(self.cases)
        name = name or self.chance.choice([*RELATIONS, "yes", "no", "discard", "undo", "undo"])
        sent = {"pair": pair.id, "replaces": case["decision"], "correction": case["correction"]}
        outdated = name != "undo" and corrections != len(pair.corrections)
        refused = outdated or pair.decision not in ("none", case["decision"], name)
        [status] = self._send(person, "POST /rulings", [sent | sent_as(name)])
        assert status == ("refused" if refused else "saved")
        if not refused:
            pair.rule(person, name)
            case["decision"] = pair.decision

    def correct(self, pair=None, *, respell=None, everywhere=None):
        chance = self.chance
        if not (pair := pair or self._any(one for one in self.pairs if not one.gone)):
            return
        side, respell = chance.randrange(2), chance.random() < 0.5 if respell is None else respell
        everywhere = chance.random() < 0.5 if everywhere is None else everywhere
        old = pair.sentences[side]
        text = respelt(pair.texts[side], chance) if respell else self._fresh_text()
        change = {"pair": pair.id, "sentence": side + 1, "text": text, "everywhere": everywhere}
        reply = self.call("Lan", "POST /corrections", change).json()
        new = self.sentences.setdefault(sentence_key(text), Sentence(old.articles))
        changed = []
        for holder in (
            one for one in (self.pairs if everywhere else [pair]) if old in one.sentences
        ):
            place = holder.sentences.index(old)
            if holder.texts[place] != text:
                holder.corrections.append((holder.texts[place], text, old.articles))
                holder.texts[place], holder.sentences[place], holder.in_use = text, new, True
                changed.append(holder.id)
        assert reply["pairs"] == changed

    # Importing and removing

    def import_pair(self, pair=None, first=None):
        """Import a new pair, which may share a sentence with an article, or label a stored one."""
        chance, label = self.chance, self.chance.choice([0, 1, None])
        free = (p for p in self.pairs if not (p.lost_source or p.erased))
        unlabelled = (p for p in free if not (p.imported or p.votes or p.rulings))
        if pair is None and first is None and chance.random() < 0.4:
            pair = self._any(unlabelled)
        if pair:
            texts, label = pair.texts, chance.randrange(2)
        else:
            mined = [p.texts[0] for p in self.pairs if p.origin == "mined" and not p.gone]
            shared = [respelt(text, chance) for text in mined] + mined
            first = first or (chance.choice(shared) if shared and chance.random() < 0.5 else None)
            texts = [first or self._fresh_text(), self._fresh_text()]
        row = {"sentence1": texts[0], "sentence2": texts[1], "label": label}
        self.call("Lan", "POST /pairs", {"pairs": [row]})
        if pair is None:
            pair_id = self._observe(select(pairs.c.id).order_by(pairs.c.id.desc()).limit(1))
            pair = self._add_pair(pair_id, texts, "imported", needs_import=True)
        pair.imported = (self.call("Lan", "GET /imports").json()["imports"][0]["id"], label)
        pair.needs_import |= pair.revised
        pair.revised, pair.in_use = False, True
        return pair

    def undo_import(self, pair=None):
        if pair := pair or self._any(one for one in self.pairs if one.imported):
            undo_import(self.workspace, pair.imported[0], released=set())
            pair.imported = None

    def remove_source(self, article=None, *, for_good=None):
        article = article or self.chance.choice(self.articles)
        if self.chance.random() < 0.3 if for_good is None else for_good:
            take_down(self.workspace, article.url)
            article.taken_down = True
            return
        excluded = not article.excluded
        set_excluded(self.workspace, article.outlet, excluded=excluded)
        for one in self.articles:
            one.excluded = excluded if one.outlet == article.outlet else one.excluded
