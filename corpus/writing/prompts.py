"""Choosing what is to be rewritten: whole pairs, or single sentences."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, exists, select, true

from corpus.compute.parallel import chunked
from corpus.labelling.eligibility import can_be_rewritten, outside_open_rounds
from corpus.labelling.members import is_open
from corpus.language import N_
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP, is_near_copy, overlap_band
from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import is_candidate, select_pairs, verdicts
from corpus.pairs.squares import SQUARE
from corpus.records import WritingKind
from corpus.writing.kinds import CHANGES, KINDS
from db.bulk import select_in
from db.tables.labelling import rounds
from db.tables.pairs import groups, pairs
from db.tables.writing import prompts, writing_tasks
from vietnamese.changes import changeable
from vietnamese.spelling import syllables

NOTHING_TO_REWRITE = N_(
    "Nothing is left to rewrite in this way. Collect and mine more articles, or close the round in "
    "which pairs are being labelled."
)
_UNEDITED = ("mined", "imported")
_ONE_EDIT_AWAY = ("first_says_more", "second_says_more", "both_add")
# Of every six parents of squares, so many have a low, a middle and a high overlap.
_PARENTS_BY_BAND = (3, 2, 1)
# In a shorter sentence one changed word moves the overlap and the cosine enough to tell the label.
_SHORTEST_TO_SQUARE = 15
_NEGATING = ("negation", "affirmation")
# Shorter sentences are often fragments, and longer ones are slow to rewrite.
_SYLLABLES = range(12, 46)
# Under this overlap, two sentences that nobody has read seldom share a statement.
_LEAST_UNREAD_OVERLAP = 0.25


@dataclass(frozen=True, slots=True)
class Prompt:
    parent_id: int
    sentence1: str
    sentence2: str
    # Set where one sentence is rewritten. Both texts above are then that sentence.
    side: int | None = None
    # The kind of change that a square or a twist asks for.
    twist: str | None = None


def choose_prompts(
    connection: Connection,
    kind: WritingKind,
    count: int,
    *,
    near_misses: Sequence[int] = (),
    among: ColumnElement[bool] | None = None,
    seed: int | None = None,
) -> list[Prompt]:
    """Return up to `count` prompts that no writing round has used, each on other sentences.

    `near_misses` are the pairs in which the search found that a sentence says more, best first.
    """
    chance = random.Random(seed)
    free = and_(
        can_be_rewritten(),
        pairs.c.sentence1_id != pairs.c.sentence2_id,
        true() if among is None else among,
    )
    if kind == SQUARE:
        rows = _parents_of_squares(connection, free, chance)
    elif kind == "equalise":
        rows = _rows_in_order(connection, _ids_to_equalise(connection, free, near_misses, chance))
    else:
        rows = _rows_in_order(connection, _ids_of_close_pairs(connection, free, chance))
    used = _used_sentences(connection, kind)
    found = _whole_pairs(rows, used) if KINDS[kind].edits_both else _sentences(rows, used)
    if KINDS[kind].asks_change:
        found = _with_changes(found, _changes_made(connection, kind))
    return list(islice(found, count))


def _parents_of_squares(
    connection: Connection, free: ColumnElement[bool], chance: random.Random
) -> Iterable[Row[Any]]:
    """Return confirmed paraphrases, the bands of overlap taking turns, and poor parents last.

    Dev and test have few, so within a band theirs come first.
    """
    verdict = verdicts(definition="standard").c
    query = (
        select(pairs.c.id, overlap_band(), groups.c.split == "train")
        .join_from(pairs, groups)
        .where(free, outside_open_rounds, is_new_pair(), verdict.pair_id == pairs.c.id)
        .where(pairs.c.origin.in_([*_UNEDITED, "written"]), pairs.c.kind.is_distinct_from(SQUARE))
        .where(verdict.label == 1)
    )
    rows = list(connection.execute(query.order_by(pairs.c.id)))
    chance.shuffle(rows)
    taken: Counter[int] = Counter()
    turns = {}
    for pair_id, band, _is_train in sorted(rows, key=lambda row: row[2]):
        taken[band] += 1
        turns[pair_id] = taken[band] / _PARENTS_BY_BAND[band]
    in_turn = _rows_in_order(connection, sorted(turns, key=turns.__getitem__))
    return sorted(in_turn, key=_makes_a_poor_square)


def _makes_a_poor_square(row: Row[Any]) -> tuple[bool, bool]:
    shorter = min(len(syllables(row.sentence1)), len(syllables(row.sentence2)))
    return is_near_copy(row.wor), shorter < _SHORTEST_TO_SQUARE


def _ids_to_equalise(
    connection: Connection, free: ColumnElement[bool], near: Sequence[int], chance: random.Random
) -> Iterator[int]:
    """Yield what people found to differ in detail, then what the search did, then guesses."""
    free = and_(free, outside_open_rounds, pairs.c.origin.in_(_UNEDITED))
    verdict = verdicts(definition="standard").c
    negative = select(pairs.c.id).where(free, verdict.pair_id == pairs.c.id, verdict.label == 0)
    labelled = negative.where(verdict.relation.in_(_ONE_EDIT_AWAY))
    low = pairs.c.wor < LOW_OVERLAP
    unlabelled = select(pairs.c.id).where(free, is_candidate())
    still_free = {row.id for row in select_in(connection, unlabelled, pairs.c.id, near)}
    yield from _shuffled(connection.scalars(labelled.where(low)), chance)
    yield from (pair_id for pair_id in near if pair_id in still_free)
    for rest in (
        labelled.where(~low, pairs.c.wor <= HIGH_OVERLAP),
        unlabelled.where(low, pairs.c.wor >= _LEAST_UNREAD_OVERLAP),
        unlabelled.where(pairs.c.wor.between(LOW_OVERLAP, HIGH_OVERLAP)),
        negative.where(verdict.relation.is_(None)),
        labelled.where(pairs.c.wor > HIGH_OVERLAP),
        unlabelled.where(~pairs.c.wor.between(_LEAST_UNREAD_OVERLAP, HIGH_OVERLAP)),
    ):
        yield from _shuffled(connection.scalars(rest), chance)


def _ids_of_close_pairs(
    connection: Connection, free: ColumnElement[bool], chance: random.Random
) -> Iterator[int]:
    """Yield mined pairs of similar sentences first, whose articles can be a rewrite's context."""
    best = and_(pairs.c.origin == "mined", pairs.c.wor >= LOW_OVERLAP)
    unedited = select(pairs.c.id).where(free, pairs.c.origin.in_(_UNEDITED))
    for condition in (best, ~best):
        yield from _shuffled(connection.scalars(unedited.where(condition)), chance)


