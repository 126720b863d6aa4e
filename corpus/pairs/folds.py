"""Groups of pairs that belong together, and stratified folds that keep each group whole."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from corpus.errors import UserError
from corpus.language import _
from corpus.records import Pair
from vietnamese.spelling import wording_key

Group = TypeVar("Group", bound=Hashable)

# From coarse to fine. "topic" also follows a file's group column; "random" keeps nothing together.
Grouping = Literal["topic", "sentence", "random"]
GROUPINGS: tuple[Grouping, ...] = ("topic", "sentence", "random")

# A fold this many times its fair share, made so by one group, is worth a warning.
LOPSIDED = 1.5


@dataclass(frozen=True)
class Folds:
    """For each pair, the fold (from 0) in which it is tested."""

    fold_of: list[int]
    warnings: list[str]


def connect(links: Iterable[Iterable[Hashable]]) -> list[int]:
    """Number the items so that two which share a link, directly or through others, are equal."""
    parents: list[int] = []
    first_with: dict[Hashable, int] = {}

    def root(item: int) -> int:
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    for item, own_links in enumerate(links):
        parents.append(item)
        for link in own_links:
            one, other = root(item), root(first_with.setdefault(link, item))
            parents[max(one, other)] = min(one, other)
    return [root(item) for item in range(len(parents))]


def group_pairs(pairs: Sequence[Pair], *, grouping: Grouping = "topic") -> list[int]:
    """Return a group number for each pair."""
    if grouping == "random":
        return list(range(len(pairs)))

    def links(pair: Pair) -> list[Hashable]:
        named = [pair.group] if pair.group and grouping == "topic" else []
        return [wording_key(pair.sentence1), wording_key(pair.sentence2), *named]

    return connect(map(links, pairs))


def spread(
    groups: Mapping[Group, Counter[int | None]], shares: Sequence[float], *, seed: int = 0
) -> dict[Group, int]:
    """Give each group (its pairs counted by label) a part, so that every part has its share.

    The largest groups go first, each to the part that most lacks its labels.
    """
    totals: Counter[int | None] = Counter()
    for counts in groups.values():
        totals.update(counts)
    order = list(groups)
    random.Random(seed).shuffle(order)
    order.sort(key=lambda group: -groups[group].total())
    held: list[Counter[int | None]] = [Counter() for _share in shares]
    sizes = [0] * len(shares)

    def crowding(part: int, counts: Counter[int | None]) -> tuple[bool, float, int]:
        growth = sum(n * (2 * held[part][label] + n) / totals[label] for label, n in counts.items())
        return sizes[part] > 0, growth / shares[part], sizes[part]

    part_of = {}
    for group in order:
        counts = groups[group]
        part = part_of[group] = min(range(len(shares)), key=lambda part: crowding(part, counts))
        held[part].update(counts)
        sizes[part] += counts.total()
    return part_of


def fold_groups(
    groups: Mapping[Group, Counter[int | None]], *, folds: int, seed: int, grouping: Grouping
) -> tuple[dict[Group, int], list[str]]:
    """Return the fold of each group, and a warning if a giant group makes them lopsided."""
    sizes = [counts.total() for counts in groups.values()]
    if folds < 2:
        raise UserError(_("Ask for at least 2 folds."))
    if sum(sizes) < folds:
        raise UserError(
            _(
                "{folds} folds need at least {folds} labelled pairs, and there {pairs:is|are} "
                "{pairs}. Label more pairs, or ask for fewer folds.",
                folds=folds,
                pairs=sum(sizes),
            )
        )
    if len(groups) < folds:
        cause = _(
            "The pairs form only {groups} separate {groups:group|groups}, too few for {folds} "
            "folds. Label pairs on more topics, or ask for fewer folds.",
            groups=len(groups),
            folds=folds,
        )
        raise UserError(f"{cause} {finer_grouping(grouping)}")
    warnings = []
    if max(sizes) > max(1, LOPSIDED * sum(sizes) / folds):
        cause = _(
            "The folds are lopsided: one group holds {largest:,} of the {pairs:,} pairs and stays "
            "in one fold.",
            largest=max(sizes),
            pairs=sum(sizes),
        )
        warnings.append(f"{cause} {finer_grouping(grouping)}")
    return spread(groups, [1] * folds, seed=seed), warnings


def finer_grouping(grouping: Grouping) -> str:
    if grouping == "topic":
        return _(
            "Grouping by sentence (--grouping sentence) is finer: topics may then cross folds, "
            "sentences still do not."
        )
    return _("Only random folds (--grouping random) are finer, and sentences leak across them.")


def make_folds(
    pairs: Sequence[Pair], *, folds: int = 5, seed: int = 0, grouping: Grouping = "topic"
) -> Folds:
    group_of = group_pairs(pairs, grouping=grouping)
    groups: dict[int, Counter[int | None]] = defaultdict(Counter)
    for pair, group in zip(pairs, group_of, strict=True):
        groups[group][pair.label] += 1
    fold_of, warnings = fold_groups(groups, folds=folds, seed=seed, grouping=grouping)
    return Folds([fold_of[group] for group in group_of], warnings)
