"""A pair's own spelling of its sentences, where another spelling of them was stored first."""

from collections.abc import Sequence

from sqlalchemy import Connection, update

from corpus.pairs.final_labels import select_pairs
from corpus.pairs.sentences import Sentence, find_sentences, own_spelling, sentence_texts
from db.tables.pairs import pairs


def texts_of(connection: Connection, pair_id: int) -> tuple[str, str] | None:
    row = connection.execute(select_pairs().where(pairs.c.id == pair_id)).first()
    return (row.sentence1, row.sentence2) if row else None


def respell(connection: Connection, pair_id: int, texts: Sequence[str]) -> None:
    """Make a pair show these spellings of its two stored sentences, in this order."""
    keys = [Sentence.of(text).key for text in texts]
    first, second = map(find_sentences(connection, keys).__getitem__, keys)
    spell_sides(connection, pair_id, first, second, texts)


def spell_sides(
    connection: Connection, pair_id: int, first: int, second: int, texts: Sequence[str]
) -> None:
    """Make a pair show these spellings of the sentences with these ids, erased ones too."""
    stored = sentence_texts(connection, (first, second))
    text1, text2 = own_spelling(texts[0], stored[first]), own_spelling(texts[1], stored[second])
    respelt = {"sentence1_id": first, "sentence2_id": second, "text1": text1, "text2": text2}
    connection.execute(update(pairs).where(pairs.c.id == pair_id).values(respelt))
