"""The four classifiers of Bach et al. on their string features."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from corpus.records import Pair
from model.base import Context, Options, Scorer, Scores, labels_of
from model.features.lexical import string_features
from model.features.views import ALL_VIEWS, View
from model.scorers.estimators import load_estimator, save_estimator
from model.scorers.memo import PairMemo

Labels = NDArray[np.int64]


class ViewOptions(Options):
    views: tuple[View, ...] = Field(default=ALL_VIEWS, min_length=1)

    @field_validator("views", mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        return value.lower().replace(",", " ").split() if isinstance(value, str) else value


class PenaltyOptions(ViewOptions):
    c: float = Field(default=1.0, gt=0, le=1e6)


class KnnOptions(ViewOptions):
    k: int = Field(default=10, ge=1)


ViewOptionsT = TypeVar("ViewOptionsT", bound=ViewOptions)


class FeatureScorer(Scorer[ViewOptionsT]):
    """A scikit-learn classifier on the standardised string features."""

    def __init__(self, options: ViewOptionsT, context: Context) -> None:
        super().__init__(options, context)
        self._features = PairMemo(
            partial(string_features, views=options.views, progress=context.progress)
        )

    @abstractmethod
    def classifier(self, labels: Labels) -> Any:
        """Make an unfitted classifier that suits the number of labels."""

    def prepare(self, pairs: Sequence[Pair]) -> None:
        self._features.keep(pairs)

    def fit(self, pairs: Sequence[Pair]) -> None:
        labels = labels_of(pairs)
        self._pipeline = make_pipeline(StandardScaler(), self.classifier(labels))
        self._pipeline.fit(self._features(pairs), labels)

    def score(self, pairs: Sequence[Pair]) -> Scores:
        if not pairs:
            return np.empty(0)
        return np.asarray(self._pipeline.predict_proba(self._features(pairs))[:, 1])

    def save(self, folder: Path) -> None:
        save_estimator(self._pipeline, folder / "classifier.skops")

    def load(self, folder: Path) -> None:
        self._pipeline = load_estimator(folder / "classifier.skops")


class Svm(FeatureScorer[PenaltyOptions]):
    options_type = PenaltyOptions

    def classifier(self, labels: Labels) -> Any:
        # Shuffled, because corpora come ordered by topic or label.
        folds = min(5, int(np.bincount(labels).min()))
        inner = StratifiedKFold(folds, shuffle=True, random_state=self.context.seed)
        return CalibratedClassifierCV(SVC(C=self.options.c), cv=inner, ensemble=False)


class MaxEnt(FeatureScorer[PenaltyOptions]):
    options_type = PenaltyOptions

    def classifier(self, labels: Labels) -> Any:
        return LogisticRegression(C=self.options.c, max_iter=2000)


class Bayes(FeatureScorer[ViewOptions]):
    options_type = ViewOptions

    def classifier(self, labels: Labels) -> Any:
        return GaussianNB()


class Knn(FeatureScorer[KnnOptions]):
    options_type = KnnOptions

    def classifier(self, labels: Labels) -> Any:
        return KNeighborsClassifier(min(self.options.k, len(labels)), algorithm="brute")
