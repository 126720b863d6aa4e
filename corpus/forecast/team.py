"""The team that will do the work: its people, their pace, and the pairs that they have begun."""

from collections import Counter
from dataclasses import dataclass, field

from sqlalchemy import case, func, or_, select, union_all

from corpus.adjudication.piles import pairs_nobody_may_settle
from corpus.labelling.members import next_team
from corpus.labelling.work_left import Need, daily_rates, labelled_at, needs_of_pairs, written_at
from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import usable, verdicts
from corpus.workspace import Workspace
from db.tables.labelling import rounds
from db.tables.pairs import pairs
from db.tables.writing import writing_tasks

RECENT_DAYS = 14
# A writing task is taken to need the time of so many labels.
LABELS_A_TASK = 5
# The pairs that a task of the suggested writing rounds makes, until the team has done some.
PAIRS_A_TASK = 2.4


@dataclass(frozen=True)
class Team:
    names: dict[int, str] = field(default_factory=dict)
    labels_per_pair: int = 2
    # Each person's work in a day, in labels, with their writing counted as labels too.
    rates: dict[int, float] = field(default_factory=dict)
    labels_a_day: float | None = None
    # The pairs that have some labels or were written, and can still get a final label.
    begun: Counter[Need] = field(default_factory=Counter)
    begun_written: int = 0
    pairs_a_task: float = PAIRS_A_TASK

    @property
    def people_lacking(self) -> int:
        return max(0, self.labels_per_pair - len(self.names))

    @property
    def can_write(self) -> bool:
        """Whether they can write for each other, with the author's aim for one label."""
        return len(self.names) > 1 and not self.people_lacking


def read_team(workspace: Workspace) -> Team:
    asked = select(rounds.c.labels_per_pair).filter_by(kind="regular").order_by(rounds.c.id.desc())
    verdict, is_written = verdicts(), pairs.c.author_id.is_not(None)
    state, stuck = verdict.c.state, pairs_nobody_may_settle(workspace)
    with workspace.read() as connection:
        names, per_pair = next_team(connection), connection.scalar(asked.limit(1)) or 2
        lacks = func.coalesce(
            verdict.c.needed - verdict.c.votes, case((state.is_(None), per_pair), else_=0)
        )
        begun = (
            select(pairs.c.id, lacks)
            .outerjoin_from(pairs, verdict, verdict.c.pair_id == pairs.c.id)
            .where(usable(), is_new_pair(), pairs.c.id.not_in(stuck))
            .where(or_(state.in_(["open", "disputed"]), state.is_(None) & is_written))
        )
        work = union_all(labelled_at(), written_at(worth=LABELS_A_TASK))
        labels = daily_rates(connection, labelled_at(), RECENT_DAYS)
        tasks = connection.scalar(select(func.count(writing_tasks.c.pair_id)))
        made = connection.scalar(select(func.count()).where(is_written, usable()))
        return Team(
            names,
            per_pair,
            rates=daily_rates(connection, work, RECENT_DAYS),
            labels_a_day=sum(labels.get(id_, 0) for id_ in names) or None,
            begun=needs_of_pairs(connection, begun, frozenset(names)),
            begun_written=len(connection.execute(begun.where(is_written)).all()),
            pairs_a_task=max(1, made / tasks) if made and tasks else PAIRS_A_TASK,
        )
