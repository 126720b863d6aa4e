"""Word overlap: the baseline, and the pre-scorer until there are labels."""

from collections.abc import Sequence

import numpy as np

from corpus.records import Pair
from model.base import Options, Scores
from model.scorers.threshold import ThresholdScorer
from vietnamese.spelling import word_overlap


class Overlap(ThresholdScorer[Options]):
    def similarities(self, pairs: Sequence[Pair]) -> Scores:
        return np.array([word_overlap(pair.sentence1, pair.sentence2) for pair in pairs])
