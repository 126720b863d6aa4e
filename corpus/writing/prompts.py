"""Choosing what is to be rewritten: pairs to equalise, and sentences to reword or twist."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, exists, select

from corpus.labelling.eligibility import can_be_rewritten, outside_open_rounds
from corpus.labelling.members import is_open
from corpus.language import N_
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.pairs.final_labels import is_candidate, select_pairs, verdicts
from corpus.records import WritingKind
from corpus.writing.kinds import TWISTS
from db.bulk import select_in
from db.tables.labelling import rounds
from db.tables.pairs import pairs
from db.tables.writing import prompts
from vietnamese.spelling import syllables

NOTHING_TO_REWRITE = N_(
    "Nothing is left to rewrite in this way. Collect and mine more articles, or close the round in "
    "which pairs are being labelled."
)
_ONE_EDIT_AWAY = ("first_says_more", "second_says_more", "both_add")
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
        pairs.c.origin.in_(["mined", "imported"]),
        pairs.c.sentence1_id != pairs.c.sentence2_id,
        *([] if among is None else [among]),
    )
    if kind == "equalise":
        ids = _ids_to_equalise(connection, and_(free, outside_open_rounds), near_misses, chance)
    else:
        ids = _ids_of_close_pairs(connection, free, chance)
    rows = _rows_in_order(connection, ids)
    used = _used_sentences(connection, kind)
    found = _whole_pairs(rows, used) if kind == "equalise" else _sentences(rows, used)
    return list(islice(_with_twists(found) if kind == "twist" else found, count))


def _ids_to_equalise(
    connection: Connection, free: ColumnElement[bool], near: Sequence[int], chance: random.Random
) -> Iterator[int]:
    """Yield what people found to differ in detail, then what the search did, then guesses."""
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
    for condition in (best, ~best):
        yield from _shuffled(connection.scalars(select(pairs.c.id).where(free, condition)), chance)


def _shuffled(ids: Iterable[int], chance: random.Random) -> list[int]:
    listed = sorted(ids)
    chance.shuffle(listed)
    return listed


def _rows_in_order(connection: Connection, ids: Iterator[int]) -> Iterator[Row[Any]]:
    while some := list(islice(ids, 500)):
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


def _with_twists(found: Iterable[Prompt]) -> Iterator[Prompt]:
    """Ask of each sentence the rarest change so far among those that it allows."""
    asked: Counter[str] = Counter()
    for one in found:
        possible = [name for name, twist in TWISTS.items() if twist.needs.search(one.sentence1)]
        name = min(possible, key=asked.__getitem__)
        asked[name] += 1
        yield Prompt(one.parent_id, one.sentence1, one.sentence2, one.side, name)
