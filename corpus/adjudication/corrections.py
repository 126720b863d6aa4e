"""Correcting a sentence's typo or bad split.

The corrected text is a new sentence that takes the old one's place in its pairs. They keep their
numbers, labels and splits, and the old sentence stays on record.
"""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, or_, select, union, update

from corpus.errors import NotFound, UserError
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.language import _
from corpus.pairs.corpora import corpus_of_pair, is_new_pair
from corpus.pairs.final_labels import usable
from corpus.pairs.sentences import Sentence, sentence_texts, store_sentences
from corpus.pairs.storing import find_pairs, pair_key
from corpus.pairs.withholding import SIDES
from corpus.records import NEW
from corpus.workspace import Workspace
from corpus.workspace.batches import batch
from db.tables.doubts import doubts
from db.tables.models import scores
from db.tables.news import occurrences
from db.tables.pairs import corrections, groups, pairs, sentences
from db.tables.people import people
from db.tables.readings import readings
from vietnamese.spelling import display_text, syllables, word_overlap

_PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class Corrected:
    """The `pairs` that have the new sentence, and those `left` since it would repeat a pair."""

    pairs: list[int]
    left: list[int]


@dataclass(frozen=True, slots=True)
class Correction:
    """`person` is None for the command line."""

    at: float
    person: str | None
    before: str
    after: str


def correct_sentence(
    workspace: Workspace,
    person_id: int | None,
    *,
    pair: int,
    sentence: int,
    text: str,
    everywhere: bool,
    replaces: str | None,
) -> Corrected:
    """Replace sentence 1 or 2 of a pair, in all the pairs that have it or in this one alone."""
    new = Sentence.of(text)
    if not syllables(new.text) or len(new.text) > MAX_SENTENCE_CHARACTERS:
        raise UserError(
            _("Write a sentence of up to {count:,} characters.", count=MAX_SENTENCE_CHARACTERS)
        )
    with (
        batch(workspace, "correction", patience=_PATIENCE_SECONDS),
        workspace.write() as connection,
    ):
        old_id, old_text = _current(connection, pair, sentence, replaces)
        if new.text == old_text:
            raise UserError(_("The sentence is unchanged."))
        [new_id] = store_sentences(connection, [new])
        holders = select(pairs).where(or_(*(side == old_id for side in SIDES)), is_new_pair())
        if connection.scalar(select(corpus_of_pair()).where(pairs.c.id == pair)) != NEW:
            raise UserError(
                _("This pair belongs to a base corpus, which keeps its published text.")
            )
        if new_id == old_id:
            # Case and spacing make no other sentence, so such a change shows wherever it is used.
            respelt = update(sentences).values(text=new.text, search_text=new.search_text)
            connection.execute(respelt.where(sentences.c.id == old_id))
        elif not everywhere:
            holders = holders.where(pairs.c.id == pair)
        result = Corrected([], [])
        for row in connection.execute(holders.order_by(pairs.c.id)).all():
            moved = new_id == old_id or _replace(connection, row, old_id, new_id)
            (result.pairs if moved else result.left).append(row.id)
        if pair in result.left:
            raise UserError(
                _("That would repeat a stored pair, or the other sentence. Discard this pair.")
            )
        if new_id != old_id:
            _join_groups(connection, new_id)
            _copy_places(connection, old_id, new_id)
        record = {"old_id": old_id, "new_id": new_id, "old_text": old_text, "at": time.time()}
        rows = [{"pair_id": pair_id, "person_id": person_id} for pair_id in result.pairs]
        connection.execute(insert(corrections).values(record), rows)
    return result


def corrections_of(connection: Connection, pair_id: int) -> list[Correction]:
    """Return a pair's corrections, the oldest first."""
    query = (
        select(corrections, people.c.name, sentences.c.text)
        .join_from(corrections, sentences, sentences.c.id == corrections.c.new_id)
        .outerjoin(people, people.c.id == corrections.c.person_id)
        .where(corrections.c.pair_id == pair_id)
        .order_by(corrections.c.id)
    )
    return [Correction(r.at, r.name, r.old_text, r.text) for r in connection.execute(query)]


def _current(
    connection: Connection, pair_id: int, number: int, expected: str | None
) -> tuple[int, str]:
    found = connection.execute(
        select(sentences.c.id, sentences.c.text)
        .join_from(pairs, sentences, sentences.c.id == SIDES[number - 1])
        .where(pairs.c.id == pair_id, usable())
    ).first()
    if found is None:
        raise NotFound(_("There is no pair {id}, or it is withheld.", id=pair_id))
    if expected is not None and display_text(expected) != found.text:
        raise UserError(_("Someone has corrected this sentence meanwhile. Read it again."))
    return found.id, found.text


def _replace(connection: Connection, pair: Row[Any], old_id: int, new_id: int) -> bool:
    """Put the new sentence into a pair, unless the pair would then repeat itself or another."""
    sides = (pair.sentence1_id, pair.sentence2_id)
    first, second = (new_id if side == old_id else side for side in sides)
    if new_id in sides or find_pairs(connection, [key := pair_key(first, second)]):
        return False
    texts = sentence_texts(connection, (first, second))
    change = update(pairs).values(sentence1_id=first, sentence2_id=second, key=key)
    overlap = word_overlap(texts[first], texts[second])
    connection.execute(change.values(wor=overlap).where(pairs.c.id == pair.id))
    for table in (scores, readings, doubts):  # what models made of the old words
        connection.execute(delete(table).where(table.c.pair_id == pair.id))
    return True


def _join_groups(connection: Connection, sentence_id: int) -> None:
    """Make one group of the pairs that have or had the sentence. They must share a split."""
    holders = union(
        *(select(pairs.c.id).where(side == sentence_id) for side in SIDES),
        select(corrections.c.pair_id).where(corrections.c.old_id == sentence_id),
    )
    query = select(groups.c.root_id, groups.c.split).join_from(pairs, groups)
    splits = {
        root: split for root, split in connection.execute(query.where(pairs.c.id.in_(holders)))
    }
    if len(set(splits.values())) > 1:
        raise UserError(
            _("That sentence is stored already, in another split. Discard this pair instead.")
        )
    joining = update(groups).where(groups.c.root_id.in_(splits))
    connection.execute(joining.values(root_id=min(splits)))


def _copy_places(connection: Connection, old_id: int, new_id: int) -> None:
    """List the new sentence in the old one's articles, so that it is credited and removed alike."""
    place = occurrences.c
    has_it = select(place.article_id).where(place.sentence_id == new_id)
    lacking = select(occurrences).where(
        place.sentence_id == old_id, place.article_id.not_in(has_it)
    )
    for row in connection.execute(lacking).all():
        end = select(func.max(place.position) + 1).where(place.article_id == row.article_id)
        published = row.position if row.corrects is None else row.corrects
        added = {"sentence_id": new_id, "position": connection.scalar(end), "corrects": published}
        connection.execute(insert(occurrences).values(row._asdict() | added))
