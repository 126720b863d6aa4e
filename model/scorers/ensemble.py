"""String measures, sentence vectors, entailment and conflicts, weighed by one model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from corpus.records import Pair
from model.base import Scorer, Scores, labels_of, overlaps_of
from model.contrast.pairs import contrast_pairs
from model.entailment.judging import CONTRADICTION, ENTAILMENT, judge_pairs
from model.entailment.sample import stable_sample
from model.features.conflicts import conflict_features
from model.features.lexical import string_features
from model.neural.cosines import pair_cosines
from model.neural.encoding import DEFAULT_ENCODER, EncoderName
from model.scorers.entail import EntailOptions
from model.scorers.estimators import load_estimator, save_estimator


class EnsembleOptions(EntailOptions):
    encoder: EncoderName = DEFAULT_ENCODER
    # The entailment model reads this many training pairs, and this many contrast pairs.
    sample: int = Field(default=600, ge=6)
    contrasts: int = Field(default=320, ge=0)


class Ensemble(Scorer[EnsembleOptions]):
    """Two logistic regressions: one on the string measures, whose score goes into the other."""

    options_type = EnsembleOptions

    def fit(self, pairs: Sequence[Pair]) -> None:
        seed, labels = self.context.seed, labels_of(pairs)
        measures = string_features(pairs, progress=self.context.progress)
        self._strings = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=2000))
        folds = StratifiedKFold(min(5, np.bincount(labels).min()), shuffle=True, random_state=seed)
        # Out of fold, or the weighing model would trust it more than new pairs deserve.
        unseen = cross_val_predict(
            self._strings, measures, labels, cv=folds, method="predict_proba"
        )
        self._strings.fit(measures, labels)
        chosen = stable_sample(pairs, self.options.sample, seed=seed)
        made = [c.pair for c in contrast_pairs(pairs, self.options.contrasts, seed=seed)]
        taught = [*(pairs[index] for index in chosen), *made]
        by_strings = np.concatenate([unseen[chosen, 1], self._by_strings(made)])
        self._weighing = make_pipeline(StandardScaler(), LogisticRegression(C=0.3, max_iter=2000))
        self._weighing.fit(self._features(taught, by_strings), labels_of(taught))

    def score(self, pairs: Sequence[Pair]) -> Scores:
        if not pairs:
            return np.empty(0)
        features = self._features(pairs, self._by_strings(pairs))
        return np.asarray(self._weighing.predict_proba(features)[:, 1])

    def save(self, folder: Path) -> None:
        save_estimator(self._strings, folder / "strings.skops")
        save_estimator(self._weighing, folder / "weighing.skops")

    def load(self, folder: Path) -> None:
        self._strings = load_estimator(folder / "strings.skops")
        self._weighing = load_estimator(folder / "weighing.skops")

    def _by_strings(self, pairs: Sequence[Pair]) -> Scores:
        if not pairs:
            return np.empty(0)
        measures = string_features(pairs, progress=self.context.progress)
        return np.asarray(self._strings.predict_proba(measures)[:, 1])

    def _features(self, pairs: Sequence[Pair], by_strings: Scores) -> NDArray[np.float64]:
        progress = self.context.progress
        judged = judge_pairs(pairs, model=self.options.entailment_model, progress=progress)
        cosines = pair_cosines(pairs, encoder=self.options.encoder, progress=progress)
        weaker, stronger = np.sort(judged[:, :, ENTAILMENT]).T
        # Either of the two is enough. As a feature of its own, overlap would get a veto, since easy
        # corpora have hardly any paraphrase without it.
        alike = logit(np.clip(np.maximum(by_strings, weaker), 0.01, 0.99))
        # A clash counts the more, the more of the rest is the same. Between freely reworded
        # sentences it is often a misreading.
        clashes = np.hstack([np.sort(judged[:, :, CONTRADICTION]), conflict_features(pairs)])
        sameness = overlaps_of(pairs)[:, None] ** 2
        return np.column_stack([alike, weaker, stronger, cosines, clashes * sameness])
