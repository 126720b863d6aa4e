"""Taking an article down, and excluding an outlet. Their pairs are withheld; labels stay."""

import time

from sqlalchemy import ColumnElement, and_, delete, exists, insert, or_, select, update

from corpus.compute.parallel import chunked
from corpus.errors import NotFound
from corpus.language import _
from corpus.pairs.sources import PRESENT, SOURCE_REMOVED
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, batch, short_write
from crawler.articles.store import address_key
from crawler.outlets.addresses import outlet_of, typed_url
from db.item_counts import recount_pairs
from db.tables.news import article_topics, articles, excluded_outlets, occurrences, topics
from db.tables.pairs import pairs

_STAGE = "takedown"


def take_down(workspace: Workspace, article: str, *, progress: Progress = no_progress) -> int:
    """Erase the article with this address or number, for good. Returns the pairs withheld."""
    named = articles.c.key == address_key(typed_url(article) or "")
    if article.isdecimal() and len(article) < 10:
        named = articles.c.id == int(article)
    with batch(workspace, _STAGE, progress=progress):
        with workspace.write() as connection:
            found = connection.execute(select(*articles.c["id", "title"]).where(named)).first()
            if found is None:
                raise NotFound(
                    _("There is no article {name}. Check it on the Topics page.", name=article)
                )
            erased = update(articles).values(taken_down_at=time.time(), title="", text="")
            connection.execute(erased.where(articles.c.id == found.id))
            its_topic = select(article_topics.c.topic_id).filter_by(article_id=found.id)
            named_after_it = and_(topics.c.id.in_(its_topic), topics.c.title == found.title)
            connection.execute(update(topics).where(named_after_it).values(title=""))
        return _review_pairs(workspace, articles.c.id == found.id, progress)


def set_excluded(
    workspace: Workspace, outlet: str, *, excluded: bool, progress: Progress = no_progress
) -> int:
    """Returns how many pairs were withheld, or given back."""
    host = outlet_of(typed_url(outlet) or "") or outlet
    with batch(workspace, _STAGE, progress=progress):
        with workspace.write() as connection:
            if not connection.scalar(select(exists().where(articles.c.outlet == host))):
                raise NotFound(
                    _("No article is from {name}. Give a host, such as vnexpress.net.", name=host)
                )
            connection.execute(delete(excluded_outlets).filter_by(outlet=host))
            if excluded:
                connection.execute(insert(excluded_outlets).values(outlet=host))
        return _review_pairs(workspace, articles.c.outlet == host, progress)


def _review_pairs(workspace: Workspace, changed: ColumnElement[bool], progress: Progress) -> int:
    """A pair stays while another article has the sentence, and so does an imported pair."""
    touched = select(occurrences.c.sentence_id).join(articles).where(changed)
    sides = (pairs.c.sentence1_id, pairs.c.sentence2_id)

    def is_orphan(side: ColumnElement[int]) -> ColumnElement[bool]:
        seen = select(occurrences.c.article_id).where(occurrences.c.sentence_id == side)
        return and_(seen.exists(), ~seen.join(articles).where(PRESENT).exists())

    orphaned = or_(*map(is_orphan, sides))
    affected = select(pairs.c.id).where(
        pairs.c.origin != "imported", or_(*(side.in_(touched) for side in sides))
    )
    with workspace.read() as connection:
        leaving = connection.scalars(affected.where(pairs.c.withheld.is_(None), orphaned)).all()
        back = affected.where(pairs.c.withheld == SOURCE_REMOVED, ~orphaned)
        returning = connection.scalars(back).all()
    for ids, reason in ((leaving, SOURCE_REMOVED), (returning, None)):
        for chunk in chunked(ids, ROWS_PER_WRITE // 5):
            progress(_("Updating the pairs"), 0, 0)
            with short_write(workspace) as connection:
                connection.execute(
                    update(pairs).where(pairs.c.id.in_(chunk)).values(withheld=reason)
                )
                recount_pairs(connection, chunk)
    return len(leaving) + len(returning)
