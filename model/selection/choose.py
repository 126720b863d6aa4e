"""Choosing the next pairs for a round."""

import numpy as np
from sqlalchemy import Connection, func, select

from corpus.pairs.bands import BAND_NAMES, overlap_band
from corpus.pairs.final_labels import usable, verdicts
from corpus.pairs.scores import active_model_id
from corpus.records import Pick
from corpus.workspace import Workspace
from db.tables.labelling import round_items
from db.tables.pairs import pairs
from model.active_settings import ActiveSettings
from model.selection.batch import Caps, fill_batch
from model.selection.candidates import queued_pairs, read_pool, shortlist
from model.selection.pool import Floats, Mix
from model.selection.strategies import DEFAULT_STRATEGY, find_strategy

SAMPLE_SIZE = 20_000


def choose_pairs(
    workspace: Workspace,
    count: int,
    *,
    strategy: str = DEFAULT_STRATEGY,
    seed: int | None = None,
    round_id: int | None = None,
) -> list[Pick]:
    """Up to `count` pairs that nobody has labelled or queued, shuffled.

    With `round_id`, the pairs already in that round count against the caps.
    """
    find_strategy(strategy)
    settings = ActiveSettings.load(workspace)
    rng = np.random.default_rng(seed)
    with workspace.read() as connection:
        ids, pool = read_pool(connection, shortlist(connection, max(SAMPLE_SIZE, 4 * count), rng))
        mix = _expected_mix(connection, settings)
        caps = _caps(connection, settings, round_id)
        model_id = active_model_id(connection)
    batch = fill_batch(
        pool,
        count,
        strategy=strategy,
        random_share=settings.random_share,
        mix=mix,
        caps=caps,
        rng=rng,
    )
    return [
        Pick(int(ids[position]), reason, None if reason == "random" else model_id)
        for position, reason in batch
    ]


def class_by_overlap(connection: Connection) -> Floats:
    """Final labels counted by overlap band (rows) and class (no, yes)."""
    verdict = verdicts()
    query = (
        select(overlap_band().label("band"), verdict.c.label, func.count())
        .join_from(verdict, pairs, pairs.c.id == verdict.c.pair_id)
        .where(verdict.c.label.is_not(None), usable())
        .group_by("band", verdict.c.label)
    )
    counts = np.zeros((len(BAND_NAMES), 2))
    for band, label, count in connection.execute(query):
        counts[band, label] = count
    return counts


def _expected_mix(connection: Connection, settings: ActiveSettings) -> Mix:
    """The corpus as it is likely to stand once the open rounds are labelled."""
    mix = Mix(class_by_overlap(connection), np.array(settings.target()))
    verdict = verdicts(queued_pairs()).c
    settled = select(verdict.pair_id).where(verdict.state.not_in(["open", "disputed"]))
    waiting = connection.scalars(queued_pairs().except_(settled))
    _ids, queued = read_pool(connection, dict.fromkeys(waiting, False))
    for band, probability in zip(queued.band, queued.probability, strict=True):
        mix.add(band, probability)
    return mix


def _caps(connection: Connection, settings: ActiveSettings, round_id: int | None) -> Caps:
    caps = Caps(settings.max_per_sentence, settings.max_per_topic)
    items = connection.scalars(
        select(round_items.c.pair_id).where(round_items.c.round_id == round_id)
    )
    _ids, in_round = read_pool(connection, dict.fromkeys(items, False))
    for topic, sentences in zip(in_round.topic.tolist(), in_round.sentences.tolist(), strict=True):
        caps.use(topic, sentences)
    return caps
