"""How a reader gets the sentences back from a release that holds no news text.

A published sentence is found at its address. A written one has no address, and is often nearly a
copy of a published one, so it is given as edits to that one: only the new words are shipped.
"""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import Any

from sqlalchemy import Connection, func, select

from corpus.formats.grid import Table
from corpus.pairs.final_labels import first_sentence, first_text, second_sentence, second_text
from corpus.pairs.sources import PRESENT
from corpus.releases.provenance import with_ancestors
from corpus.workspace import Workspace
from db.bulk import select_in
from db.tables.news import articles, occurrences
from db.tables.pairs import pairs, sentences

_SIDE = {"id": int, "sentence": int}
_EDITS = _SIDE | {"base_sha256": str, "url": str, "position": int, "edits": str}
_MADE_HERE = ("written", "generated", "rule")


@dataclass(frozen=True)
class Published:
    text: str
    url: str
    position: int


def text_hash(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()


def edits(base: str, sentence: str) -> list[list[int] | str]:
    """Spell a sentence as runs of the base's words, `[start, end]`, and strings of new words."""
    old, new = base.split(" "), sentence.split(" ")
    steps: list[list[int] | str] = []
    while new:
        # The longest run wherever it stands, so that clauses which changed places are not shipped.
        start = max(range(len(old)), key=lambda at: _shared_words(old[at:], new))
        if length := _shared_words(old[start:], new):
            steps.append([start, start + length])
        elif steps and isinstance(steps[-1], str):
            steps[-1] += f" {new[0]}"
        else:
            steps.append(new[0])
        new = new[length or 1 :]
    return steps


def _shared_words(one: list[str], other: list[str]) -> int:
    """Count the words with which both begin."""
    return sum(takewhile(bool, map(eq, one, other)))


def recovery_tables(workspace: Workspace, pair_ids: Collection[int]) -> tuple[Table, Table]:
    """Return the sentences that are given as edits, and those that cannot be recovered."""
    with workspace.read() as connection:
        family = _pairs_by_id(connection, with_ancestors(connection, pair_ids))
        sides = {side for pair in family.values() for side in (pair.first, pair.second)}
        published = _published(connection, sides)
    edited: list[Any] = []
    lost: list[Any] = []
    for pair in (family[pair_id] for pair_id in sorted(pair_ids)):
        bases = [published[side] for side in _inherited_sides(family, pair) if side in published]
        for number, side, text in ((1, pair.first, pair.text1), (2, pair.second, pair.text2)):
            if side in published and published[side].text == text:
                continue
            if bases and (pair.origin in _MADE_HERE or side in published):
                base = max(bases, key=lambda one: _likeness(one.text, text))
                steps = json.dumps(edits(base.text, text), ensure_ascii=False)
                where = (text_hash(base.text), base.url, base.position)
                edited.append((pair.id, number, *where, steps))
            else:
                reason = "imported" if pair.origin == "imported" else "no_address"
                lost.append((pair.id, number, reason))
    return Table(_EDITS, edited), Table(_SIDE | {"reason": str}, lost)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.split(), other.split(), autojunk=False).quick_ratio()


def _pairs_by_id(connection: Connection, pair_ids: Collection[int]) -> dict[int, Any]:
    query = select(
        *pairs.c["id", "origin", "parent_id"],
        first_sentence.c.id.label("first"),
        second_sentence.c.id.label("second"),
        first_text.label("text1"),
        second_text.label("text2"),
    ).where(
        first_sentence.c.id == pairs.c.sentence1_id, second_sentence.c.id == pairs.c.sentence2_id
    )
    return {row.id: row for row in select_in(connection, query, pairs.c.id, pair_ids)}


def _inherited_sides(family: dict[int, Any], pair: Any) -> Iterator[int]:
    while pair:
        yield from (pair.first, pair.second)
        pair = family.get(pair.parent_id)


def _published(connection: Connection, sentence_ids: Collection[int]) -> dict[int, Published]:
    """Find the sentences that stand at an address in the very spelling that their hash is of."""
    spelt_alike = func.replace(articles.c.text, sentences.c.text, "") != articles.c.text
    query = (
        select(sentences.c.id, sentences.c.text, articles.c.url, occurrences.c.position)
        .join_from(occurrences, articles)
        .join(sentences)
        .where(PRESENT, articles.c.url.ilike("http%"), spelt_alike)
        .order_by(articles.c.id.desc(), occurrences.c.position.desc())
    )
    rows = select_in(connection, query, sentences.c.id, sentence_ids)
    return {sentence_id: Published(*place) for sentence_id, *place in rows}
