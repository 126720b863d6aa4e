"""Where an article's text remains after a takedown, for the lead to deal with."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from corpus.language import _
from corpus.pairs.sources import STANDING
from corpus.releases.shelf import releases_with
from corpus.workspace import Workspace
from corpus.workspace.backups import backups_in, list_backups
from corpus.workspace.spares import spare_folder
from db.tables.news import articles, occurrences
from db.tables.pairs import sentences


class Leftovers(NamedTuple):
    # Other articles that have half of its sentences or more, by their address or their number.
    copies: list[str]
    releases: list[str]
    backups: list[str]


def find_leftovers(workspace: Workspace, connection: Connection, ids: Collection[int]) -> Leftovers:
    """Find what else holds these articles' text. Call it before their sentences are erased."""
    own = select(occurrences.c.sentence_id).where(occurrences.c.article_id.in_(ids))
    texts = connection.scalars(select(sentences.c.text).where(sentences.c.id.in_(own))).all()
    sharing = select(articles.c.id, articles.c.url).join_from(occurrences, articles)
    sharing = sharing.where(occurrences.c.sentence_id.in_(own), STANDING, articles.c.id.not_in(ids))
    shared = Counter(url or str(id_) for id_, url in connection.execute(sharing))
    times = select(func.min(articles.c.stored_at), func.min(articles.c.taken_down_at))
    stored, erased = connection.execute(times.where(articles.c.id.in_(ids))).one()
    spares = spare_folder(workspace.home)
    backups = list_backups(workspace.home) + (backups_in(spares) if spares else [])
    return Leftovers(
        sorted(name for name, count in shared.items() if 2 * count >= len(texts)),
        releases_with(workspace, list(filter(None, texts))),
        [str(one.path) for one in backups if stored <= one.made_at <= erased],
    )


def describe_leftovers(result: Mapping[str, Any]) -> list[str]:
    """Say what still holds the text, given a takedown's result."""
    messages = {
        "copies": _("These articles copy it, and stay until you take them down too: {names}"),
        "releases": _("These releases never change, and still hold its text: {names}"),
        "backups": _("These backups hold it, though a restore erases it again: {names}"),
    }
    found = ((message, result.get(key)) for key, message in messages.items())
    return [message.format(names=", ".join(names)) for message, names in found if names]
