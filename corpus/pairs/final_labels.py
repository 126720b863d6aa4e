"""Queries for pairs and their final labels, which are derived and never stored."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    Subquery,
    Table,
    and_,
    case,
    cast,
    func,
    null,
    or_,
    select,
    union_all,
)

from corpus.pairs.corpora import corpus_of_pair, in_corpora
from corpus.records import Pair
from corpus.relations import RELATIONS, Definition, label_of
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.bulk import NotAmong
from db.item_counts import count_votes
from db.tables.labelling import rulings, standing_aims, votes
from db.tables.pairs import base_pairs, groups, imported_labels, pairs, sentences

_DISCARDED = -1


def verdicts(
    pair_ids: Collection[int] | Select[int] | None = None, *, definition: Definition | None = None
) -> Subquery:
    """Select each pair that has any label, with its `state` and final `label`.

    `adjudicated`, `agreed` and `imported` are the states with a final label, in that order of
    precedence, except that a base corpus's published label is `imported` whatever anyone says.
    Where the author's aim is one of the labels that agree, the state is `confirmed`.
    The others are `discarded`, `disputed` and `open`. `votes` and `needed` count the labels given
    and asked for.

    With a `definition`, which doubles the cost, the label follows it, and there are two more
    columns: the final `relation`, and `relations_differ` for an agreed label whose annotators named
    different relations. Such a pair has no final relation, and no label under a definition by
    which those relations disagree. A bare yes or no is the same under every definition.
    """
    seen = _evidence(pair_ids, definition).c
    count, yes = func.coalesce(func.max(seen.votes), 0), func.coalesce(func.max(seen.yes), 0)
    ruled, imported = func.max(seen.ruled), func.max(seen.imported)
    aim = func.max(seen.aim)
    unanimous = case((aim.is_(None), or_(yes == 0, yes == count)), else_=yes == count * aim)
    complete = count >= func.max(seen.needed)
    agreed = and_(complete, unanimous)
    undisputed = and_(imported == func.min(seen.imported), yes == count * imported)
    published = func.max(seen.published)
    state = case(
        (published.is_not(None), "imported"),
        (ruled == _DISCARDED, "discarded"),
        (ruled.is_not(None), "adjudicated"),
        (agreed, case((aim.is_(None), "agreed"), else_="confirmed")),
        (undisputed, "imported"),
        (and_(unanimous, imported.is_(None)), "open"),
        else_="disputed",
    )
    label: ColumnElement[Any] = case(
        (published.is_not(None), published),
        (ruled.is_not(None), func.nullif(ruled, _DISCARDED)),
        (agreed, case((yes > 0, 1), else_=0)),
        (undisputed, imported),
    )
    columns: dict[str, ColumnElement[Any]] = {"state": state, "label": label, "votes": count}
    columns["needed"] = func.max(seen.needed)
    if definition:
        lowest, highest = func.max(seen.lowest), func.max(seen.highest)
        named = func.coalesce(
            func.max(seen.ruled_relation),
            case(
                (and_(complete, lowest.is_not(None)), case((lowest == highest, lowest))),
                (imported == func.min(seen.imported), func.max(seen.imported_relation)),
            ),
        )
        # A bare ruling keeps the relation that others named only where it bears their label out.
        relation = case(
            (published.is_not(None), func.max(seen.published_relation)),
            (label_under(named, "standard") == label, named),
        )
        differ = case(
            (and_(state.in_(["agreed", "confirmed"]), lowest != highest), True), else_=False
        )
        columns |= {"relation": relation, "relations_differ": differ}
        if definition != "standard":
            common = case((func.max(seen.least) == func.max(seen.most), func.max(seen.most)))
            defined = func.coalesce(label_under(relation, definition), label)
            columns["label"] = case((differ, common), else_=defined)
    labelled = (column.label(name) for name, column in columns.items())
    return select(seen.pair_id, *labelled).group_by(seen.pair_id).subquery("verdicts")


def label_under(relation: ColumnElement[Any], definition: Definition) -> ColumnElement[Any]:
    """Return a column with the label that a relation has under a definition."""
    return case({name: label_of(name, definition) for name in RELATIONS}, value=relation)


def _evidence(
    pair_ids: Collection[int] | Select[int] | None, definition: Definition | None
) -> Subquery:
    """Select what votes, imports and rulings say of each pair, in rows of one shape."""
    vote = votes.c
    voted: dict[str, Any] = {"votes": count_votes, "yes": func.sum(vote.label)}
    voted["needed"] = func.max(vote.needed)
    voted["aim"] = func.max(standing_aims.c.label)
    brought: dict[str, Any] = {"imported": imported_labels.c.label}
    ruled: dict[str, Any] = {"ruled": func.coalesce(rulings.c.label, _DISCARDED)}
    published: dict[str, Any] = {"published": base_pairs.c.label}
    if definition:
        published["published_relation"] = base_pairs.c.relation
        voted |= {"lowest": func.min(vote.relation), "highest": func.max(vote.relation)}
        brought["imported_relation"] = imported_labels.c.relation
        ruled["ruled_relation"] = rulings.c.relation
    if definition and definition != "standard":
        defined = label_under(vote.relation, definition)
        voted |= {"least": func.min(defined), "most": func.max(defined)}
    every = voted | brought | ruled | published
    blank = {name: cast(null(), one.type) for name, one in every.items()}

    def source(table: Table, values: dict[str, Any]) -> Select[*tuple[Any, ...]]:
        columns = (value.label(name) for name, value in (blank | values).items())
        query = select(table.c.pair_id, *columns)
        query = query.where(visible(table)) if "batch_id" in table.c else query
        return query if pair_ids is None else query.where(table.c.pair_id.in_(pair_ids))

    return union_all(
        source(votes, voted)
        .outerjoin_from(votes, standing_aims, standing_aims.c.pair_id == vote.pair_id)
        .where(vote.label.is_not(None))
        .group_by(vote.pair_id),
        source(imported_labels, brought),
        source(rulings, ruled),
        source(base_pairs, published),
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
# The two sentences as the pair spells them.
first_text = func.coalesce(pairs.c.text1, first_sentence.c.text)
second_text = func.coalesce(pairs.c.text2, second_sentence.c.text)


def select_pairs(*more: Any) -> Select[*tuple[Any, ...]]:
    """Select the visible pairs: `id`, both sentences, `wor`, `origin`, `group` and `split`."""
    return (
        select(
            pairs.c.id,
            first_text.label("sentence1"),
            second_text.label("sentence2"),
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


def labelled_pairs(workspace: Workspace, corpora: Collection[str] = ()) -> list[Pair]:
    """Return the pairs that have a final label: those of the named corpora, or else all."""
    verdict = verdicts(definition="standard")
    query = (
        select_pairs(verdict.c.label, verdict.c.relation, corpus_of_pair().label("corpus"))
        .join(verdict, verdict.c.pair_id == pairs.c.id)
        .where(verdict.c.label.is_not(None), usable(), in_corpora(workspace, corpora))
        .order_by(pairs.c.id)
    )
    with workspace.read() as connection:
        return list(map(as_pair, connection.execute(query)))


def as_pair(row: Any) -> Pair:
    """Return a row of `select_pairs` that also has its `label`, `relation` and `corpus`."""
    facts = (row.split, row.id, row.origin, row.relation, row.corpus)
    return Pair(row.sentence1, row.sentence2, row.label, str(row.group), *facts)
