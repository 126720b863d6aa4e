"""Erasing the text of articles that were taken down, and of their sentences."""

import json
import shutil
import time
from collections.abc import Collection, Iterable, Set
from itertools import product

from sqlalchemy import Connection, delete, exists, func, select, update

from corpus.compute.cache import forget
from corpus.pairs.sentences import ERASED_KEY, IS_ERASED, sentence_texts
from corpus.pairs.sources import STANDING
from corpus.pairs.withholding import IMPORT_UNDONE, SIDES, descendants, orphans, pairs_with
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from db.bulk import Among, select_in
from db.tables.labelling import set_aside_answers
from db.tables.news import KEY_BYTES, article_prints, article_topics, articles, occurrences, topics
from db.tables.pairs import corrections, pairs, sentences

_NO_TEXT = {"title": "", "text": ""}


def erase_articles(connection: Connection, keys: Iterable[bytes]) -> list[int]:
    """Erase the articles with these keys and their retracted twins, and return their ids."""
    _overwrite_what_is_deleted(connection)
    ids: list[int] = []
    for key in (key[:KEY_BYTES] for key in keys):
        twins = select(articles.c.id).where(articles.c.key.between(key, key + b"\xff" * 4))
        if found := connection.scalars(twins.order_by(articles.c.key)).all():
            # Under its plain key it keeps the address from being stored again.
            connection.execute(update(articles).where(articles.c.id == found[0]).values(key=key))
            ids += found
    blank = {"taken_down_at": func.coalesce(articles.c.taken_down_at, time.time()), **_NO_TEXT}
    connection.execute(update(articles).where(articles.c.id.in_(ids)).values(blank))
    connection.execute(delete(article_prints).where(article_prints.c.article_id.in_(ids)))
    its_topics = select(article_topics.c.topic_id).where(article_topics.c.article_id.in_(ids))
    connection.execute(update(topics).where(topics.c.id.in_(its_topics)).values(title=""))
    return ids


def erase_sentences(connection: Connection, *, also: Set[int] = frozenset()) -> list[str]:
    """Erase what only articles taken down hold, with all written from it, and return the texts.

    A sentence stays while another article or an import has it, unless it is among `also`. The
    rows stay too, since labels refer to their pairs.
    """
    place = occurrences.c.sentence_id
    taken_down = articles.c.taken_down_at.is_not(None)
    lost = set(connection.scalars(select(place).join(articles).where(taken_down)))
    if not (lost or also):
        return []
    _overwrite_what_is_deleted(connection)
    lost &= orphans(connection, taken_down | articles.c.retracted_at.is_not(None))
    undone = pairs_with(connection, lost, pairs.c.withheld == IMPORT_UNDONE)
    leaving = pairs_with(connection, lost)
    leaving |= descendants(connection, leaving | undone)
    sides = {s for row in select_in(connection, select(*SIDES), pairs.c.id, leaving) for s in row}
    published = set(connection.scalars(select(place).where(Among(place, sides))))
    unwanted = lost - _used_outside(connection, lost, leaving | undone)
    unwanted |= (written := sides - published) - _used_outside(connection, written, leaving)
    texts = sentence_texts(connection, unwanted | also)
    for sentence_id in (id_ for id_, text in texts.items() if text):
        blank = blank_sentence(sentence_id)
        connection.execute(update(sentences).where(sentences.c.id == sentence_id).values(blank))
        holding = select(occurrences.c.article_id).where(place == sentence_id)
        retracted = update(articles).where(articles.c.retracted_at.is_not(None))
        connection.execute(retracted.where(articles.c.id.in_(holding)).values(_NO_TEXT))
        replaced = update(corrections).where(corrections.c.old_id == sentence_id)
        connection.execute(replaced.values(old_text=""))
        connection.execute(update(corrections).filter_by(new_id=sentence_id).values(new_text=""))
        for side, spelling in zip(SIDES, ("text1", "text2"), strict=True):
            connection.execute(update(pairs).where(side == sentence_id).values({spelling: None}))
    about_them = update(set_aside_answers).where(Among(set_aside_answers.c.pair_id, leaving))
    connection.execute(about_them.values(sent=None))
    return list(filter(None, texts.values()))


def blank_sentence(sentence_id: int) -> dict[str, object]:
    """Return an erased sentence's values. Its new key lets another article bring the words."""
    return {"text": "", "search_text": "", "key": ERASED_KEY + sentence_id.to_bytes(4)}


def erased_wordings(connection: Connection) -> set[int]:
    """Return the wordings that were erased, and that nothing else has brought."""
    alike = sentences.alias()
    in_use = exists().where(alike.c.wording == sentences.c.wording, alike.c.text != "")
    # Those that were erased before wordings were stored have 0.
    return set(connection.scalars(select(sentences.c.wording).where(IS_ERASED, ~in_use))) - {0}


def in_standing_articles(connection: Connection, sentence_ids: Iterable[int]) -> set[int]:
    place = occurrences.c.sentence_id
    query = select(place).join(articles).where(STANDING, Among(place, sentence_ids))
    return set(connection.scalars(query))


def erase_from_files(workspace: Workspace, texts: Collection[str]) -> None:
    """Remove erased sentences from the caches and the stored evaluations, and drop the uploads."""
    forget(texts)
    shutil.rmtree(workspace.home / "uploads", ignore_errors=True)
    for path in (workspace.home / "evaluations").glob("*.json"):
        before = after = path.read_text("utf-8")
        for text, escaped in product(texts, (False, True)):
            after = after.replace(json.dumps(text, ensure_ascii=escaped), '""')
        if after != before:
            with atomic_file(path) as draft:
                draft.write_text(after, encoding="utf-8")


def _overwrite_what_is_deleted(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA secure_delete=ON")


def _used_outside(
    connection: Connection, sentence_ids: Collection[int], pair_ids: Collection[int]
) -> set[int]:
    return {
        sentence_id
        for side in SIDES
        for sentence_id, id_ in select_in(connection, select(side, pairs.c.id), side, sentence_ids)
        if id_ not in pair_ids
    }
