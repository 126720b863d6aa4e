"""Sharing the reading among the kinds of pair that a round needs, and among the splits."""

import heapq
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP, NEAR_COPY
from corpus.pairs.variants import Variants
from model.entailment.features import Column
from model.entailment.weighing import Probabilities
from model.search.candidates import Candidates, Flags

# Train, dev and test. The small splits get a little more than their tenth, since a round takes
# its share of them however few topics they have.
SPLIT_SHARES = (0.76, 0.12, 0.12)
_LOOK_ALIKE = 0.5
# Outlets copy each other. A pair counts for less once a variant of it, or of one of its
# sentences, has been taken.
_FOR_THE_SAME_PAIR, _FOR_THE_SAME_SENTENCE = 0.4, 0.85
# Reading takes time by the length of the pair, plus about this many characters' worth.
_FIXED_COST = 60
# More than a day's reading.
_LONGEST_QUEUE = 300_000

# Takes the probabilities of some pairs, and the ratio of each one's shorter gist to its longer.
Priority = Callable[[Probabilities, Column], Column]


def _paraphrase(probabilities: Probabilities, _length_ratio: Column) -> Column:
    return probabilities.paraphrase


def _hard_negative(probabilities: Probabilities, length_ratio: Column) -> Column:
    """Prefer contradictions, and pairs whose lengths do not give the answer away."""
    others = probabilities.of("both_add") + probabilities.of("different")
    return (probabilities.of("contradiction") + others / 4) * length_ratio


@dataclass(frozen=True)
class Goal:
    """A kind of pair to look for: its share of the readings, where to look, and in what order."""

    share: float
    among: Callable[[Candidates], Flags]
    priority: Priority


def _unread_in_rounds(pairs: Candidates) -> Flags:
    return pairs.in_a_round & np.isnan(pairs.meaning)


def _overlap(least: float, most: float) -> Callable[[Candidates], Flags]:
    return lambda pairs: (least <= pairs.wor) & (pairs.wor < most) & ~_unread_in_rounds(pairs)


GOALS = (
    # Hard paraphrases are by far the rarest, so they get most of the time.
    Goal(0.76, _overlap(0, LOW_OVERLAP), _paraphrase),
    Goal(0.09, _overlap(LOW_OVERLAP, HIGH_OVERLAP), _paraphrase),
    Goal(0.03, _overlap(HIGH_OVERLAP, NEAR_COPY), _paraphrase),
    Goal(0.12, _overlap(_LOOK_ALIKE, np.inf), _hard_negative),
    # The retrained model learns from the readings of the pairs that people label.
    Goal(0.15, _unread_in_rounds, _paraphrase),
)


class Queue:
    """The pairs of one goal and split, ranked by their words and, once shortlisted, by vectors."""

    def __init__(self, goal: Goal, share: float, among: Flags, schedule: "Schedule") -> None:
        self.goal, self.share, self._schedule = goal, share, schedule
        unread = np.isnan(schedule.candidates.meaning)
        self.taken = int((among & ~unread).sum())
        self._uses: Counter[object] = Counter()
        for index in np.flatnonzero(among & ~unread).tolist():
            self._uses.update(schedule.families(index))
        waiting = np.flatnonzero(among & unread)
        self._worth = goal.priority(schedule.by_words, schedule.length_ratio) / schedule.cost
        best = waiting[np.argsort(-self._worth[waiting], kind="stable")[:_LONGEST_QUEUE]]
        self._waiting = list(zip((-self._worth[best]).tolist(), best.tolist(), strict=True))
        # The pairs that are scored by vectors, each with its discount for being a variant.
        self.shortlist: dict[int, float] = {}

    def __len__(self) -> int:
        return len(self._waiting) + len(self.shortlist)

    def fill_shortlist(self, size: int) -> None:
        while self._waiting and len(self.shortlist) < size:
            listed_at, index = heapq.heappop(self._waiting)
            both, *each = families = self._schedule.families(index)
            discount = _FOR_THE_SAME_PAIR ** self._uses[both]
            discount *= _FOR_THE_SAME_SENTENCE ** max(self._uses[family] for family in each)
            if (worth := float(self._worth[index] * discount)) < -listed_at:
                heapq.heappush(self._waiting, (-worth, index))
            else:
                self._uses.update(families)
                self.shortlist[index] = discount

    def take(self, count: int, probabilities: Probabilities) -> list[int]:
        """Take the best of the shortlist, given the probabilities of its pairs in order."""
        listed = np.array(list(self.shortlist))
        priority = self.goal.priority(probabilities, self._schedule.length_ratio[listed])
        worth = priority * list(self.shortlist.values()) / self._schedule.cost[listed]
        best: list[int] = listed[np.argsort(-worth, kind="stable")[:count]].tolist()
        for index in best:
            del self.shortlist[index]
        self.taken += len(best)
        return best


class Schedule:
    """All the queues, and whose turn it is."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self._variants = candidates, Variants()
        self.by_words, lengths = candidates.by_words()
        self.length_ratio = lengths[:, 1] / lengths[:, 0]
        self.cost = lengths.sum(axis=1) + _FIXED_COST
        self.queues = [
            Queue(
                goal, goal.share * share, goal.among(candidates) & (candidates.split == split), self
            )
            for goal in GOALS
            for split, share in enumerate(SPLIT_SHARES)
        ]

    def families(self, index: int) -> tuple[object, ...]:
        """Return keys that variants share: one for the pair, and one for each sentence."""
        topic, pair = int(self.candidates.topic[index]), self.candidates.pair(index)
        each = [self._variants.family(topic, text) for text in (pair.sentence1, pair.sentence2)]
        return frozenset(each), *each

    def turns(self, count: int) -> list[Queue]:
        """Give each of the next readings to the queue that is furthest behind its share."""
        given: Counter[Queue] = Counter()
        turns: list[Queue] = []
        while len(turns) < count and (open_ := [q for q in self.queues if given[q] < len(q)]):
            turns.append(min(open_, key=lambda q: (q.taken + given[q] + 1) / q.share))
            given[turns[-1]] += 1
        return turns
