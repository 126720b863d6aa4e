"""A mining run: topics and candidate pairs for the articles that came since the last one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial

import numpy as np
from sqlalchemy import select

from corpus.compute.isolation import map_skipping_failures
from corpus.compute.parallel import chunked, chunked_by_weight, map_chunks
from corpus.language import _
from corpus.pairs.sentences import sentence_texts
from corpus.pairs.storing import NewPair, PairWriter, pair_writer
from corpus.pairs.withholding import move_pairs, pairs_to_move
from corpus.records import Progress, no_progress
from corpus.reports.status import corpus_status
from corpus.workspace import Workspace
from corpus.workspace.batches import Batch, batch
from crawler.articles.overview import COUNT_OF_TOPICS
from crawler.mining.grouping import assign_topics, examine_new_articles
from crawler.mining.pairing import Paired, TopicArticle, pair_topic
from crawler.mining.reading import Collection, read_collection, sentences_of
from crawler.mining.recurring import Recurring, sort_out_variants
from crawler.mining.settings import MiningSettings
from crawler.mining.sketches import likely_variants, sketched_ids
from db.tables.news import article_topics, boilerplate

STAGE = "mine"
SAME_TOPIC = "same_topic"
# Hard negatives join groups, and a large group makes folds uneven.
LARGEST_GROUP_SHARE = 0.05
_ARTICLES_PER_CHUNK = 500
_PAIRS_AT_ONCE = 5000

Topic = tuple[int, list[TopicArticle]]


@dataclass(slots=True)
class Mined:
    """What a run found. `topics` and `candidates` are the workspace's totals."""

    topics: int = 0
    candidates: int = 0
    new_articles: int = 0
    new_topics: int = 0
    new_candidates: int = 0
    hard_negatives: int = 0
    copied_articles: int = 0


def mine(workspace: Workspace, *, progress: Progress = no_progress) -> Mined:
    settings = MiningSettings.load(workspace)
    mined = Mined()
    with batch(workspace, STAGE, progress=progress) as current:
        if collection := read_collection(workspace):
            mined.new_articles = len(collection.ids) - collection.first_new
            examine_new_articles(current, collection, progress)
            progress(_("Grouping articles by topic"), 0, 0)
            mined.new_topics = assign_topics(current, collection, settings.topic_threshold)
            progress(_("Looking for boilerplate"), 0, 0)
            recurring = _find_recurring(current, collection)
            topics = _grown_topics(workspace, collection, recurring.boilerplate)
            with pair_writer(current, "mined") as writer:
                mined.new_candidates, originals = _pair_topics(
                    current, writer, topics, settings, progress
                )
                mined.copied_articles = len(originals)
                _store_topics(current, collection, originals)
                if settings.hard_negatives:
                    found = _between_originals(recurring.hard_negatives, collection)
                    mined.hard_negatives = _add_hard_negatives(current, writer, found)
                    mined.new_candidates += mined.hard_negatives
        _review(current, mined)
    with workspace.read() as connection:
        mined.topics = connection.scalars(COUNT_OF_TOPICS).one()
    mined.candidates = corpus_status(workspace).candidates
    return mined


def _review(current: Batch, mined: Mined) -> None:
    """Withhold the new pairs of excluded outlets, and give back those whose sentences returned."""
    with current.workspace.read() as connection:
        leaving, back = pairs_to_move(connection)
    current.last_steps.append(lambda connection: move_pairs(connection, leaving, back))
    mined.new_candidates = max(0, mined.new_candidates - len(leaving)) + len(back)


def _find_recurring(current: Batch, collection: Collection) -> Recurring:
    variants = likely_variants(
        collection.sketches, np.array(collection.topics), first_new=collection.first_new
    )
    with current.workspace.read() as connection:
        known = set(connection.scalars(select(boilerplate.c.sentence_id)))
        texts = sentence_texts(connection, {id_ for pair in variants for id_ in pair[::2]})
    recurring = sort_out_variants(variants, texts, known=known)
    current.insert(boilerplate, ["sentence_id"], ((id_,) for id_ in recurring.boilerplate - known))
    current.dropped["boilerplate"] += sum(
        id_ in recurring.boilerplate
        for sketches in collection.sketches[collection.first_new :]
        for id_ in sketched_ids(sketches)
    )
    return recurring


