"""Storing pairs: each once, whichever way round, in a group and a split."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Row, bindparam, func, select, update

from corpus.compute.parallel import chunked
from corpus.pairs.brought_again import BroughtAgain
from corpus.pairs.group_names import GroupNames, name_link
from corpus.pairs.groups import DisjointGroups
from corpus.pairs.sentences import first_of_wording, own_spelling, sentence_texts
from corpus.pairs.withholding import IMPORT_UNDONE, JOINS_TWO_SPLITS
from corpus.records import Label, Origin, Split
from corpus.workspace.batches import ROWS_PER_WRITE, Batch, short_write
from db.bulk import next_id, select_in
from db.tables.pairs import corrections, groups, pairs, sentences, topic_groups

_COLUMNS = (
    *("id", "sentence1_id", "sentence2_id", "key", "wor", "origin", "kind", "topic_id"),
    *("group_id", "withheld", "parent_id", "author_id", "aim", "text1", "text2"),
)


@dataclass(frozen=True, slots=True)
class NewPair:
    sentence1_id: int
    sentence2_id: int
    wor: float
    kind: str | None = None
    # The pair is filed under the first topic, and shares its group with all of them.
    topic_ids: tuple[int, ...] = ()
    # A file's own group and split, to be kept.
    group_name: str | None = None
    split: Split | None = None
    # Where it is not the writer's.
    origin: Origin | None = None
    # The pair that it was rewritten from, whose group it shares, and who wrote it.
    parent_id: int | None = None
    author_id: int | None = None
    # The label that its author aimed at.
    aim: Label | None = None
    # The sentences as they were typed, which another spelling of them may have come before.
    texts: tuple[str, str] | None = None


class StoredPair(NamedTuple):
    id: int
    is_new: bool
    joins_two_splits: bool = False
    # Whether it is stored the other way round from how it was given.
    swapped: bool = False
    # Whether it had left with an import that was undone, and now comes back.
    was_undone: bool = False

    @classmethod
    def of(cls, row: Row[Any], first_id: int) -> Self:
        """Describe a row of `find_stored`, for the pair given with this sentence first."""
        return cls(
            row.id, False, False, row.sentence1_id != first_id, row.withheld == IMPORT_UNDONE
        )


def pair_key(first_id: int, second_id: int) -> int:
    return first_id << 32 | second_id if first_id < second_id else second_id << 32 | first_id


def find_pairs(connection: Connection, keys: Iterable[int]) -> dict[int, int]:
    query = select(pairs.c.key, pairs.c.id)
    return {key: id_ for key, id_ in select_in(connection, query, pairs.c.key, keys)}


def find_stored(connection: Connection, keys: Iterable[int]) -> dict[int, Row[Any]]:
    """Return the stored pairs with these keys, each with its group."""
    query = select(
        *pairs.c["key", "id", "sentence1_id", "origin", "withheld"], *groups.c["root_id", "split"]
    ).outerjoin_from(pairs, groups)
    return {row.key: row for row in select_in(connection, query, pairs.c.key, keys)}


@contextmanager
def pair_writer(
    batch: Batch, origin: Origin, *, shares_numbers: bool = False
) -> Iterator["PairWriter"]:
    """Give the batch's one writer. New groups get their splits when the block ends.

    With `shares_numbers`, a group's name that is a number holds beyond this batch.
    """
    writer = PairWriter(batch, origin, shares_numbers)
    yield writer
    writer.finish()


class PairWriter:
    """Adds pairs under a batch, and keeps their groups in memory until `finish`."""

    def __init__(self, batch: Batch, origin: Origin, shares_numbers: bool) -> None:
        self._batch = batch
        self._origin = origin
        with batch.workspace.read() as connection:
            self._first_id = next_id(connection, pairs)
            self._first_new_sentence = next_id(connection, sentences)
            self._grouping = DisjointGroups(next_id(connection, groups))
        self._ids = count(self._first_id)
        self._names = GroupNames(batch, self._grouping, shares_numbers=shares_numbers)
        self._again = BroughtAgain(batch, origin)

    def add(self, some: Sequence[NewPair]) -> list[StoredPair]:
        """Store those that are new. Pass some thousands at a time."""
        grouping, keys = self._grouping, [pair_key(p.sentence1_id, p.sentence2_id) for p in some]
        with self._batch.workspace.read() as connection:
            found = find_stored(connection, keys)
            # A pair that comes back after an undo is grouped as if it were new.
            loose = {key for key, row in found.items() if self._again.needs_a_group(row)}
            new = [p for p, key in zip(some, keys, strict=True) if key not in found or key in loose]
            firsts = self._recall_groups(connection, new)
            typed = {s for p in new if p.texts for s in (p.sentence1_id, p.sentence2_id)}
            spelt = sentence_texts(connection, typed)
            self._names.recall(connection, (pair.group_name for pair in some if pair.group_name))
        topics = {t for pair in new for t in pair.topic_ids if not grouping.group_of(("topic", t))}
        first_group, ids = grouping.next_id, dict[int, int]()
        stored, rows = [], []
        for pair, key in zip(some, keys, strict=True):
            if key in loose:
                group = grouping.join(_links(pair, firsts), pair.split)
                self._again.regroup(found[key].id, group)
                returned = StoredPair.of(found[key], pair.sentence1_id)
                stored.append(returned._replace(joins_two_splits=group is None))
                loose.remove(key)
            elif key in found:
                stored.append(StoredPair.of(found[key], pair.sentence1_id))
                self._names.note_stored(pair.group_name, found[key].root_id, found[key].split)
            elif key in ids:
                stored.append(StoredPair(ids[key], is_new=False))
            else:
                ids[key] = next(self._ids)
                group = grouping.join(_links(pair, firsts), pair.split)
                rows.append(self._row(ids[key], key, pair, group, spelt))
                stored.append(StoredPair(ids[key], is_new=True, joins_two_splits=group is None))
        self._batch.insert(
            groups,
            ("id", "root_id", "split"),
            ((group, group, "train") for group in range(first_group, grouping.next_id)),
        )
        of_topics = ((topic, grouping.group_of(("topic", topic))) for topic in sorted(topics))
        self._batch.insert(topic_groups, ("topic_id", "group_id"), (r for r in of_topics if r[1]))
        self._names.store()
        self._batch.insert(pairs, _COLUMNS, rows)
        self._again.note(found.values())
        return stored

    def within_group_limits(
        self, some: Sequence[NewPair], *, largest_share: float
    ) -> list[NewPair]:
        """Return those that, in this order, join no two splits and let no group pass the share."""
        stored = (
            select(groups.c.root_id, func.count())
            .join_from(pairs, groups)
            .where(pairs.c.id < self._first_id)
            .group_by(groups.c.root_id)
        )
        with self._batch.workspace.read() as connection:
            firsts = self._recall_groups(connection, some)
            trial = self._grouping.with_sizes(connection.execute(stored))
        largest = largest_share * trial.total()
        return [
            pair
            for pair, links in ((pair, _links(pair, firsts)) for pair in some)
            if trial.size_after(links) <= largest and trial.join(links) is not None
        ]

    def finish(self) -> None:
        """Give the new groups their splits, and merge the groups that new pairs have joined."""
        grouping = self._grouping
        new_groups = range(grouping.first_new_id, grouping.next_id)
        if new_groups:
            grouping.assign_splits(self._split_sizes())
        changes = (
            {"group": group, "root_id": root, "split": grouping.split_of(root)}
            for group, root in ((group, grouping.root(group)) for group in new_groups)
            if root != group or grouping.split_of(root) != "train"
        )
        for chunk in chunked(changes, ROWS_PER_WRITE):
            with short_write(self._batch.workspace) as connection:
                connection.execute(update(groups).where(groups.c.id == bindparam("group")), chunk)
        merges = [
            {"old_root": group, "root_id": grouping.root(group)}
            for group in grouping.changed
            if grouping.root(group) != group
        ]
        if merges:
            merge = update(groups).where(groups.c.root_id == bindparam("old_root"))
            self._batch.last_steps.append(lambda connection: connection.execute(merge, merges))
        self._batch.last_steps.append(self._again.bring_back)

    def _row(
        self, id_: int, key: int, pair: NewPair, group: int | None, spelt: Mapping[int, str]
    ) -> tuple[Any, ...]:
        """Return the values of `_COLUMNS`. `spelt` has the sentences as they are stored."""
        first, second, texts = pair.sentence1_id, pair.sentence2_id, pair.texts
        return (
            id_,
            first,
            second,
            key,
            pair.wor,
            pair.origin or self._origin,
            pair.kind,
            pair.topic_ids[0] if pair.topic_ids else None,
            group,
            JOINS_TWO_SPLITS if group is None else None,
            pair.parent_id,
            pair.author_id,
            pair.aim,
            texts and own_spelling(texts[0], spelt[first]),
            texts and own_spelling(texts[1], spelt[second]),
        )

    def _recall_groups(self, connection: Connection, new: Sequence[NewPair]) -> dict[int, int]:
        """Learn the groups that the pairs touch. Return each sentence's `first_of_wording`."""
        sides = {s for p in new for s in (p.sentence1_id, p.sentence2_id)}
        firsts, known = first_of_wording(connection, sides), self._grouping.group_of
        if self._first_id == 1:
            return firsts
        unseen = {s for s in firsts.values() if s < self._first_new_sentence and not known(s)}
        first, alike = sentences.alias(), sentences.alias()
        held = select(first.c.id, groups.c.root_id, groups.c.split).distinct()
        held = held.join_from(first, alike, alike.c.wording == first.c.wording)
        for query in (
            held.join(pairs, pairs.c.sentence1_id == alike.c.id),
            held.join(pairs, pairs.c.sentence2_id == alike.c.id),
            # A sentence that was corrected stays tied to the group of its former pairs.
            held.join(corrections, corrections.c.old_id == alike.c.id).join(
                pairs, pairs.c.id == corrections.c.pair_id
            ),
        ):
            grouped = query.join(groups, groups.c.id == pairs.c.group_id)
            for sentence, root, split in select_in(connection, grouped, first.c.id, unseen):
                self._grouping.recall(sentence, root, split)
        topics = {t for pair in new for t in pair.topic_ids if not known(("topic", t))}
        parents = {pair.parent_id for pair in new if pair.parent_id}
        for kind, column, ids in (
            ("topic", topic_groups.c.topic_id, topics),
            ("parent", pairs.c.id, parents),
        ):
            query = select(column, *groups.c["root_id", "split"]).join_from(column.table, groups)
            for id_, root, split in select_in(connection, query, column, ids):
                self._grouping.recall((kind, id_), root, split)
        return firsts

    def _split_sizes(self) -> dict[Split, int]:
        """Count this origin alone, so that mined news has test topics whatever is imported."""
        query = (
            select(groups.c.split, func.count())
            .join_from(pairs, groups)
            .where(pairs.c.origin == self._origin, pairs.c.id < self._first_id)
            .group_by(groups.c.split)
        )
        with self._batch.workspace.read() as connection:
            return {split: size for split, size in connection.execute(query)}


def _links(pair: NewPair, firsts: Mapping[int, int]) -> list[Hashable]:
    links: list[Hashable] = [firsts[pair.sentence1_id], firsts[pair.sentence2_id]]
    for topic in pair.topic_ids:
        links.append(("topic", topic))
    if pair.parent_id:
        links.append(("parent", pair.parent_id))
    if pair.group_name:
        links.append(name_link(pair.group_name))
    return links
