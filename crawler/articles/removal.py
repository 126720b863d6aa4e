"""Taking an article down, and excluding an outlet. Each is one transaction."""

import time

from sqlalchemy import and_, delete, exists, insert, select, update

from corpus.errors import NotFound
from corpus.language import _
from corpus.pairs.withholding import review_pairs
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import no_other_batch
from crawler.articles.store import address_key
from crawler.outlets.addresses import outlet_of, typed_url
from db.tables.news import article_topics, articles, excluded_outlets, topics


def take_down(workspace: Workspace, article: str, *, progress: Progress = no_progress) -> int:
    """Erase the article with this address or number for good, and count the pairs withheld."""
    named = articles.c.key == address_key(typed_url(article) or "")
    if article.isdecimal() and len(article) < 10:
        named = articles.c.id == int(article)
    with no_other_batch(workspace, progress), workspace.write() as connection:
        found = connection.execute(select(*articles.c["id", "title"]).where(named)).first()
        if found is None:
            raise NotFound(
                _("There is no article {name}. Check it on the Topics page.", name=article)
            )
        erased = update(articles).values(taken_down_at=time.time(), title="", text="")
        connection.execute(erased.where(named))
        its_topic = select(article_topics.c.topic_id).filter_by(article_id=found.id)
        named_after_it = and_(topics.c.id.in_(its_topic), topics.c.title == found.title)
        connection.execute(update(topics).where(named_after_it).values(title=""))
        return review_pairs(connection, named)


def set_excluded(
    workspace: Workspace, outlet: str, *, excluded: bool, progress: Progress = no_progress
) -> int:
    """Exclude an outlet or take it back, and count the pairs withheld or given back."""
    host = outlet_of(typed_url(outlet) or "") or outlet
    with no_other_batch(workspace, progress), workspace.write() as connection:
        if not connection.scalar(select(exists().where(articles.c.outlet == host))):
            raise NotFound(
                _("No article is from {name}. Give a host, such as vnexpress.net.", name=host)
            )
        connection.execute(delete(excluded_outlets).filter_by(outlet=host))
        if excluded:
            connection.execute(insert(excluded_outlets).values(outlet=host))
        return review_pairs(connection, articles.c.outlet == host)
