"""Checks that the stored data keeps the rules that no constraint can say."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection, case, distinct, func, select, union_all

from corpus.adjudication.rulings import standing_ruling
from corpus.labelling.counters import wrong_counters
from corpus.language import N_, _
from corpus.pairs.sentences import find_sentences
from corpus.pairs.withholding import pairs_to_move
from corpus.records import LABELS, Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.item_counts import count_votes
from db.tables.labelling import label_events, rulings, votes
from db.tables.pairs import groups, pairs, sentences, topic_groups
from vietnamese.spelling import sentence_key, wording_number

EXAMPLES = 10


@dataclass(frozen=True)
class Finding:
    rule: str
    description: str
    # The first few rows that break the rule; none if it holds.
    examples: list[str]


def check_workspace(workspace: Workspace, *, progress: Progress = no_progress) -> list[Finding]:
    findings: list[Finding] = []
    with workspace.read() as connection:
        for rule, (description, faults) in _RULES.items():
            progress(_("Checking"), len(findings), len(_RULES))
            examples = [str(fault) for fault in islice(faults(connection), EXAMPLES)]
            findings.append(Finding(rule, _(description), examples))
    return findings


def storage_faults(connection: Connection) -> list[str]:
    """Return the damage in a SQLite file. PostgreSQL cannot be written around its constraints."""
    if connection.dialect.name != "sqlite":
        return []
    damage = connection.exec_driver_sql("PRAGMA integrity_check").scalars().all()
    dangling = connection.exec_driver_sql("PRAGMA foreign_key_check").fetchmany(EXAMPLES)
    return [line for line in damage if line != "ok"] + [f"{r[0]} → {r[2]}" for r in dangling]


def _miskeyed_sentences(connection: Connection) -> Iterable[int]:
    query = select(*sentences.c["id", "key", "wording", "text"])
    query = query.where(sentences.c.text != "")  # an erased sentence has no words to make a key of
    wrong, rekeyed = [], {}
    with connection.execute(query.execution_options(yield_per=5000)) as rows:
        for id_, key, wording, text in rows:
            if wording != wording_number(text):
                wrong.append(id_)
            elif key != sentence_key(text):
                rekeyed[id_] = sentence_key(text)
    # An upgrade leaves a sentence its old key if another spelling of it has the new one.
    taken = find_sentences(connection, rekeyed.values())
    return wrong + [id_ for id_, key in rekeyed.items() if key not in taken]


def _sentences_in_two_groups(connection: Connection) -> Iterable[int]:
    sides = union_all(
        *(
            select(sentences.c.id, sentences.c.wording, groups.c.root_id)
            .join_from(pairs, groups)
            .join(sentences, sentences.c.id == side)
            .where(visible(pairs), sentences.c.text != "")
            for side in (pairs.c.sentence1_id, pairs.c.sentence2_id)
        )
    ).subquery()
    leaking = func.min(sides.c.root_id) != func.max(sides.c.root_id)
    firsts = select(func.min(sides.c.id)).group_by(sides.c.wording)
    return connection.scalars(firsts.having(leaking))


def _pairs_outside_their_topics_group(connection: Connection) -> Iterable[int]:
    of_topic = groups.alias()
    return connection.scalars(
        select(pairs.c.id)
        .join(groups, groups.c.id == pairs.c.group_id)
        .join(topic_groups, topic_groups.c.topic_id == pairs.c.topic_id)
        .join(of_topic, of_topic.c.id == topic_groups.c.group_id)
        .where(visible(pairs), groups.c.root_id != of_topic.c.root_id)
    )


def _groups_in_two_splits(connection: Connection) -> Iterable[int]:
    roots = select(groups.c.root_id).where(visible(groups)).group_by(groups.c.root_id)
    return connection.scalars(roots.having(func.count(distinct(groups.c.split)) > 1))


def _overlabelled_pairs(connection: Connection) -> Iterable[int]:
    voted = select(votes.c.pair_id).where(visible(votes)).group_by(votes.c.pair_id)
    return connection.scalars(voted.having(count_votes > func.max(votes.c.needed)))


def _labels_unlike_their_events(connection: Connection) -> Iterable[int]:
    event = label_events.c
    label = case(LABELS, value=event.action)
    cast = select(func.max(event.id)).where(event.counts_as == "vote", visible(label_events))
    cast = cast.group_by(event.pair_id, event.person_id)
    told = select(event.pair_id, event.person_id, label).where(label.is_not(None))
    kept = select(*votes.c["pair_id", "person_id", "label"]).where(visible(votes))
    told, kept = told.where(event.id.in_(cast)), kept.where(votes.c.label.is_not(None))
    yield from connection.scalars(kept.except_(told))
    yield from connection.scalars(told.except_(kept))
    ruled = select(*rulings.c["pair_id", "label"]).where(visible(rulings))
    standing = {pair_id: label for pair_id, label in connection.execute(ruled)}
    decided = select(event.pair_id).where(event.counts_as == "ruling", visible(label_events))
    for pair_id in sorted(standing.keys() | set(connection.scalars(decided))):
        last = standing_ruling(connection, pair_id)
        if standing.get(pair_id, "none") != (LABELS.get(last.action) if last else "none"):
            yield pair_id


_RULES: dict[str, tuple[str, Callable[[Connection], Iterable[object]]]] = {
    "storage": (
        N_("The database file is whole, and nothing refers to a missing row"),
        storage_faults,
    ),
    "sentence_keys": (N_("Each sentence is stored under its own key"), _miskeyed_sentences),
    "sentence_groups": (N_("No sentence is in two groups"), _sentences_in_two_groups),
    "topic_groups": (N_("Each pair is in its topic's group"), _pairs_outside_their_topics_group),
    "group_splits": (N_("No group is in two splits"), _groups_in_two_splits),
    "removed_sources": (
        N_("No usable pair depends on a removed source (if one does, run `sanh mine`)"),
        lambda connection: sorted(pairs_to_move(connection)[0]),
    ),
    "label_counts": (N_("No pair has more labels than its round asks"), _overlabelled_pairs),
    "label_history": (N_("Each pair's labels match its history"), _labels_unlike_their_events),
    "counters": (N_("The counts that the queue keeps match the labels"), wrong_counters),
}
