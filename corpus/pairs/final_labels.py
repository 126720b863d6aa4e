"""The final label of a pair is derived, never stored."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    Subquery,
    Text,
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
from corpus.relations import RELATIONS, Definition, label_of
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.bulk import NotAmong
from db.item_counts import count_votes
from db.tables.labelling import rulings, votes
from db.tables.pairs import groups, imported_labels, pairs, sentences

_DISCARDED = -1


def verdicts(
    pair_ids: Collection[int] | Select[int] | None = None, *, definition: Definition = "standard"
) -> Subquery:
    """Select each pair that has any label, with its `state`, final `label` and final `relation`.

    `adjudicated`, `agreed` and `imported` are the states with a final label, in that order of
    precedence. The others are `discarded`, `disputed` and `open`. `votes` and `needed` count the
    labels given and asked for.

    `relations_differ` marks an agreed label whose annotators named different relations. It has no
    final relation, and no label under a `definition` by which their relations disagree. A bare yes
    or no is the same under every definition.
    """
    seen = _evidence(pair_ids, definition).c
    count, yes = func.coalesce(func.max(seen.votes), 0), func.coalesce(func.max(seen.yes), 0)
    ruled, imported = func.max(seen.ruled), func.max(seen.imported)
    unanimous = or_(yes == 0, yes == count)
    complete = count >= func.max(seen.needed)
    agreed = and_(complete, unanimous)
    undisputed = and_(imported == func.min(seen.imported), yes == count * imported)
    state = case(
        (ruled == _DISCARDED, "discarded"),
        (ruled.is_not(None), "adjudicated"),
        (agreed, "agreed"),
        (undisputed, "imported"),
        (and_(unanimous, imported.is_(None)), "open"),
        else_="disputed",
    )
    label: ColumnElement[Any] = case(
        (ruled.is_not(None), func.nullif(ruled, _DISCARDED)),
        (agreed, case((yes > 0, 1), else_=0)),
        (undisputed, imported),
    )
    lowest, highest = func.max(seen.lowest_relation), func.max(seen.highest_relation)
    named = func.coalesce(
        func.max(seen.ruled_relation),
        case(
            (and_(complete, lowest.is_not(None)), case((lowest == highest, lowest))),
            (imported == func.min(seen.imported), func.max(seen.imported_relation)),
        ),
    )
    # A bare ruling keeps the relation that others named only where it bears their label out.
    relation = case((_label_of(named, "standard") == label, named))
    differ = case((and_(ruled.is_(None), agreed, lowest != highest), True), else_=False)
    if definition != "standard":
        common = case((func.max(seen.least) == func.max(seen.most), func.max(seen.most)))
        label = case((differ, common), else_=func.coalesce(_label_of(relation, definition), label))
    return (
        select(
            seen.pair_id,
            state.label("state"),
            label.label("label"),
            count.label("votes"),
            func.max(seen.needed).label("needed"),
            relation.label("relation"),
            differ.label("relations_differ"),
        )
        .group_by(seen.pair_id)
        .subquery("verdicts")
    )


def _label_of(relation: ColumnElement[Any], definition: Definition) -> ColumnElement[Any]:
    return case({name: label_of(name, definition) for name in RELATIONS}, value=relation)


_NUMBERS = ("votes", "yes", "needed", "least", "most", "imported", "ruled")
_RELATIONS = ("lowest_relation", "highest_relation", "imported_relation", "ruled_relation")


def _evidence(pair_ids: Collection[int] | Select[int] | None, definition: Definition) -> Subquery:
    """Select what votes, imports and rulings say of each pair, in rows of one shape."""
    blanks = {name: cast(null(), Integer) for name in _NUMBERS}
    blank = blanks | {name: cast(null(), Text) for name in _RELATIONS}

    def source(table: Any, **values: Any) -> Select[*tuple[Any, ...]]:
        columns = (value.label(name) for name, value in (blank | values).items())
        query = select(table.c.pair_id, *columns).where(visible(table))
        return query if pair_ids is None else query.where(table.c.pair_id.in_(pair_ids))

    vote, defined = votes.c, _label_of(votes.c.relation, definition)
    voted = source(
        votes,
        votes=count_votes,
        yes=func.sum(vote.label),
        needed=func.max(vote.needed),
        lowest_relation=func.min(vote.relation),
        highest_relation=func.max(vote.relation),
        **(
            {}
            if definition == "standard"
            else {"least": func.min(defined), "most": func.max(defined)}
        ),
    )
    brought, ruling = imported_labels.c, rulings.c
    return union_all(
        voted.where(vote.label.is_not(None)).group_by(vote.pair_id),
        source(imported_labels, imported=brought.label, imported_relation=brought.relation),
        source(
            rulings, ruled=func.coalesce(ruling.label, _DISCARDED), ruled_relation=ruling.relation
        ),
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
        select_pairs(verdict.c.label, verdict.c.relation)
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
                row.relation,
            )
            for row in connection.execute(query)
        ]
