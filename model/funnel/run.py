"""Running the funnel for as long as the user allows. Every step is stored when it ends."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, select

from corpus.compute.parallel import chunked
from corpus.language import _
from corpus.pairs.final_labels import select_pairs
from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, short_write
from db.bulk import insert_rows, select_in
from db.tables.pairs import pairs
from db.tables.readings import readings
from model.conflicts.find import find_conflicts
from model.entailment.judging import CONTRADICTION, ENTAILMENT, judge_pairs, mutual_entailment
from model.entailment.relations import relation_of
from model.funnel.estimate import at_a_glance, once_read
from model.funnel.queues import disputed_and_unread, to_glance_at, to_read
from model.funnel.settings import FunnelSettings
from model.neural.cosines import pair_cosines

# Of the budget, at most; what sentence vectors leave goes to entailment.
VECTOR_SHARE = 1 / 3
_SECONDS_PER_STEP = 15
_GLANCES_PER_STEP = range(100, 5000)
_READINGS_PER_STEP = range(2, 64)

Clock = Callable[[], float]


@dataclass(frozen=True)
class FunnelRun:
    """How many pairs each stage took in this run."""

    encoded: int
    checked: int
    seconds: float


def run_funnel(
    workspace: Workspace,
    *,
    seconds: float,
    progress: Progress = no_progress,
    clock: Clock = time.monotonic,
) -> FunnelRun:
    """Go on from where the last run stopped."""
    settings, start = FunnelSettings.load(workspace), clock()

    def stage(queue: Callable[[Connection], list[int]], *, read: bool) -> int:
        title = (
            _("Checking entailment, seconds") if read else _("Comparing sentence vectors, seconds")
        )
        with workspace.read() as connection:
            ids = queue(connection)

        def report(*_inner: object) -> None:
            progress(title, min(round(clock() - start), round(seconds)), round(seconds))

        def step(some: Sequence[int]) -> None:
            report()
            _examine(workspace, some, settings, report, read=read)

        sizes, share = (_READINGS_PER_STEP, 1) if read else (_GLANCES_PER_STEP, VECTOR_SHARE)
        return in_time(step, ids, sizes, deadline=start + share * seconds, clock=clock)

    checked = stage(disputed_and_unread, read=True)
    encoded = stage(to_glance_at, read=False)
    checked += stage(to_read, read=True)
    return FunnelRun(encoded, checked, round(clock() - start, 1))


def in_time(
    step: Callable[[Sequence[int]], None],
    ids: Sequence[int],
    sizes: range,
    *,
    deadline: float,
    clock: Clock,
) -> int:
    """Work through `ids` in steps that suit this machine's speed. Returns how many were done."""
    done, size = 0, sizes.start
    while done < len(ids) and (started := clock()) < deadline:
        some = ids[done : done + size]
        step(some)
        done += len(some)
        rate = len(some) / max(clock() - started, 1e-3)
        fitting = int(rate * min(_SECONDS_PER_STEP, deadline - clock()))
        size = max(sizes.start, min(fitting, 2 * size, sizes.stop))
    return done


def _examine(
    workspace: Workspace,
    ids: Sequence[int],
    settings: FunnelSettings,
    progress: Progress,
    *,
    read: bool,
) -> None:
    with workspace.read() as connection:
        found = select_in(connection, select_pairs(), pairs.c.id, ids)
        some = [Pair(row.sentence1, row.sentence2, id=row.id) for row in found]
    cosines = pair_cosines(some, encoder=settings.encoder, progress=progress)
    rows: list[dict[str, Any]] = []
    for pair, cosine in zip(some, cosines.tolist(), strict=True):
        conflicts = find_conflicts(pair.sentence1, pair.sentence2)
        meaning = at_a_glance(cosine, pair.sentence1, pair.sentence2, conflicts)
        clashes = sum(conflict.is_clash for conflict in conflicts)
        rows.append(
            {"pair_id": pair.id, "cosine": cosine, "conflicts": clashes, "meaning": meaning}
        )
    if read:
        judged = judge_pairs(some, model=settings.entailment_model, progress=progress)
        for row, both, mutual in zip(rows, judged, mutual_entailment(judged).tolist(), strict=True):
            row["forward"], row["backward"] = both[:, ENTAILMENT].tolist()
            row["contradiction"] = float(both[:, CONTRADICTION].min())
            row["meaning"] = once_read(row["meaning"], mutual)
            relation = relation_of(row["forward"], row["backward"], row["contradiction"])
            row["relation"] = "same" if relation == "paraphrase" else relation
    for chunk in chunked(rows, ROWS_PER_WRITE):
        _store(workspace, chunk)


def _store(workspace: Workspace, rows: list[dict[str, Any]]) -> None:
    ids = [row["pair_id"] for row in rows]
    with short_write(workspace) as connection:
        # A pair may have been taken down meanwhile.
        there = set(connection.scalars(select(pairs.c.id).where(pairs.c.id.in_(ids))))
        connection.execute(delete(readings).where(readings.c.pair_id.in_(ids)))
        values = [tuple(row.values()) for row in rows if row["pair_id"] in there]
        insert_rows(connection, readings, list(rows[0]), values)
