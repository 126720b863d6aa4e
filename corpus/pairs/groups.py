"""Pairs that share a sentence or a topic form a group, and a group lies in one split."""

import random
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import chain
from typing import Self

from corpus.records import Split

RESERVED_SHARES: dict[Split, float] = {"test": 0.1, "dev": 0.1}
_SPLITS: tuple[Split | None, ...] = (None, "train", "dev", "test")


class DisjointGroups:
    """Union-find over groups, which refuses to join two splits.

    A link is anything that ties pairs together: a sentence's id, or a tuple for a topic or the
    like. Sentences and groups index arrays, since an import may bring millions of them.
    """

    def __init__(self, first_new_id: int) -> None:
        self.first_new_id = self.next_id = first_new_id
        self._of_sentence = array("i")
        self._of_other: dict[Hashable, int] = {}
        self._merged_into = array("i", [0]) * first_new_id
        self._sizes = array("i", [0]) * first_new_id
        self._splits = bytearray(first_new_id)
        self._preferred = bytearray(first_new_id)
        # The groups that were stored before, and have gained pairs or been merged.
        self.changed: set[int] = set()

    def group_of(self, link: Hashable) -> int:
        """Return the group that has this link, or 0."""
        if isinstance(link, int):
            return self._of_sentence[link] if link < len(self._of_sentence) else 0
        return self._of_other.get(link, 0)

    def split_of(self, group: int) -> Split | None:
        return _SPLITS[self._splits[self.root(group)]]

    def recall(self, link: Hashable, group: int, split: Split) -> None:
        """Learn of a link that a stored group has."""
        self._link(link, group)
        if group < self.first_new_id:
            self._splits[group] = _SPLITS.index(split)

    def forget(self, links: Iterable[Hashable]) -> None:
        """Free the memory of links other than sentences, which can be recalled when needed."""
        for link in links:
            self._of_other.pop(link, None)

    def prefer(self, group: int, split: Split) -> None:
        """Put the group in this split, unless something else decides its split."""
        self._preferred[self.root(group)] = _SPLITS.index(split)

    def root(self, group: int) -> int:
        root, merged_into = group, self._merged_into
        while merged_into[root]:
            root = merged_into[root]
        while group != root:
            merged_into[group], group = root, merged_into[group]
        return root

    def join(self, links: Sequence[Hashable], wanted: Split | None = None) -> int | None:
        """Return the group of a new pair with these links, or None if it would join two splits."""
        roots = self._roots(links)
        splits = {_SPLITS.index(wanted), *(self._splits[root] for root in roots)} - {0}
        if len(splits) > 1:
            return None
        group = min(roots) if roots else self._new_group()
        for root in roots:
            if root < self.first_new_id:
                self.changed.add(root)
            if root != group:
                self._merged_into[root] = group
                self._sizes[group] += self._sizes[root]
                self._sizes[root] = 0
                self._preferred[group] = self._preferred[group] or self._preferred[root]
        self._splits[group] = splits.pop() if splits else 0
        for link in links:
            self._link(link, group)
        self._sizes[group] += 1
        return group

    def with_sizes(self, stored: Iterable[Sequence[int]]) -> Self:
        """Return a copy to try joins on, which also counts the (group, pairs) stored before."""
        trial = copy(self)
        vars(trial).update({name: copy(value) for name, value in vars(self).items()})
        for group, size in stored:
            trial._sizes[trial.root(group)] += size
        return trial

    def total(self) -> int:
        return sum(self._sizes)

    def size_after(self, links: Sequence[Hashable]) -> int:
        """Return the size of the group that a new pair with these links would be in."""
        return 1 + sum(self._sizes[root] for root in self._roots(links))

    def assign_splits(self, stored: Mapping[Split, int]) -> None:
        """Give a split to each group that has none, given how many pairs each split held before."""
        held, undecided = Counter(stored), array("i")
        for group in chain(self.changed, range(self.first_new_id, self.next_id)):
            self._splits[group] = self._splits[group] or self._preferred[group]
            if split := _SPLITS[self._splits[group]]:
                held[split] += self._sizes[group]
            elif self._sizes[group]:
                undecided.append(group)
        random.Random(self.first_new_id).shuffle(undecided)
        drawn = draw_splits([self._sizes[group] for group in undecided], held)
        for group, split in zip(undecided, drawn, strict=True):
            self._splits[group] = _SPLITS.index(split)

    def _roots(self, links: Sequence[Hashable]) -> set[int]:
        return {self.root(group) for group in map(self.group_of, links) if group}

    def _new_group(self) -> int:
        for values in (self._merged_into, self._sizes, self._splits, self._preferred):
            values.append(0)
        self.next_id += 1
        return self.next_id - 1

    def _link(self, link: Hashable, group: int) -> None:
        if not isinstance(link, int):
            self._of_other[link] = group
            return
        if link >= len(self._of_sentence):
            self._of_sentence += array("i", [0]) * (link + 1000 - len(self._of_sentence))
        self._of_sentence[link] = group


def draw_splits(sizes: Sequence[int], held: Mapping[Split, int]) -> Iterator[Split]:
    """Yield a split for each group, reserving it while that brings a split nearer to its share."""
    total = sum(held.values()) + sum(sizes)
    lacking = {name: share * total - held.get(name, 0) for name, share in RESERVED_SHARES.items()}
    for size in sizes:
        neediest = max(lacking, key=lacking.__getitem__)
        if size < 2 * lacking[neediest]:
            lacking[neediest] -= size
            yield neediest
        else:
            yield "train"
