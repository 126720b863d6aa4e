"""Correcting a sentence's typo or bad split.

The corrected text is a new sentence that takes the old one's place in its pairs. They keep their
numbers, labels and splits, and the old sentence stays on record. A change of case, spacing or tone
placement makes no new sentence, and only respells it in those pairs.
"""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, func, insert, or_, select, union

from corpus.adjudication import leases
from corpus.errors import NotFound, UserError
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.labelling.tickets import reissue_tickets
from corpus.language import _
from corpus.pairs.corpora import corpus_of_pair, is_new_pair
from corpus.pairs.final_labels import select_pairs, usable
from corpus.pairs.sentences import Sentence, sentence_texts, store_sentences, worded_like
from corpus.pairs.spellings import spell_sides, texts_of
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
    """The `pairs` that now have the new sentence, and those `left` to avoid a repeat."""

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
        old_id, old_text = _current_sentence(connection, pair, sentence, replaces)
        if new.text == old_text:
            raise UserError(_("The sentence is unchanged."))
        [new_id] = store_sentences(connection, [new])
        if connection.scalar(select(corpus_of_pair()).where(pairs.c.id == pair)) != NEW:
            raise UserError(
                _("This pair belongs to a base corpus, which keeps its published text.")
            )
        holders = select(pairs).where(_has_sentence(old_id), is_new_pair())
        if not everywhere:
            holders = holders.where(pairs.c.id == pair)
        rows = connection.execute(holders.order_by(pairs.c.id)).all()
        shown = {row.id: texts_of(connection, row.id) or ("", "") for row in rows}
        if new_id == old_id and everywhere:
            _respell_sentence(connection, old_id, new)
        result, record = Corrected([], []), []
        for row in rows:
            before, sides = shown[row.id], (row.sentence1_id, row.sentence2_id)
            changed = [id_ == old_id for id_ in sides]
            after = tuple(new.text if c else old for old, c in zip(before, changed, strict=True))
            if new_id != old_id and not _replace(connection, row, old_id, new_id):
                result.left.append(row.id)
                continue
            first, second = (new_id if id_ == old_id else id_ for id_ in sides)
            spell_sides(connection, row.id, first, second, after)
            if after != before:
                result.pairs.append(row.id)
                was = old_text if row.id == pair else before[changed.index(True)]
                record.append({"pair_id": row.id, "old_text": was})
        if pair in result.left:
            raise UserError(
                _("That would repeat a stored pair, or the other sentence. Discard this pair.")
            )
        if new_id != old_id:
            _join_groups(connection, new_id)
            _copy_occurrences(connection, old_id, new_id)
        change = {"old_id": old_id, "new_id": new_id, "new_text": new.text, "at": time.time()}
        connection.execute(insert(corrections).values(person_id=person_id, **change), record)
        reissue_tickets(connection, result.pairs)
        if person_id:
            leases.note_text_seen(connection, person_id, [pair])
    return result


def corrections_of(connection: Connection, pair_id: int) -> list[Correction]:
    """Return a pair's corrections, the oldest first."""
    query = (
        select(corrections, people.c.name)
        .outerjoin(people, people.c.id == corrections.c.person_id)
        .where(corrections.c.pair_id == pair_id)
        .order_by(corrections.c.id)
    )
    return [Correction(r.at, r.name, r.old_text, r.new_text) for r in connection.execute(query)]


def _current_sentence(
    connection: Connection, pair_id: int, number: int, expected: str | None
) -> tuple[int, str]:
    """Return the id and text of a pair's sentence 1 or 2, unless it is no longer as expected."""
    query = select_pairs(SIDES[number - 1].label("side")).where(pairs.c.id == pair_id, usable())
    if (found := connection.execute(query).first()) is None:
        raise NotFound(_("There is no pair {id}, or it is withheld.", id=pair_id))
    text = (found.sentence1, found.sentence2)[number - 1]
    if expected is not None and display_text(expected) != text:
        raise UserError(_("Someone has corrected this sentence meanwhile. Read it again."))
    return found.side, text


def _has_sentence(sentence_id: int) -> ColumnElement[bool]:
    return or_(*(side == sentence_id for side in SIDES))


def _respell_sentence(connection: Connection, sentence_id: int, new: Sentence) -> None:
    """Let pairs that are mined later have this spelling too, unless a base corpus has the old."""
    in_a_base = exists().where(_has_sentence(sentence_id), ~is_new_pair())
    respelt = sentences.update().where(sentences.c.id == sentence_id, ~in_a_base)
    connection.execute(respelt.values(text=new.text, search_text=new.search_text))


def _replace(connection: Connection, pair: Row[Any], old_id: int, new_id: int) -> bool:
    """Put the new sentence into a pair, unless the pair would then repeat itself or another."""
    sides = (pair.sentence1_id, pair.sentence2_id)
    first, second = (new_id if side == old_id else side for side in sides)
    if new_id in sides or find_pairs(connection, [key := pair_key(first, second)]):
        return False
    texts = sentence_texts(connection, (first, second))
    change = pairs.update().values(sentence1_id=first, sentence2_id=second, key=key)
    overlap = word_overlap(texts[first], texts[second])
    connection.execute(change.values(wor=overlap).where(pairs.c.id == pair.id))
    for table in (scores, readings, doubts):  # what models made of the old words
        connection.execute(table.delete().where(table.c.pair_id == pair.id))
    return True


def _join_groups(connection: Connection, sentence_id: int) -> None:
    """Make one group of the pairs that have or had the sentence. They must share a split."""
    alike = worded_like(sentence_id)
    holders = union(
        *(select(pairs.c.id).where(side.in_(alike)) for side in SIDES),
        select(corrections.c.pair_id).where(corrections.c.old_id.in_(alike)),
    )
    query = select(groups.c.root_id, groups.c.split).join_from(pairs, groups)
    rows = connection.execute(query.where(pairs.c.id.in_(holders)))
    splits = {root: split for root, split in rows}
    if len(set(splits.values())) > 1:
        raise UserError(
            _("That sentence is stored already, in another split. Discard this pair instead.")
        )
    joining = groups.update().where(groups.c.root_id.in_(splits))
    connection.execute(joining.values(root_id=min(splits)))


def _copy_occurrences(connection: Connection, old_id: int, new_id: int) -> None:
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
