"""How often a blind recheck gave another label than the final one."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from corpus.labelling.recheck import recheck_answers
from corpus.language import _, with_interval
from corpus.pairs.corpora import corpus_of_pair
from corpus.pairs.final_labels import usable, verdicts
from corpus.records import LABELS, NEW
from corpus.workspace import Workspace
from db.tables.labelling import assignments, rounds
from db.tables.pairs import pairs


@dataclass(frozen=True)
class Recheck:
    """Of `n` rechecked pairs, how many were `differing`, and their share with Wilson's interval."""

    corpus: str = NEW
    n: int = 0
    overturned: float | None = None
    low: float | None = None
    high: float | None = None
    differing: int = 0
    # Of those, the pairs whose final label an adjudicator has since changed or discarded.
    changed: int = 0


def rechecks(workspace: Workspace, round_id: int | None = None) -> list[Recheck]:
    """Measure each corpus that was rechecked, the new pairs first."""
    query = recheck_answers().join(pairs, pairs.c.id == assignments.c.pair_id).where(usable())
    query = query.add_columns(corpus_of_pair().label("corpus")).order_by(assignments.c.id.desc())
    verdict = verdicts(recheck_answers().with_only_columns(assignments.c.pair_id)).c
    with workspace.read() as connection:
        rows = connection.execute(query.where(rounds.c.id == round_id) if round_id else query).all()
        final = connection.execute(select(verdict.pair_id, verdict.label))
        now = {pair_id: label for pair_id, label in final}
    by_corpus = defaultdict(list)
    # After a lapsed lease two people may have read one pair. The first who was given it counts.
    for row in {row.pair_id: row for row in rows}.values():
        by_corpus[row.corpus].append(row)
    names = sorted(by_corpus, key=lambda name: (name != NEW, name))
    return [_measured(name, by_corpus[name], now) for name in names]


def _measured(corpus: str, rows: Collection[Any], now: dict[int, int | None]) -> Recheck:
    from statsmodels.stats.proportion import proportion_confint

    differing = [row for row in rows if LABELS[row.answer] != row.label]
    low, high = proportion_confint(len(differing), len(rows), method="wilson")
    share = len(differing) / len(rows)
    changed = sum(now.get(row.pair_id) != row.label for row in differing)
    bounds = min(share, float(low)), max(share, float(high))
    return Recheck(corpus, len(rows), share, *bounds, len(differing), changed)


def describe_recheck(found: Recheck) -> str:
    share, low, high = found.overturned or 0, found.low or 0, found.high or 0
    if found.corpus == NEW:
        return _(
            "A blind recheck of {n:,} random final {n:label|labels} disagreed with {share}. Of "
            "the {differing:,} that differed, adjudication has changed {changed:,}. Brackets hold "
            "the 95% interval.",
            share=with_interval(share, low, high),
            **vars(found),
        )
    return _(
        "In a blind recheck of {n:,} random {n:pair|pairs} of {corpus}, the team agreed with "
        "{share} of the published labels, which stay as they are. Brackets hold the 95% interval.",
        share=with_interval(1 - share, 1 - high, 1 - low),
        **vars(found),
    )
