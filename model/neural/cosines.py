"""How close the sentence vectors of each pair are."""

from collections.abc import Sequence

import numpy as np

from corpus.records import Pair, Progress, no_progress
from model.base import Scores, sentences_of
from model.neural.encoding import encoded_sentences, sentence_vectors


def pair_cosines(
    pairs: Sequence[Pair], *, encoder: str, progress: Progress = no_progress
) -> Scores:
    vectors = sentence_vectors(sentences_of(pairs), encoder=encoder, progress=progress)
    return np.asarray((vectors[::2] * vectors[1::2]).sum(axis=1), dtype=np.float64)


def cached_cosines(pairs: Sequence[Pair], *, encoder: str) -> Scores:
    """Give NaN to a pair whose vectors are not in the cache. It loads no model."""
    have = encoded_sentences(sentences_of(pairs), encoder=encoder)
    known = [n for n, pair in enumerate(pairs) if have.issuperset(sentences_of([pair]))]
    cosines = np.full(len(pairs), np.nan)
    cosines[known] = pair_cosines([pairs[n] for n in known], encoder=encoder)
    return cosines
