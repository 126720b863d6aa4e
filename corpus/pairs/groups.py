"""Pairs that share a sentence or a topic form a group, and a group lies in one split."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy

from corpus.records import Split

RESERVED_SHARES: dict[Split, float] = {"test": 0.1, "dev": 0.1}


class Grouping:
    """Union-find over groups, which refuses to join two splits.

    A link is anything that ties pairs together, such as a sentence or a topic.
    """

    def __init__(self, first_new_id: int) -> None:
        self.first_new_id = self.next_id = first_new_id
        self.group_of: dict[Hashable, int] = {}
        self.splits: dict[int, Split] = {}
        self.merged_into: dict[int, int] = {}
        self._sizes: Counter[int] = Counter()

    def recall(self, link: Hashable, group: int, split: Split) -> None:
        """Learn of a link that a stored group has."""
        self.group_of[link] = group
        self.splits[group] = split

    def root(self, group: int) -> int:
        path = []
        while group in self.merged_into:
            path.append(group)
            group = self.merged_into[group]
        for step in path:
            self.merged_into[step] = group
        return group

    def join(self, links: Sequence[Hashable], wanted: Split | None = None) -> int | None:
        """The group of a new pair with these links, or None if it would join two splits."""
        roots = self._roots(links)
        splits = {self.splits[root] for root in roots if root in self.splits}
        if wanted:
            splits.add(wanted)
        if len(splits) > 1:
            return None
        group = min(roots, default=self.next_id)
        if not roots:
            self.next_id += 1
        for other in roots - {group}:
            self.merged_into[other] = group
            self._sizes[group] += self._sizes.pop(other, 0)
        if splits:
            self.splits[group] = splits.pop()
        for link in links:
            self.group_of.setdefault(link, group)
        self._sizes[group] += 1
        return group

    def with_sizes(self, stored: Iterable[Sequence[int]]) -> "Grouping":
        """A copy to try joins on, which also counts the (group, pairs) that were stored before."""
        trial = Grouping(self.first_new_id)
        vars(trial).update({name: copy(value) for name, value in vars(self).items()})
        for group, size in stored:
            trial._sizes[trial.root(group)] += size
        return trial

    def total(self) -> int:
        return self._sizes.total()

    def size_after(self, links: Sequence[Hashable]) -> int:
        """The size of the group that a new pair with these links would be in."""
        return 1 + sum(self._sizes[root] for root in self._roots(links))

    def _roots(self, links: Sequence[Hashable]) -> set[int]:
        return {self.root(self.group_of[link]) for link in links if link in self.group_of}

    def settle(self, stored: Mapping[Split, int]) -> None:
        """Give a split to each group that has none, given how many pairs each split held before."""
        held = Counter(stored)
        for group, size in self._sizes.items():
            if group in self.splits:
                held[self.splits[group]] += size
        undecided = [item for item in self._sizes.items() if item[0] not in self.splits]
        self.splits |= draw_splits(undecided, held, seed=self.first_new_id)


def draw_splits(
    sizes: Iterable[tuple[int, int]], held: Mapping[Split, int], *, seed: int
) -> dict[int, Split]:
    """Reserve groups at random for as long as that brings a split nearer to its share."""
    shuffled = sorted(sizes)
    random.Random(seed).shuffle(shuffled)
    total = sum(held.values()) + sum(size for _, size in shuffled)
    lacking = {name: share * total - held.get(name, 0) for name, share in RESERVED_SHARES.items()}
    drawn: dict[int, Split] = {}
    for group, size in shuffled:
        neediest = max(lacking, key=lacking.__getitem__)
        if size < 2 * lacking[neediest]:
            drawn[group] = neediest
            lacking[neediest] -= size
        else:
            drawn[group] = "train"
    return drawn
