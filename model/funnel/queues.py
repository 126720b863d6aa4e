"""The order in which each stage of the funnel takes the candidates."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, case, func, select

from corpus.compute.parallel import chunked
from corpus.pairs.bands import HIGH, LOW, MIDDLE, overlap_band
from corpus.pairs.final_labels import (
    first_sentence,
    is_candidate,
    second_sentence,
    usable,
    verdicts,
)
from db.tables.pairs import groups, pairs
from db.tables.readings import readings

# Hard paraphrases are far rarer than hard negatives, so they get most of the time.
LOW_TURNS = 5
# Outlets copy each other, so one sentence is in many near-identical pairs. The rest of them wait.
PAIRS_PER_SENTENCE = 3


def is_open_to_funnel() -> ColumnElement[bool]:
    """No model chooses from the test groups, and a rule's pairs need no finding."""
    choosable = select(groups.c.id).where(groups.c.split != "test")
    return and_(is_candidate(), pairs.c.origin != "rule", pairs.c.group_id.in_(choosable))


def disputed_and_unread(connection: Connection) -> list[int]:
    """An adjudicator is about to ask why, so these go before all others."""
    verdict = verdicts().c
    query = (
        select(pairs.c.id)
        .outerjoin(readings)
        .where(pairs.c.id.in_(select(verdict.pair_id).where(verdict.state == "disputed")))
        .where(usable(), readings.c.forward.is_(None))
    )
    return list(connection.scalars(query.order_by(pairs.c.id)))


def to_glance_at(connection: Connection) -> list[int]:
    """By overlap. Sentences of very different lengths seldom say the same."""
    first, second = func.length(first_sentence.c.text), func.length(second_sentence.c.text)
    lengths = case((first < second, 1.0 * first / second), else_=1.0 * second / first)
    query = (
        select(pairs.c.id, overlap_band())
        .join_from(pairs, first_sentence, pairs.c.sentence1_id == first_sentence.c.id)
        .join(second_sentence, pairs.c.sentence2_id == second_sentence.c.id)
        .outerjoin(readings, readings.c.pair_id == pairs.c.id)
        .where(is_open_to_funnel(), readings.c.pair_id.is_(None))
        .order_by((pairs.c.wor * lengths).desc(), pairs.c.id)
    )
    return _bands_in_turn((pair_id, band) for pair_id, band in connection.execute(query))


def to_read(connection: Connection) -> list[int]:
    """The likeliest paraphrases where overlap is low, and the least likely where it is high."""
    promise = case((overlap_band() == HIGH, 1 - readings.c.meaning), else_=readings.c.meaning)
    query = (
        select(pairs.c.id, overlap_band(), pairs.c.sentence1_id, pairs.c.sentence2_id)
        .join(readings)
        .where(is_open_to_funnel(), readings.c.forward.is_(None))
        .order_by(promise.desc(), pairs.c.id)
    )
    return _bands_in_turn((row[0], row[1]) for row in _spread(connection.execute(query)))


def _spread(rows: Iterable[Sequence[Any]]) -> list[Sequence[Any]]:
    uses: Counter[tuple[int, int]] = Counter()
    now, later = [], []
    for row in rows:
        _id, band, *sentences = row
        keys = [(band, sentence) for sentence in sentences]
        if all(uses[key] < PAIRS_PER_SENTENCE for key in keys):
            uses.update(keys)
            now.append(row)
        else:
            later.append(row)
    return now + later


def _bands_in_turn(ranked: Iterable[tuple[int, int]]) -> list[int]:
    """The two hard bands share the time; the middle one gets what they leave."""
    bands: dict[int, list[int]] = {LOW: [], MIDDLE: [], HIGH: []}
    for pair_id, band in ranked:
        bands[band].append(pair_id)
    nothing: list[int] = []
    turns = zip_longest(chunked(bands[LOW], LOW_TURNS), chunked(bands[HIGH], 1), fillvalue=nothing)
    return [*chain.from_iterable(chain.from_iterable(turns)), *bands[MIDDLE]]
