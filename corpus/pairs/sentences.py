"""Storing sentences: each once, in the spelling in which it was first seen."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from sqlalchemy import Connection, Select, func, select

from corpus.compute.parallel import chunked
from corpus.workspace.batches import ROWS_PER_WRITE, Batch, short_write
from db.bulk import insert_rows, next_id, select_in
from db.tables.pairs import sentences
from vietnamese.spelling import display_text, sentence_key, without_diacritics, wording_number

ERASED_KEY = b"erased"
IS_ERASED = sentences.c.key.between(ERASED_KEY, ERASED_KEY + b"\xff" * 4) & (sentences.c.text == "")


class Sentence(NamedTuple):
    """A sentence ready to store. Make these before the transaction: it is the slow part."""

    key: bytes
    text: str
    search_text: str
    wording: int

    @classmethod
    def of(cls, written: str) -> Self:
        text = display_text(written)
        return cls(sentence_key(text), text, without_diacritics(text), wording_number(text))


def find_sentences(connection: Connection, keys: Iterable[bytes]) -> dict[bytes, int]:
    query = select(sentences.c.key, sentences.c.id)
    return {key: id_ for key, id_ in select_in(connection, query, sentences.c.key, keys)}


def store_sentences(
    connection: Connection, some: Sequence[Sentence], *, batch_id: int | None = None
) -> list[int]:
    """Store the new sentences within the caller's transaction, and return the id of each."""
    ids = find_sentences(connection, {sentence.key for sentence in some})
    first_id = next_id(connection, sentences)
    rows: list[tuple[object, ...]] = []
    for sentence in some:
        if sentence.key not in ids:
            ids[sentence.key] = first_id + len(rows)
            rows.append((ids[sentence.key], *sentence, batch_id))
    insert_rows(connection, sentences, ["id", *Sentence._fields, "batch_id"], rows)
    return [ids[sentence.key] for sentence in some]


def add_sentences(batch: Batch, many: Iterable[Sentence]) -> list[int]:
    """Store some thousands of sentences under a batch, and return the id of each."""
    given, ids = list(many), dict[bytes, int]()
    first_spellings = {sentence.key: sentence for sentence in reversed(given)}
    # In the order of their keys, each transaction rewrites only a part of the index.
    for chunk in chunked(map(first_spellings.__getitem__, sorted(first_spellings)), ROWS_PER_WRITE):
        with short_write(batch.workspace) as connection:
            stored = store_sentences(connection, chunk, batch_id=batch.id)
        ids.update(zip((sentence.key for sentence in chunk), stored, strict=True))
    return [ids[sentence.key] for sentence in given]


def first_of_wording(connection: Connection, ids: Iterable[int]) -> dict[int, int]:
    """Return the earliest sentence that differs from each of these only in punctuation."""
    alike = sentences.alias()
    # Without the sum, PostgreSQL may walk through all the ids for each sentence, to meet the first.
    first = select(func.min(alike.c.id + 0)).where(alike.c.wording == sentences.c.wording)
    query = select(sentences.c.id, first.scalar_subquery())
    return {id_: first_id for id_, first_id in select_in(connection, query, sentences.c.id, ids)}


def worded_like(sentence_id: int) -> Select[int]:
    """Select the sentence, and those that differ from it only in punctuation."""
    wording = select(sentences.c.wording).where(sentences.c.id == sentence_id).correlate(None)
    return select(sentences.c.id).where(sentences.c.wording == wording.scalar_subquery())


def sentence_texts(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    query = select(sentences.c.id, sentences.c.text)
    return {id_: text for id_, text in select_in(connection, query, sentences.c.id, ids)}


def own_spelling(typed: str, stored: str) -> str | None:
    """Return what a pair must keep of a sentence's spelling: nothing, if it is the stored one."""
    return None if typed == stored else typed
