"""The corpus that a pair belongs to: a published base corpus, or the team's new pairs."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, func, select, true

from corpus.errors import NotFound
from corpus.language import _
from corpus.records import BOTH, NEW
from corpus.workspace import Workspace
from db.bulk import NotAmong
from db.tables.pairs import base_pairs, pairs
from vietnamese.spelling import display_text, fold


def corpus_of_pair() -> ColumnElement[str]:
    """Return a column for queries on `pairs`: the name of the pair's base corpus, or `new`."""
    name = select(base_pairs.c.corpus).where(base_pairs.c.pair_id == pairs.c.id)
    return func.coalesce(name.correlate(pairs).scalar_subquery(), NEW)


def is_new_pair(pair_id: ColumnElement[int] = pairs.c.id) -> ColumnElement[bool]:
    """Filter the pairs that belong to no base corpus."""
    return NotAmong(pair_id, select(base_pairs.c.pair_id).correlate(None))


def corpus_title(name: str) -> str:
    return {NEW: _("New pairs"), BOTH: _("Both")}.get(name, name)


def base_sizes(workspace: Workspace) -> dict[str, int]:
    """Count the pairs of each base corpus, by its name."""
    name = base_pairs.c.corpus
    with workspace.read() as connection:
        counted = connection.execute(select(name, func.count()).group_by(name).order_by(name))
        return {corpus: count for corpus, count in counted}


def find_corpora(workspace: Workspace, names: Iterable[str]) -> list[str]:
    """Return each corpus's name as it is stored, whatever letter case it was typed in."""
    known = {fold(name): name for name in (*base_sizes(workspace), NEW, BOTH)}
    try:
        return [known[fold(display_text(name))] for name in names]
    except KeyError as error:
        message = _(
            "There is no corpus called {name}. Choose among: {names}.",
            name=error.args[0],
            names=", ".join(known.values()),
        )
        raise NotFound(message) from None


def in_corpora(workspace: Workspace, names: Iterable[str]) -> ColumnElement[bool]:
    """Filter the pairs of these corpora, or all pairs if none is named."""
    wanted = find_corpora(workspace, names)
    return corpus_of_pair().in_(wanted) if wanted and BOTH not in wanted else true()
