"""Word overlap: the baseline, and the pre-scorer until there are labels."""

from collections.abc import Sequence

from corpus.records import Pair
from model.base import Options, Scores, overlaps_of
from model.scorers.threshold import ThresholdScorer


class Overlap(ThresholdScorer[Options]):
    def similarities(self, pairs: Sequence[Pair]) -> Scores:
        return overlaps_of(pairs)
