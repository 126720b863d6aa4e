"""The final label of a pair is derived, never stored."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    Subquery,
    and_,
    case,
    cast,
    func,
    null,
    or_,
    select,
    union_all,
)

from corpus.records import Pair
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.bulk import NotAmong
from db.item_counts import count_votes
from db.tables.labelling import rulings, votes
from db.tables.pairs import groups, imported_labels, pairs, sentences

_DISCARDED = -1


def verdicts(pair_ids: Collection[int] | Select[int] | None = None) -> Subquery:
    """Select each pair that has any label, as `pair_id`, `state`, `label`, `votes`, `needed`.

    `adjudicated`, `agreed` and `imported` are the states with a final label, in that order of
    precedence. The others are `discarded`, `disputed` and `open`.
    """
    seen = _evidence(pair_ids).c
    count, yes = func.coalesce(func.max(seen.votes), 0), func.coalesce(func.max(seen.yes), 0)
    ruled, imported = func.max(seen.ruled), func.max(seen.imported)
    unanimous = or_(yes == 0, yes == count)
    agreed = and_(count >= func.max(seen.needed), unanimous)
    undisputed = and_(imported == func.min(seen.imported), yes == count * imported)
    return (
        select(
            seen.pair_id,
            case(
                (ruled == _DISCARDED, "discarded"),
                (ruled.is_not(None), "adjudicated"),
                (agreed, "agreed"),
                (undisputed, "imported"),
                (and_(unanimous, imported.is_(None)), "open"),
                else_="disputed",
            ).label("state"),
            case(
                (ruled.is_not(None), func.nullif(ruled, _DISCARDED)),
                (agreed, case((yes > 0, 1), else_=0)),
                (undisputed, imported),
            ).label("label"),
            count.label("votes"),
            func.max(seen.needed).label("needed"),
        )
        .group_by(seen.pair_id)
        .subquery("verdicts")
    )


def _evidence(pair_ids: Collection[int] | Select[int] | None) -> Subquery:
    def source(table: Any, **values: Any) -> Select[*tuple[Any, ...]]:
        names = ("votes", "yes", "needed", "imported", "ruled")
        columns = [values.get(name, cast(null(), Integer)).label(name) for name in names]
        query = select(table.c.pair_id, *columns)
        return query if pair_ids is None else query.where(table.c.pair_id.in_(pair_ids))

    return union_all(
        source(
            votes, votes=count_votes, yes=func.sum(votes.c.label), needed=func.max(votes.c.needed)
        )
        .where(visible(votes), votes.c.label.is_not(None))
        .group_by(votes.c.pair_id),
        source(imported_labels, imported=imported_labels.c.label).where(visible(imported_labels)),
        source(rulings, ruled=func.coalesce(rulings.c.label, _DISCARDED)).where(visible(rulings)),
    ).subquery("evidence")


def usable() -> ColumnElement[bool]:
    """Filter the pairs that are visible and not withheld."""
    return and_(visible(pairs), pairs.c.withheld.is_(None))


def is_candidate() -> ColumnElement[bool]:
    """Filter the usable pairs that have no final label and were not discarded."""
    verdict = verdicts().c
    settled = select(verdict.pair_id).where(verdict.state.not_in(["open", "disputed"]))
    return and_(usable(), NotAmong(pairs.c.id, settled))


first_sentence = sentences.alias("first_sentence")
second_sentence = sentences.alias("second_sentence")


def select_pairs(*more: Any) -> Select[*tuple[Any, ...]]:
    """Select the visible pairs: `id`, both sentences, `wor`, `origin`, `group` and `split`."""
    return (
        select(
            pairs.c.id,
            first_sentence.c.text.label("sentence1"),
            second_sentence.c.text.label("sentence2"),
            pairs.c.wor,
            pairs.c.origin,
            groups.c.root_id.label("group"),
            groups.c.split,
            *more,
        )
        .join_from(pairs, first_sentence, pairs.c.sentence1_id == first_sentence.c.id)
        .join(second_sentence, pairs.c.sentence2_id == second_sentence.c.id)
        .outerjoin(groups, pairs.c.group_id == groups.c.id)
        .where(visible(pairs))
    )


def labelled_pairs(workspace: Workspace) -> list[Pair]:
    verdict = verdicts()
    query = (
        select_pairs(verdict.c.label)
        .join(verdict, verdict.c.pair_id == pairs.c.id)
        .where(verdict.c.label.is_not(None), usable())
        .order_by(pairs.c.id)
    )
    with workspace.read() as connection:
        return [
            Pair(
                row.sentence1,
                row.sentence2,
                row.label,
                str(row.group),
                row.split,
                row.id,
                row.origin,
            )
            for row in connection.execute(query)
        ]