def _grown_topics(
    workspace: Workspace, collection: Collection, left_out: Set[int]
) -> Iterator[Topic]:
    """Yield the topics that gained an article and have several, without these sentences."""
    grown = set(collection.topics[collection.first_new :])
    rows_of = defaultdict(list)
    for row, (id_, topic) in enumerate(zip(collection.ids, collection.topics, strict=True)):
        if topic in grown and id_ not in collection.unpaired:
            rows_of[topic].append(row)
    for topic, rows in rows_of.items():
        if len(rows) < 2:
            continue
        with workspace.read() as connection:
            sentences = sentences_of(connection, (collection.ids[row] for row in rows))
        members = [
            TopicArticle(
                collection.ids[row],
                sentences[collection.ids[row]],
                frozenset(s for s in sketched_ids(collection.sketches[row]) if s not in left_out),
                is_new=row >= collection.first_new,
            )
            for row in rows
        ]
        yield topic, members


def _pair_topics(
    current: Batch,
    writer: PairWriter,
    topics: Iterator[Topic],
    settings: MiningSettings,
    progress: Progress,
) -> tuple[int, dict[int, int]]:
    """Store the topics' pairs. Return how many are new, and the original of each copied article."""
    added, originals = 0, {}
    chunks = chunked_by_weight(topics, lambda topic: len(topic[1]), _ARTICLES_PER_CHUNK)
    for results in map_chunks(partial(_pair_chunk, min_overlap=settings.min_overlap), chunks):
        for result in results:
            originals.update(result.copies)
            current.dropped += result.dropped
        found = (NewPair(*p, SAME_TOPIC, (r.topic_id,)) for r in results for p in r.pairs)
        for some in chunked(found, _PAIRS_AT_ONCE):
            added += _add(current, writer, some)
            progress(_("Finding candidate pairs"), added, 0)
    return added, originals


def _pair_chunk(chunk: list[Topic], *, min_overlap: float) -> list[Paired]:
    def pair_all(some: Sequence[Topic]) -> list[Paired]:
        return [pair_topic(*topic, min_overlap=min_overlap) for topic in some]

    def left_out(topic_id: int, members: list[TopicArticle]) -> Paired:
        count = sum(len(article.usable) for article in members if article.is_new)
        return Paired(topic_id, [], {}, Counter(unreadable_topic=count))

    paired, _failed = map_skipping_failures(pair_all, dict(enumerate(chunk)), control=(0, []))
    return [paired.get(place) or left_out(*topic) for place, topic in enumerate(chunk)]


def _store_topics(current: Batch, collection: Collection, originals: dict[int, int]) -> None:
    """Store each new article's topic and, if it is a copy, its original."""
    collection.unpaired.update(originals)
    placed = list(zip(collection.ids, collection.topics, strict=True))[collection.first_new :]
    rows = ((id_, topic, originals.get(id_)) for id_, topic in placed)
    current.insert(article_topics, ("article_id", "topic_id", "copy_of"), rows)


def _between_originals(found: list[NewPair], collection: Collection) -> list[NewPair]:
    """Keep the pairs whose sentences both stand in articles that may be paired."""
    involved = {topic for pair in found for topic in pair.topic_ids}
    articles = zip(collection.ids, collection.topics, collection.sketches, strict=True)
    usable = {
        (sentence, topic)
        for id_, topic, sketches in articles
        if topic in involved and id_ not in collection.unpaired
        for sentence in sketched_ids(sketches)
    }
    return [
        pair
        for pair in found
        if usable.issuperset(
            zip((pair.sentence1_id, pair.sentence2_id), pair.topic_ids, strict=True)
        )
    ]


def _add_hard_negatives(current: Batch, writer: PairWriter, found: list[NewPair]) -> int:
    fitting = writer.within_group_limits(found, largest_share=LARGEST_GROUP_SHARE)
    current.dropped["would_join_groups"] += len(found) - len(fitting)
    return _add(current, writer, fitting)


def _add(current: Batch, writer: PairWriter, some: list[NewPair]) -> int:
    new = [pair for pair in writer.add(some) if pair.is_new]
    withheld = sum(pair.joins_two_splits for pair in new)
    current.dropped["joins_two_splits"] += withheld
    return len(new) - withheld
