"""What each person has done: their labels, passes and pace, and how often they were wrong."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from sqlalchemy import func, select

from corpus.labelling.gold import gold_accuracy
from corpus.labelling.members import is_annotator, is_invited, labels_by_member
from corpus.labelling.slots import is_skipped_or_flagged
from corpus.labelling.work_left import PACE_DAYS, daily_rates, labelled_at
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from corpus.workspace.incremental import Rows
from db.tables.labelling import (
    assignments,
    label_events,
    round_items,
    round_members,
    rounds,
    rulings,
)
from db.tables.people import people


@dataclass(frozen=True)
class Labeller:
    name: str
    # The labels that count for pairs.
    labels: int
    yes_rate: float | None
    median_seconds: float | None
    gold_right: int
    gold_asked: int
    # Every yes and no given in the app's rounds, gold and surplus included, as the person sees it.
    answers: int
    skips: int
    flags: int
    last_active: float | None
    # Their blind labels on pairs that an adjudicator has decided, and those that lost.
    adjudicated: int
    overruled: int
    labels_a_day: float | None


def list_labellers(workspace: Workspace, votes: Rows, round_id: int | None) -> list[Labeller]:
    """Describe everyone who has labelled or is asked to, from their rows of `blind_votes`."""
    member, event = round_members.c, label_events.c
    chosen = rounds.c.kind == "regular" if round_id is None else rounds.c.id == round_id
    answered = select(member.person_id, func.sum(member.labelled)).join(rounds).where(chosen)
    passed = select(*assignments.c["person_id", "answer"]).join_from(assignments, round_items)
    passed = passed.join(rounds)
    latest = select(event.person_id, func.max(event.at)).where(event.batch_id.is_(None))
    latest = latest if round_id is None else latest.where(event.round_id == round_id)
    everyone = select(people.c.id, people.c.name, is_annotator & is_invited).where(visible(people))
    with workspace.read() as connection:
        answers = {id_: n for id_, n in connection.execute(answered.group_by(member.person_id))}
        passes = Counter(
            map(tuple, connection.execute(passed.where(is_skipped_or_flagged, chosen)))
        )
        active = {id_: at for id_, at in connection.execute(latest.group_by(event.person_id))}
        known = connection.execute(everyone.order_by(people.c.id)).all()
        rates = daily_rates(connection, labelled_at().where(chosen), PACE_DAYS)
        decided = select(*rulings.c["pair_id", "label"]).where(rulings.c.label.is_not(None))
        ruled = {pair: label for pair, label in connection.execute(decided.where(visible(rulings)))}
    members = labels_by_member(workspace, round_id) if round_id else {}
    gold, person = gold_accuracy(workspace, round_id), votes["person_id"].astype(np.int64)
    found = []
    for person_id, name, is_asked in known:
        own = votes.take(np.flatnonzero(person == person_id))
        if len(own) or person_id in answers or (name in members if round_id else is_asked):
            seconds = own["seconds"][~np.isnan(own["seconds"])]
            judged = own[np.isin(own["pair_id"], list(ruled))]
            right, asked = gold.get(person_id, (0, 0))
            labeller = Labeller(
                name,
                labels=len(own),
                yes_rate=float(own["label"].mean()) if len(own) else None,
                median_seconds=float(np.median(seconds)) if len(seconds) else None,
                gold_right=right,
                gold_asked=asked,
                answers=answers.get(person_id, 0),
                skips=passes[person_id, "skip"],
                flags=passes[person_id, "broken"],
                last_active=active.get(person_id),
                adjudicated=len(judged),
                overruled=sum(ruled[int(one["pair_id"])] != int(one["label"]) for one in judged),
                labels_a_day=rates.get(person_id),
            )
            found.append(labeller)
    return found
