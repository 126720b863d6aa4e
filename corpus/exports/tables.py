"""The workspace as tables whose rows stream from one snapshot."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, case, cast, func, literal, select

from corpus.compute.parallel import chunked
from corpus.exports.selection import Selection, is_exportable
from corpus.exports.tags_and_notes import TagsAndNotes
from corpus.formats.grid import Table, Value
from corpus.pairs.corpora import corpus_of_pair
from corpus.pairs.final_labels import is_candidate, label_under, select_pairs, verdicts
from corpus.pairs.scores import papers_scores, pre_score
from corpus.pairs.sources import context_of
from corpus.pairs.squares import square_of_pair
from corpus.relations import Definition
from corpus.text.tagging import tag_sentences
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.labelling import round_items, rounds, rulings, votes
from db.tables.pairs import pairs
from vietnamese.punctuation import spaced_punctuation

Rows = Iterable[Sequence[Value]]
Query = Select[*tuple[Any, ...]]

# Programs rely on the order of these columns, so a new one goes at the end.
_PAIR = {"id": int, "sentence1": str, "sentence2": str}
_HOW_MADE = {"parent": int, "kind": str, "author": str}
LABELLED = _PAIR | {"label": int, "group": int, "label_source": str, "split": str, "origin": str}
LABELLED |= {"wor": float, "guideline": int, "round": str, "relation": str, **_HOW_MADE}
LABELLED |= {"chosen_by": str, "tags": str, "corpus": str, "square": int}
CANDIDATES = _PAIR | {"wor": float, "score": float, "origin": str, **_HOW_MADE}
CANDIDATES |= {"svm_score": float, "siamese_score": float}
VOTES = _PAIR | {"annotator": str, "label": int, "blind_label": int, "guideline": int, "round": str}
VOTES |= {"relation": str, "blind_relation": str, "origin": str, **_HOW_MADE, "chosen_by": str}
VOTES |= {"tags": str, "corpus": str}

_ROWS_AT_ONCE = 5000


def labelled_table(workspace: Workspace, selection: Selection) -> Table:
    verdict = verdicts(definition=selection.definition)
    own_votes = votes.c.pair_id == pairs.c.id
    voted_under = select(func.max(votes.c.guideline_id)).where(own_votes).scalar_subquery()
    ruled_under = select(rulings.c.guideline_id).where(rulings.c.pair_id == pairs.c.id)
    last_round = (
        select(rounds.c.name)
        .join_from(rounds, votes, votes.c.round_id == rounds.c.id)
        .where(own_votes, visible(votes))
    ).order_by(rounds.c.id.desc())
    state = verdict.c.state
    query = (
        _select_pairs(
            *verdict.c["label", "relation"],
            state.label("label_source"),
            case(
                (state == "adjudicated", ruled_under.scalar_subquery()),
                (state.in_(["agreed", "confirmed"]), voted_under),
            ).label("guideline"),
            case((verdict.c.votes > 0, last_round.limit(1).scalar_subquery())).label("round"),
        )
        .join_from(pairs, verdict, verdict.c.pair_id == pairs.c.id)
        .where(verdict.c.label.is_not(None), selection.condition(workspace), is_exportable())
    )

    def rows(connection: Connection) -> Rows:
        found = _stream(connection, query, LABELLED)
        if selection.balance:
            found = _balanced(found, _class_sizes(connection, query), selection.seed)
        tags_of, at = TagsAndNotes(connection).tags_of_pair, list(LABELLED).index("tags")
        return ((*row[:at], tags_of(row[0]), *row[at:]) for row in found)

    return _table(workspace, LABELLED, rows, selection)


def candidate_table(workspace: Workspace, selection: Selection) -> Table:
    query = _select_pairs(pre_score().label("score"), *papers_scores())
    query = query.where(is_candidate(), selection.condition(workspace))
    return _table(workspace, CANDIDATES, lambda conn: _stream(conn, query, CANDIDATES), selection)


def vote_table(
    workspace: Workspace,
    selection: Selection,
    *,
    notes: bool = False,
    among: ColumnElement[bool] | None = None,
) -> Table:
    """Return each annotator's labels, of the selected pairs or else of those `among`."""
    vote, definition = votes.c, selection.definition
    query = (
        _select_pairs(
            _pseudonym(vote.person_id).label("annotator"),
            _label_under(vote.label, vote.relation, definition).label("label"),
            _label_under(vote.blind_label, vote.blind_relation, definition).label("blind_label"),
            *vote["relation", "blind_relation", "person_id"],
            vote.guideline_id.label("guideline"),
            rounds.c.name.label("round"),
        )
        .join_from(pairs, votes, vote.pair_id == pairs.c.id)
        .join_from(votes, rounds, rounds.c.id == vote.round_id)
        .where(visible(votes), selection.condition(workspace) if among is None else among)
    )

    def rows(connection: Connection) -> Rows:
        remarks = TagsAndNotes(connection)
        for *row, person_id in _stream(connection, query, [*VOTES, "person_id"], vote.person_id):
            yield (*row[:at], *remarks.of_vote(row[0], person_id)[: 1 + notes], *row[at:])

    at = list(VOTES).index("tags")
    kinds = list(VOTES.items())
    columns = dict([*kinds[: at + 1], *([("note", str)] if notes else []), *kinds[at + 1 :]])
    return _table(workspace, columns, rows, selection)


