"""The workspace as tables whose rows stream from one snapshot."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Select, case, func, or_, select

from corpus.compute.parallel import chunked
from corpus.exports.selection import Selection
from corpus.formats.grid import Table, Value
from corpus.pairs.final_labels import is_candidate, select_pairs, verdicts
from corpus.pairs.scores import pre_score
from corpus.records import TRAINING_ONLY
from corpus.text.tagging import tag_sentences
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.labelling import rounds, rulings, votes
from db.tables.pairs import groups, pairs

Rows = Iterable[Sequence[Value]]

_PAIR = {"id": int, "sentence1": str, "sentence2": str}
LABELLED = _PAIR | {"label": int, "group": int, "label_source": str, "split": str, "origin": str}
LABELLED |= {"wor": float, "guideline": int, "round": str}
CANDIDATES = _PAIR | {"wor": float, "score": float}
VOTES = _PAIR | {"annotator": str, "label": int, "blind_label": int, "guideline": int, "round": str}

_ROWS_AT_ONCE = 5000


def labelled_table(workspace: Workspace, selection: Selection) -> Table:
    verdict = verdicts()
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
        select_pairs(
            verdict.c.label,
            state.label("label_source"),
            case(
                (state == "adjudicated", ruled_under.scalar_subquery()),
                (state == "agreed", voted_under),
            ).label("guideline"),
            case((verdict.c.votes > 0, last_round.limit(1).scalar_subquery())).label("round"),
        )
        .join_from(pairs, verdict, verdict.c.pair_id == pairs.c.id)
        .where(verdict.c.label.is_not(None), selection.condition(workspace))
        # A pair made by rule may teach a model, but never tests one.
        .where(or_(pairs.c.origin.not_in(TRAINING_ONLY), groups.c.split == "train"))
    )
    return _table(workspace, LABELLED, query, selection, balance=selection.balance)


def candidate_table(workspace: Workspace, selection: Selection) -> Table:
    query = select_pairs(pre_score().label("score"))
    query = query.where(is_candidate(), selection.condition(workspace))
    return _table(workspace, CANDIDATES, query, selection)


def vote_table(workspace: Workspace, selection: Selection) -> Table:
    """Each annotator's labels. A pseudonym stays the same from export to export."""
    query = (
        select_pairs(
            votes.c.person_id.label("annotator"),
            *votes.c["label", "blind_label"],
            votes.c.guideline_id.label("guideline"),
            rounds.c.name.label("round"),
        )
        .join_from(pairs, votes, votes.c.pair_id == pairs.c.id)
        .join_from(votes, rounds, rounds.c.id == votes.c.round_id)
        .where(visible(votes), selection.condition(workspace))
    )
    rows = _table(workspace, VOTES, query, selection, then_by=votes.c.person_id).rows
    return Table(VOTES, ((*row[:3], pseudonym(row[3]), *row[4:]) for row in rows))


def pseudonym(person_id: Value) -> str:
    return f"A{person_id}"


def _table(
    workspace: Workspace,
    columns: dict[str, type],
    query: Select[*tuple[Any, ...]],
    selection: Selection,
    *,
    balance: bool = False,
    then_by: Any = None,
) -> Table:
    query = query.with_only_columns(*(query.selected_columns[name] for name in columns))
    ordered = query.order_by(pairs.c.id, *([] if then_by is None else [then_by]))

    def rows() -> Iterator[Sequence[Value]]:
        with workspace.read() as connection:
            found: Rows = connection.execute(ordered.execution_options(yield_per=_ROWS_AT_ONCE))
            if balance:
                found = _balanced(found, _class_sizes(connection, query), selection.seed)
            yield from _segmented(found) if selection.segmented else found

    return Table(columns, rows())


def _class_sizes(connection: Connection, query: Select[*tuple[Any, ...]]) -> Counter[Any]:
    kinds = query.subquery().c["split", "label"]
    counted = connection.execute(select(*kinds, func.count()).group_by(*kinds))
    return Counter({(row.split, row.label): row[2] for row in counted})


def _balanced(rows: Iterable[Any], left: Counter[Any], seed: int) -> Iterator[Sequence[Value]]:
    """Knuth's selection sampling: a uniform sample of an exact size, in one pass."""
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
