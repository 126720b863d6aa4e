"""Where the corpus stands."""

from dataclasses import dataclass

from sqlalchemy import func, select

from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import usable, verdicts
from corpus.pairs.sources import STANDING
from corpus.pairs.withholding import IMPORT_UNDONE
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.news import articles
from db.tables.pairs import pairs


@dataclass(frozen=True)
class Status:
    articles: int = 0
    candidates: int = 0
    labelled: int = 0
    paraphrases: int = 0
    disputed: int = 0
    withheld: int = 0
    # Of the labelled pairs, those that belong to no base corpus.
    new: int = 0


def corpus_status(workspace: Workspace) -> Status:
    verdict = verdicts()
    with workspace.read() as connection:
        article_count = connection.scalars(select(func.count(articles.c.id)).where(STANDING)).one()
        stored, withheld = connection.execute(
            select(func.count(), func.count(pairs.c.withheld)).where(
                visible(pairs), pairs.c.withheld.is_distinct_from(IMPORT_UNDONE)
            )
        ).one()
        labelled, paraphrases, disputed, discarded, new = connection.execute(
            select(
                func.count(verdict.c.label),
                func.count().filter(verdict.c.label == 1),
                func.count().filter(verdict.c.state == "disputed"),
                func.count().filter(verdict.c.state == "discarded"),
                func.count(verdict.c.label).filter(is_new_pair()),
            )
            .join_from(verdict, pairs, pairs.c.id == verdict.c.pair_id)
            .where(usable())
        ).one()
    candidates = stored - withheld - labelled - discarded
    return Status(article_count, candidates, labelled, paraphrases, disputed, withheld, new)
