"""A simple model of a workspace: what each acknowledged answer should come to. It has no SQL."""

from dataclasses import dataclass, field

from corpus.relations import RELATIONS, label_of

LABELS_PER_PAIR, MOST_SKIPS = 2, 3


def label_in(name):
    """The label that an answer's name stands for, or None for a skip, a flag or a discard."""
    return label_of(name) if name in RELATIONS else {"yes": 1, "no": 0}.get(name)


def merged(old, new):
    return f"{old} / {new}" if old and new else old or new


@dataclass(eq=False)
class Article:
    url: str
    outlet: str
    taken_down: bool = False
    excluded: bool = False


@dataclass(eq=False)
class Sentence:
    articles: list[Article] = field(default_factory=list)

    @property
    def orphaned(self):
        return bool(self.articles) and all(one.taken_down or one.excluded for one in self.articles)


@dataclass
class Vote:
    # In the pair's stored order. None once it has been withdrawn after a ruling.
    name: str | None
    guideline: int
    note: str = ""


@dataclass(eq=False)
class Pair:
    id: int
    texts: list[str]
    sentences: list[Sentence]
    origin: str
    parent: "Pair | None" = None
    author: str | None = None
    kind: str | None = None
    aim_stands: bool = False
    # Everyone who was given a task to write from it, with the task's kind.
    asked: set[tuple[str, str]] = field(default_factory=set)
    corrections: list[tuple[str, str, list[Article]]] = field(default_factory=list)
    votes: dict[str, Vote] = field(default_factory=dict)
    rulings: list[tuple[str, str]] = field(default_factory=list)
    was_ruled: bool = False
    # The number and label of the import that stands, and whether the pair leaves with it.
    imported: tuple[int, int | None] | None = None
    needs_import: bool = False
    revised: bool = False
    # Someone other than its author has had it, so it may not be revised.
    in_use: bool = False

    @property
    def lost_source(self):
        orphaned = self.origin != "imported" and any(one.orphaned for one in self.sentences)
        return orphaned or bool(self.parent and self.parent.gone)

    @property
    def gone(self):
        return self.revised or self.lost_source or (self.needs_import and not self.imported)

    @property
    def erased(self):
        """Nothing keeps a sentence of it that was taken down, so no import brings it back."""
        return self.gone and any(a.taken_down for one in self.sentences for a in one.articles)

    @property
    def rewritable(self):
        return not self.gone and not any(one.orphaned for one in self.sentences)

    @property
    def aim(self):
        return int(self.kind != "twist")

    @property
    def needed(self):
        return LABELS_PER_PAIR - self.aim_stands

    @property
    def labels(self):
        return [label_in(vote.name) for vote in self.votes.values() if vote.name]

    @property
    def decision(self):
        return self.rulings[-1][1] if self.rulings else "none"

    def knows_aim(self, person):
        return bool(self.author) and (person, self.kind) in self.parent.asked

    def verdict(self):
        """Return the final label and its source, (None, "discarded"), or None while there is none."""
        if self.rulings:
            label = label_in(self.decision)
            return label, "discarded" if label is None else "adjudicated"
        said = {*self.labels, *([self.aim] if self.aim_stands else [])}
        if len(self.labels) >= self.needed and len(said) == 1:
            return said.pop(), "confirmed" if self.aim_stands else "agreed"
        imported = self.imported and self.imported[1]
        if imported is not None and set(self.labels) <= {imported}:
            return imported, "imported"
        return None

    def rule(self, person, name):
        self.was_ruled = True
        if name != "undo":
            self.rulings.append((person, name))
        elif own := [n for n, (who, _name) in enumerate(self.rulings) if who == person]:
            del self.rulings[own[-1]]


@dataclass(eq=False)
class Round:
    id: int
    pairs: list[Pair]
    team: set[str]
    is_open: bool = True
    assignments: dict[tuple[str, Pair], "Assignment"] = field(default_factory=dict)

    def let_aims_stand_in(self, active):
        for pair in self.pairs:
            others = [n for n in {*(self.team & active), *pair.votes} if not pair.knows_aim(n)]
            if pair.author and len(pair.labels) < pair.needed and len(others) < LABELS_PER_PAIR:
                pair.aim_stands = True


@dataclass(eq=False)
class Assignment:
    person: str
    pair: Pair
    round: Round
    leased: bool = True
    counted: bool = False
    # In the pair's stored order.
    answer: str | None = None
    note: str = ""
    guideline: int | None = None

    @property
    def others(self):
        every = self.round.assignments.values()
        return [one for one in every if one.pair is self.pair and one is not self]

    def finds_slot(self):
        pair, passes = self.pair, [one.answer for one in self.others]
        if pair.gone or pair.rulings or "broken" in passes or passes.count("skip") >= MOST_SKIPS:
            return False
        return len(pair.labels) + sum(one.leased for one in self.others) < pair.needed

    def give(self, name, note, guideline):
        """Apply an answer that was acknowledged as saved."""
        pair, is_label = self.pair, label_in(name) is not None
        has_slot = self.counted or self.leased or self.finds_slot()
        # A lease from before the author's aim stood in may be one too many.
        counts = is_label and has_slot and (self.counted or len(pair.labels) < pair.needed)
        earlier = pair.votes.get(self.person)
        if counts:
            frozen = earlier and (pair.was_ruled or not self.counted)
            pair.votes[self.person] = Vote(name, earlier.guideline if frozen else guideline, note)
        elif self.counted and pair.was_ruled:
            earlier.name = None
        elif self.counted:
            del pair.votes[self.person]
        self.counted, self.leased = counts, has_slot and name == "undo"
        self.answer, self.note, self.guideline = None if name == "undo" else name, note, guideline
