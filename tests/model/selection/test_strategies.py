"""The order in which each strategy takes the candidates."""

from dataclasses import replace

import numpy as np

from model.selection.pool import Mix, Pool
from model.selection.strategies import STRATEGIES

NAN = np.nan


def pool_of(wor, *, scores=None, **known):
    pool = Pool.unsearched(np.array(wor), np.ones(len(wor)))
    given = {name: np.array(values) for name, values in known.items()}
    return replace(pool, **given, scores=np.array(scores).T if scores else pool.scores)


def order(name, pool, mix=None):
    mix, taken = mix or Mix.even(), []
    for position in STRATEGIES[name].rank(pool, mix, np.random.default_rng(0)):
        if position not in taken:
            taken.append(position)
            mix.add(pool.band[position], pool.probability[position])
    return taken


def test_uncertainty_takes_the_scores_nearest_to_a_half_first():
    pool = pool_of([0.5, 0.1, 0.9, 0.4], scores=[[0.99, 0.45, 0.7, 0.1]])
    assert order("uncertainty", pool) == [1, 2, 3, 0]


def test_disagreement_takes_the_widest_gap_first_and_nothing_that_all_agree_on():
    scores = [[0.5, 0.9, 0.6, 0.5], [0.5, 0.1, 0.5, NAN]]
    pool = pool_of([0.5] * 4, scores=scores, meaning=[0.5, NAN, NAN, 0.1])
    assert order("disagreement", pool) == [1, 3, 2]


def test_target_mix_takes_what_the_corpus_lacks_most_first():
    # One pair for each cell: no and yes at low, middle and high overlap.
    pool = pool_of([0.2, 0.2, 0.5, 0.5, 0.7, 0.7], scores=[[0.02, 0.98] * 3])
    for lacking in range(6):
        mix = Mix.even()
        mix.counts += 50
        mix.counts.flat[lacking] = 10
        mix.counts.flat[(lacking + 3) % 6] = 30
        assert order("target-mix", pool, mix)[:2] == [lacking, (lacking + 3) % 6]


def test_hard_paraphrases_are_the_confirmed_then_the_promising_and_never_the_refuted():
    pool = pool_of(
        [0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.5],
        meaning=[0.4, 0.03, NAN, 0.8, 0.6, 0.9, 0.99],
        read=[True, False, False, False, True, True, True],
    )
    assert order("hard-paraphrase", pool) == [5, 4, 3, 2]


def test_hard_negatives_are_contradictions_then_sentences_of_equal_length():
    pool = pool_of(
        [0.7] * 4,
        meaning=[0.01, 0.1, 0.1, 0.7],
        read=[True] * 4,
        lengths=[0.6, 0.95, 0.8, 1],
        contradicts=[False, False, True, False],
    )
    assert order("hard-negative", pool) == [2, 1, 0]
