"""Erasing the text of the sentences of articles that were taken down."""

from collections.abc import Collection

from sqlalchemy import Connection, select, update

from corpus.compute.parallel import chunked
from corpus.pairs.sentences import sentence_texts
from corpus.pairs.withholding import SIDES, descendants, orphans, pairs_with
from db.bulk import KEYS_PER_QUERY, select_in
from db.tables.labelling import set_aside_answers
from db.tables.news import articles, occurrences
from db.tables.pairs import corrections, pairs, sentences


def erase_sentences(connection: Connection) -> list[str]:
    """Erase what only articles taken down hold, with all written from it, and return the texts.

    A sentence stays while another article or an imported pair has it. The rows stay too, since
    labels refer to their pairs.
    """
    place = occurrences.c.sentence_id
    taken_down = articles.c.taken_down_at.is_not(None)
    lost = set(connection.scalars(select(place).join(articles).where(taken_down)))
    lost &= orphans(connection, taken_down | articles.c.retracted_at.is_not(None))
    doomed = pairs_with(connection, lost)
    doomed |= descendants(connection, doomed)
    sides = {s for row in select_in(connection, select(*SIDES), pairs.c.id, doomed) for s in row}
    published = {row[0] for row in select_in(connection, select(place), place, sides)}
    unwanted = lost | (sides - published)
    texts = sentence_texts(connection, unwanted - _used_outside(connection, unwanted, doomed))
    for sentence_id in (id_ for id_, text in texts.items() if text):
        # A new key, so that the same words from another source are stored as a sentence again.
        blank = {"text": "", "search_text": "", "key": b"erased" + sentence_id.to_bytes(4)}
        connection.execute(update(sentences).where(sentences.c.id == sentence_id).values(blank))
        replaced = update(corrections).where(corrections.c.old_id == sentence_id)
        connection.execute(replaced.values(old_text=""))
        connection.execute(update(corrections).filter_by(new_id=sentence_id).values(new_text=""))
        for side, spelling in zip(SIDES, ("text1", "text2"), strict=True):
            connection.execute(update(pairs).where(side == sentence_id).values({spelling: None}))
    for some in chunked(doomed, KEYS_PER_QUERY):
        about_them = update(set_aside_answers).where(set_aside_answers.c.pair_id.in_(some))
        connection.execute(about_them.values(sent=None))
    return list(filter(None, texts.values()))


def _used_outside(
    connection: Connection, sentence_ids: Collection[int], pair_ids: Collection[int]
) -> set[int]:
    return {
        sentence_id
        for side in SIDES
        for sentence_id, id_ in select_in(connection, select(side, pairs.c.id), side, sentence_ids)
        if id_ not in pair_ids
    }
