"""How close the sentence vectors of each pair are."""

from collections.abc import Sequence

import numpy as np

from corpus.records import Pair, Progress, no_progress
from model.base import Scores, sentences_of
from model.neural.encoding import sentence_vectors


def pair_cosines(
    pairs: Sequence[Pair], *, encoder: str, progress: Progress = no_progress
) -> Scores:
    vectors = sentence_vectors(sentences_of(pairs), encoder=encoder, progress=progress)
    return np.asarray((vectors[::2] * vectors[1::2]).sum(axis=1), dtype=np.float64)