def _shuffled(ids: Iterable[int], chance: random.Random) -> list[int]:
    listed = sorted(ids)
    chance.shuffle(listed)
    return listed


def _rows_in_order(connection: Connection, ids: Iterable[int]) -> Iterator[Row[Any]]:
    for some in chunked(ids, 500):
        found = {row.id: row for row in select_in(connection, select_pairs(), pairs.c.id, some)}
        yield from (found[pair_id] for pair_id in some)


def _used_sentences(connection: Connection, kind: WritingKind) -> set[str]:
    """Return the sentences that were rewritten in this way, or still may be."""
    waiting = exists().where(
        prompts.c.parent_id == pairs.c.id,
        prompts.c.round_id == rounds.c.id,
        rounds.c.strategy == kind,
        is_open,
    )
    child = pairs.alias("child")
    rewritten = pairs.c.id.in_(
        select(child.c.parent_id).where(child.c.parent_id.is_not(None), child.c.kind == kind)
    )
    rows = connection.execute(select_pairs().where(waiting | rewritten))
    return set(chain.from_iterable((row.sentence1, row.sentence2) for row in rows))


def _whole_pairs(rows: Iterable[Row[Any]], used: set[str]) -> Iterator[Prompt]:
    for row in rows:
        if used.isdisjoint(both := (row.sentence1, row.sentence2)):
            used.update(both)
            yield Prompt(row.id, *both)


def _sentences(rows: Iterable[Row[Any]], used: set[str]) -> Iterator[Prompt]:
    """Yield one sentence of each pair, those of an awkward length last."""
    awkward = []
    for whole in _whole_pairs(rows, used):
        both = enumerate((whole.sentence1, whole.sentence2))
        one = [Prompt(whole.parent_id, text, text, side) for side, text in both]
        if fitting := [p for p in one if len(syllables(p.sentence1)) in _SYLLABLES]:
            yield fitting[0]
        else:
            awkward.append(one[0])
    yield from awkward


def _changes_made(connection: Connection, kind: WritingKind) -> Counter[str]:
    made = (
        select(prompts.c.twist)
        .join(writing_tasks)
        .join(rounds, rounds.c.id == prompts.c.round_id)
        .where(rounds.c.strategy == kind, writing_tasks.c.pair_id.is_not(None))
    )
    return Counter(connection.scalars(made))


def _with_changes(found: Iterable[Prompt], asked: Counter[str]) -> Iterator[Prompt]:
    """Give each prompt the least used of the changes that its sentences allow.

    Adding a negation and taking one out share a turn. More of the first would teach a model that
    the sentence with "không" is the edited one.
    """

    def turn(name: str) -> int:
        return sum(asked[one] for one in _NEGATING) if name in _NEGATING else asked[name]

    for one in found:
        possible = changeable(one.sentence1) & changeable(one.sentence2)
        if asked["negation"] > asked["affirmation"]:
            possible.discard("negation")
        name = min((name for name in CHANGES if name in possible), key=turn, default="opposite")
        asked[name] += 1
        yield replace(one, twist=name)
