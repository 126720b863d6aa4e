"""What a forecast is made from: the labels so far, their pace, and the candidates that are left."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from sqlalchemy import Connection, Select, and_, case, func, or_, select

from corpus.agreement.report import AgreementReport
from corpus.forecast.team import Team, read_team
from corpus.labelling.members import AWAY_SECONDS, is_open
from corpus.labelling.rounds import list_rounds
from corpus.labelling.work_left import pace_of
from corpus.pairs.bands import (
    HIGH_OVERLAP,
    is_hard,
    is_near_copy,
)
from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import usable, verdicts
from corpus.pairs.sources import PRESENT
from corpus.reports.separation import auc
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.tables.crawl import addresses
from db.tables.labelling import rounds, votes
from db.tables.news import articles
from db.tables.pairs import pairs
from db.tables.readings import readings

# The yield changes as the search and the writers get going, so only the latest pairs count.
RECENT_PAIRS = 1000
# On fewer pairs, kappa is too uncertain to act on.
PAIRS_FOR_KAPPA = 100


@dataclass(frozen=True)
class Outcomes:
    """What came of some settled pairs. Those that are not `labelled` were discarded."""

    settled: int = 0
    labelled: int = 0
    paraphrases: int = 0
    hard: int = 0


@dataclass(frozen=True)
class Supply:
    """A candidate is promising if the search accepts it or, unread, if it shares many words."""

    articles: int = 0
    mined: int = 0
    mined_paraphrases: int = 0
    candidates: int = 0
    promising: int = 0
    # The promising pairs that have been labelled, and the paraphrases among them.
    promising_tried: int = 0
    promising_confirmed: int = 0


@dataclass(frozen=True)
class Counts:
    corpus: Outcomes
    recent: Outcomes
    supply: Supply
    team: Team = field(default_factory=Team)
    # Those of the recent pairs that people wrote here.
    written: Outcomes = Outcomes()
    overlap_auc: float | None = None
    kappa: float | None = None
    shortcut_auc: float | None = None
    cosine_tried: bool = False


def read_counts(workspace: Workspace) -> Counts:
    verdict = verdicts().c
    is_settled = verdict.state.not_in(["open", "disputed"])
    judged = and_(pairs.c.id == verdict.pair_id, usable(), is_new_pair())
    outcomes = select(
        func.count(),
        func.count(verdict.label),
        func.count().filter(verdict.label == 1),
        func.count().filter(is_hard(pairs.c.wor, verdict.label)),
    ).where(judged, is_settled)
    recent = outcomes.where(pairs.c.id.in_(_recent_pairs()))
    labelled = select(pairs.c.wor, verdict.label).where(judged, verdict.label.is_not(None))
    agreement, team = AgreementReport(workspace).overall(), read_team(workspace)
    with workspace.read() as connection:
        wor, labels = np.array([*map(tuple, connection.execute(labelled))]).reshape(-1, 2).T
        return Counts(
            Outcomes(*connection.execute(outcomes).one()),
            Outcomes(*connection.execute(recent).one()),
            _supply(connection),
            team,
            Outcomes(*connection.execute(recent.where(pairs.c.author_id.is_not(None))).one()),
            overlap_auc=auc(wor, labels == 1),
            kappa=agreement.kappa if agreement.n >= PAIRS_FOR_KAPPA else None,
        )


def _recent_pairs() -> Select[Any]:
    voted = select(votes.c.pair_id).where(visible(votes), is_new_pair(votes.c.pair_id))
    voted = voted.group_by(votes.c.pair_id)
    # A file's labels share one time, and files are often sorted by label: so scatter the ties.
    scattered = votes.c.pair_id % 1009
    return voted.order_by(func.max(votes.c.at).desc(), scattered).limit(RECENT_PAIRS)


def _supply(connection: Connection) -> Supply:
    verdict = verdicts()
    label, state = verdict.c.label, verdict.c.state
    is_read = readings.c.relation.is_not(None)
    likely = case((is_read, readings.c.meaning >= 0.5), else_=pairs.c.wor > HIGH_OVERLAP)
    promising = and_(likely, ~is_near_copy(pairs.c.wor))
    is_mined, waits = pairs.c.origin == "mined", or_(state.is_(None), state == "open")
    conditions = (
        is_mined,
        is_mined & (label == 1),
        waits,
        waits & promising,
        is_mined & promising & label.is_not(None),
        is_mined & promising & (label == 1),
    )
    query = (
        select(*(func.count().filter(condition) for condition in conditions))
        .outerjoin_from(pairs, verdict, verdict.c.pair_id == pairs.c.id)
        .outerjoin(readings, readings.c.pair_id == pairs.c.id)
        .where(usable())
    )
    stored = connection.scalars(select(func.count()).select_from(articles).where(PRESENT)).one()
    return Supply(stored, *map(int, connection.execute(query).one()))


def labelling_state(workspace: Workspace) -> Literal["none", "busy", "idle"]:
    """Say whether the open rounds' people can still give labels, and whether they have lately.

    No label changes the result, so a lead who labels may know it.
    """
    rounds_ = (one for one in list_rounds(workspace, open_only=True) if one.kind == "regular")
    if not any((pace := pace_of(workspace, one)) and pace.labels_left for one in rounds_):
        return "none"
    latest = select(func.max(func.coalesce(votes.c.at, rounds.c.opened_at)))
    latest = latest.outerjoin_from(rounds, votes).where(is_open, rounds.c.kind == "regular")
    with workspace.read() as connection:
        return "busy" if connection.scalar(latest) > time.time() - AWAY_SECONDS else "idle"


def last_crawl(workspace: Workspace) -> float:
    """Return when the crawler last asked for a page, from the app or from a command, or else 0."""
    with workspace.read() as connection:
        return connection.scalar(select(func.max(addresses.c.visited_at))) or 0
