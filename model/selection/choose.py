"""Choosing the next pairs for a round."""

from collections import Counter, defaultdict

import numpy as np
from sqlalchemy import Connection, Select, func, select

from corpus.pairs.bands import BAND_NAMES, overlap_band
from corpus.pairs.corpora import is_new_pair
from corpus.pairs.final_labels import select_pairs, usable, verdicts
from corpus.pairs.groups import RESERVED_SHARES
from corpus.pairs.scores import active_model_id
from corpus.records import Pair, Pick
from corpus.workspace import Workspace
from db.tables.labelling import round_items
from db.tables.pairs import groups, pairs
from db.tables.readings import readings
from model.active_settings import ActiveSettings
from model.search.findings import CONFIRMED
from model.selection.batch import fill_batch
from model.selection.candidates import queued_pairs, read_pool, replaceable, shortlist
from model.selection.caps import Caps
from model.selection.pool import Floats, MinedPair, Mix, Pool
from model.selection.shortcut_learner import ShortcutLearner
from model.selection.strategies import DEFAULT_STRATEGY, HELD_OUT, find_strategy
from model.training.prescoring import rescore_read_pairs

SAMPLE_SIZE = 20_000
# The twins of so many of the latest pairs in other rounds are passed over.
REMEMBERED_PAIRS = 5000


def choose_pairs(
    workspace: Workspace,
    count: int,
    *,
    strategy: str = DEFAULT_STRATEGY,
    seed: int | None = None,
    round_id: int | None = None,
    again: bool = False,
) -> list[Pick]:
    """Return up to `count` pairs that nobody has labelled or queued, shuffled.

    With `round_id`, the pairs already in that round count against the caps. With `again`, those of
    its pairs that can still be replaced count as free.
    """
    find_strategy(strategy)
    settings, rng = ActiveSettings.load(workspace), np.random.default_rng(seed)
    rescore_read_pairs(workspace)
    queued = queued_pairs(round_id if again else None)
    with workspace.read() as connection:
        listed = shortlist(connection, queued, max(SAMPLE_SIZE, 4 * count), rng)
        ids, pool = read_pool(connection, listed)
        mix = _expected_mix(connection, queued, settings, _shortcut_learner(connection, pool))
        held_out = _held_out_places(connection, queued, count)
        caps = _caps(connection, settings, round_id, again=again)
        model_id = active_model_id(connection)
    batch = fill_batch(
        pool,
        count,
        strategy=strategy,
        random_share=settings.random_share,
        held_out=held_out,
        mix=mix,
        caps=caps,
        rng=rng,
    )
    return [
        Pick(ids[position], reason, None if reason in ("random", HELD_OUT) else model_id)
        for position, reason in batch
    ]


def class_by_overlap(connection: Connection) -> Floats:
    """Count the final labels by overlap band (rows) and class (no, yes)."""
    verdict = verdicts()
    query = (
        select(overlap_band().label("band"), verdict.c.label, func.count())
        .join_from(verdict, pairs, pairs.c.id == verdict.c.pair_id)
        .where(verdict.c.label.is_not(None), usable(), is_new_pair())
        .group_by("band", verdict.c.label)
    )
    counts = np.zeros((len(BAND_NAMES), 2))
    for band, label, count in connection.execute(query):
        counts[band, label] = count
    return counts


def _shortcut_learner(connection: Connection, pool: Pool) -> ShortcutLearner | None:
    """Make the shallow learner, and show it the latest final labels outside test."""
    read = [
        (n, p) for n, p in enumerate(pool.mined) if p and pool.read[n] and pool.split[n] != "test"
    ]
    if not read:
        return None
    positions = [position for position, _pair in read]
    texts = [Pair(pair.sentence1, pair.sentence2) for _position, pair in read]
    learner = ShortcutLearner(len(pool.wor), positions, texts, pool.cosine[positions])
    verdict = verdicts()
    labelled = (
        select_pairs(verdict.c.label, readings.c.cosine)
        .join(verdict, verdict.c.pair_id == pairs.c.id)
        .outerjoin(readings, readings.c.pair_id == pairs.c.id)
        .where(verdict.c.label.is_not(None), usable(), is_new_pair(), groups.c.split != "test")
    )
    for row in connection.execute(labelled.order_by(pairs.c.id.desc()).limit(REMEMBERED_PAIRS)):
        cosine = np.nan if row.cosine is None else row.cosine
        learner.learn(Pair(row.sentence1, row.sentence2), cosine, row.label)
    return learner


def _expected_mix(
    connection: Connection,
    queued: Select[int],
    settings: ActiveSettings,
    learner: ShortcutLearner | None,
) -> Mix:
    """Return the corpus as it is likely to stand once the open rounds are labelled."""
    mix = Mix(class_by_overlap(connection), np.array(settings.target()), learner)
    verdict = verdicts(queued).c
    settled = select(verdict.pair_id).where(verdict.state.not_in(["open", "disputed"]))
    waiting = connection.scalars(queued.except_(settled))
    _ids, pool = read_pool(connection, dict.fromkeys(waiting, False))
    for position, probability in enumerate(pool.probability):
        mix.add(pool.band[position], probability)
        mix.teach_learner(pool, position)
    return mix


def _held_out_places(connection: Connection, queued: Select[int], count: int) -> dict[str, int]:
    """Give dev and test their share of a batch, and up to twice that while they lag behind."""
    corpus = queued.union(select(verdicts().c.pair_id))
    query = select(groups.c.split, func.count()).join_from(pairs, groups).group_by(groups.c.split)
    query = query.where(is_new_pair())
    have = Counter({s: n for s, n in connection.execute(query.where(pairs.c.id.in_(corpus)))})
    total = have.total() + count
    return {
        split: round(min(max(share * total - have[split], share * count), 2 * share * count))
        for split, share in RESERVED_SHARES.items()
    }


def _caps(
    connection: Connection, settings: ActiveSettings, round_id: int | None, *, again: bool
) -> Caps:
    """Return the caps with this round's pairs counted, and those of other rounds remembered."""

    def mined(query: Select[int]) -> list[MinedPair]:
        _ids, pool = read_pool(connection, dict.fromkeys(connection.scalars(query), False))
        return [pair for pair in pool.mined if pair]

    same_statement, item = defaultdict(list), round_items.c
    confirmed = select_pairs().join(readings, readings.c.pair_id == pairs.c.id).where(CONFIRMED)
    for row in connection.execute(confirmed):
        same_statement[row.sentence1].append(row.sentence2)
        same_statement[row.sentence2].append(row.sentence1)
    caps = Caps(settings.max_per_sentence, settings.max_per_topic, same_statement)
    taken = select(item.pair_id).where(item.answer.is_(None))
    if again and round_id:
        taken = taken.where(~replaceable(round_id))
    for pair in mined(taken.where(item.round_id == round_id)):
        caps.use(pair)
    # What a closed round left unlabelled is free again, and must not wait as its own twin.
    kept = taken.where((item.labels > 0) | item.pair_id.in_(queued_pairs().correlate(None)))
    for pair in mined(kept.order_by(item.id.desc()).limit(REMEMBERED_PAIRS)):
        caps.remember(pair)
    return caps
