"""Replaying strategies on a labelled corpus, to see how many labels each needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from corpus.errors import UserError
from corpus.language import _
from corpus.pairs.folds import make_folds
from corpus.records import Pair, Progress, no_progress
from model.active_settings import ActiveSettings
from model.base import Context, Scorer, labels_of, overlaps_of
from model.contrast.pairs import contrast_pairs
from model.datasets import FEWEST_OF_A_CLASS, check_trainable
from model.features.evidence import length_ratio
from model.scorers import make_scorer
from model.selection.batch import fill_batch
from model.selection.caps import Caps
from model.selection.pool import Floats, Mix, Pool
from model.selection.strategies import find_strategy


@dataclass(frozen=True, kw_only=True)
class Replay:
    """The settings of a simulation."""

    strategies: Sequence[str]
    model: str = "svm"
    labels: int = 400
    batch: int = 20
    seeds: int = 5
    # Thin the paraphrases to this share, and add contrast pairs in this proportion to the pool.
    positives: float | None = None
    contrasts: float = 0.0


@dataclass(frozen=True)
class _Trial:
    pool: list[Pair]
    test: list[Pair]
    # The test pairs are weighted to the pool's balance: thinning them would only add noise.
    weights: Floats


def simulate(
    pairs: Sequence[Pair], replay: Replay, *, progress: Progress = no_progress
) -> dict[str, Any]:
    """Measure each strategy's macro-F1 on held-out groups, by seed and number of labels."""
    check_trainable(pairs)
    names = list(dict.fromkeys([*replay.strategies, "random"]))
    for name in names:
        find_strategy(name)
    trials = [_trial(pairs, replay, seed) for seed in range(replay.seeds)]
    most = min(replay.labels, *(len(trial.pool) for trial in trials))
    counts = list(range(replay.batch, most + 1, replay.batch))
    if not counts:
        raise UserError(_("The corpus is smaller than one batch. Give a smaller --batch."))
    curves: dict[str, list[list[float]]] = {name: [] for name in names}
    for seed, trial in enumerate(trials):
        scorer = make_scorer(replay.model, None, Context(seed, progress=progress))
        scorer.prepare([*trial.pool, *trial.test])
        for name in names:
            progress(_("Replaying strategies"), seed, replay.seeds)
            curves[name].append(list(_curve(trial, scorer, name, counts, seed)))
    means = {name: np.mean(runs, axis=0) for name, runs in curves.items()}
    random_end = means["random"][-1]
    return {
        "labels": counts,
        "pool": len(trials[0].pool),
        "strategies": {
            name: {
                "macro_f1": means[name].tolist(),
                "low": np.min(runs, axis=0).tolist(),
                "high": np.max(runs, axis=0).tolist(),
                "seeds": runs,
                "labels_to_match_random": _labels_to_reach(random_end, means[name], counts),
            }
            for name, runs in curves.items()
        },
    }


def _trial(pairs: Sequence[Pair], replay: Replay, seed: int) -> _Trial:
    placed = list(zip(pairs, make_folds(pairs, seed=seed).fold_of, strict=True))
    test = [pair for pair, fold in placed if fold == 0 and pair.may_be_tested]
    yes, no = ([p for p, fold in placed if fold and p.label == label] for label in (1, 0))
    kept = 1.0
    if replay.positives is not None and yes:
        kept = min(1.0, replay.positives / (1 - replay.positives) * len(no) / len(yes))
    drawn = np.random.default_rng(seed).permutation(len(yes))[: round(kept * len(yes))]
    pool = [*no, *(yes[index] for index in drawn)]
    pool += [
        made.pair for made in contrast_pairs(pool, round(replay.contrasts * len(pool)), seed=seed)
    ]
    return _Trial(pool, test, np.where(labels_of(test) == 1, kept, 1.0))


def _curve(
    trial: _Trial, scorer: Scorer[Any], strategy: str, counts: list[int], seed: int
) -> Iterator[float]:
    """Yield the macro-F1 on the test pairs after each number of labels."""
    settings, rng = ActiveSettings(), np.random.default_rng(seed)
    wor, labels = overlaps_of(trial.pool), labels_of(trial.pool)
    free, scores = np.ones(len(wor), bool), np.full(len(wor), np.nan)
    lengths = np.array([length_ratio(pair.sentence1, pair.sentence2) for pair in trial.pool])
    blank = Pool.unsearched(wor, lengths)
    for count in counts:
        pool = replace(blank, scores=scores[:, None], choosable=free, drawable=free)
        mix = Mix(np.zeros((3, 2)), np.array(settings.target()))
        np.add.at(mix.counts, (pool.band[~free], labels[~free]), 1)
        chosen = fill_batch(
            pool,
            count - int((~free).sum()),
            strategy=strategy,
            random_share=settings.random_share,
            held_out={},
            mix=mix,
            caps=Caps(settings.max_per_sentence, settings.max_per_topic),
            rng=rng,
        )
        free[[position for position, _reason in chosen]] = False
        # As in the app, word overlap scores until both classes have a few labels.
        tested = overlaps_of(trial.test)
        if np.bincount(labels[~free], minlength=2).min() >= FEWEST_OF_A_CLASS:
            scorer.fit([trial.pool[index] for index in np.flatnonzero(~free)])
            scores, tested = scorer.score(trial.pool), scorer.score(trial.test)
        truth = labels_of(trial.test)
        yield float(f1_score(truth, tested >= 0.5, average="macro", sample_weight=trial.weights))


def _labels_to_reach(f1: float, curve: Floats, counts: list[int]) -> int | None:
    return next((count for count, own in zip(counts, curve, strict=True) if own >= f1), None)


def plot_curves(result: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "Labels", "ylabel": "Macro-F1"})
    for name, curve in result["strategies"].items():
        (line,) = axes.plot(result["labels"], curve["macro_f1"], label=name)
        axes.fill_between(
            result["labels"], curve["low"], curve["high"], color=line.get_color(), alpha=0.15
        )
    axes.set_title("Mean over seeds; shaded from the worst seed to the best")
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=130)