def _select_pairs(*more: Any) -> Query:
    item = round_items.c
    chosen_by = select(item.strategy).where(item.pair_id == pairs.c.id, item.answer.is_(None))
    return select_pairs(
        pairs.c.parent_id.label("parent"),
        pairs.c.kind,
        _pseudonym(pairs.c.author_id).label("author"),
        chosen_by.order_by(item.id.desc()).limit(1).scalar_subquery().label("chosen_by"),
        corpus_of_pair().label("corpus"),
        square_of_pair().label("square"),
        *more,
    )


def _pseudonym(person_id: ColumnElement[int]) -> ColumnElement[str]:
    """Return a column with the pseudonym, such as A3, that a person has in every export."""
    return literal("A", Text) + cast(person_id, Text)


def _label_under(label: Any, relation: Any, definition: Definition) -> ColumnElement[Any]:
    return func.coalesce(label_under(relation, definition), label)


def _stream(connection: Connection, query: Query, names: Iterable[str], *then_by: Any) -> Any:
    """Run the query for those of the named columns that it has, in the order of the pairs' ids."""
    known = query.selected_columns
    query = query.with_only_columns(*(known[name] for name in names if name in known))
    query = query.order_by(pairs.c.id, *then_by)
    return connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))


def _table(
    workspace: Workspace,
    columns: dict[str, type],
    read: Callable[[Connection], Rows],
    selection: Selection,
) -> Table:
    """Add what the selection asks for to the rows that `read` gives."""
    says_definition = selection.definition != "standard" and "label" in columns
    columns = columns | ({"definition": str} if says_definition else {})
    columns |= {"paragraph1": str, "paragraph2": str} if selection.paragraphs else {}

    def rows() -> Iterator[Sequence[Value]]:
        with workspace.read() as connection:
            found = read(connection)
            if says_definition:
                found = ((*row, selection.definition) for row in found)
            if selection.paragraphs:
                found = ((*row, *_paragraphs(connection, row[0])) for row in found)
            if selection.spaced:
                found = ((r[0], *map(spaced_punctuation, map(str, r[1:3])), *r[3:]) for r in found)
            yield from _segmented(found) if selection.segmented else found

    return Table(columns, rows())


def _paragraphs(connection: Connection, pair_id: Any) -> list[str | None]:
    return [
        " ".join(filter(None, (source.before, source.sentence, source.after))) if source else None
        for source in context_of(connection, pair_id)
    ]


def _class_sizes(connection: Connection, query: Query) -> Counter[Any]:
    kinds = query.subquery().c["split", "label"]
    counted = connection.execute(select(*kinds, func.count()).group_by(*kinds))
    return Counter({(row.split, row.label): row[2] for row in counted})


def _balanced(rows: Iterable[Any], left: Counter[Any], seed: int) -> Iterator[Sequence[Value]]:
    """Thin the larger class of each split in one pass, by Knuth's selection sampling."""
    wanted = {(split, label): min(left[split, 0], left[split, 1]) for split, label in left}
    chance = random.Random(seed)
    for row in rows:
        kind = row.split, row.label
        if chance.random() * left[kind] < wanted[kind]:
            wanted[kind] -= 1
            yield row
        left[kind] -= 1


def _segmented(rows: Rows) -> Iterator[Sequence[Value]]:
    for chunk in chunked(rows, _ROWS_AT_ONCE):
        tagged = tag_sentences([str(text) for row in chunk for text in row[1:3]])
        texts = [" ".join(word.replace(" ", "_") for word in one.words) for one in tagged]
        for row, first, second in zip(chunk, texts[::2], texts[1::2], strict=True):
            yield (row[0], first, second, *row[3:])
