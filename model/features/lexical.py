"""The features of Bach et al.: nine measures on each view of a pair."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from corpus.compute.parallel import chunked, map_chunks
from corpus.language import _
from corpus.records import Pair, Progress, no_progress
from corpus.text.measures import MEASURES, Floats, measure_pairs
from corpus.text.tagging import Tagged, tag_sentences
from model.base import sentences_of
from model.features.views import ALL_VIEWS, View, view_of, without_punctuation

_PAIRS_PER_CHUNK = 20_000


def string_features(
    pairs: Sequence[Pair], *, views: Sequence[View] = ALL_VIEWS, progress: Progress = no_progress
) -> Floats:
    """Return a row for each pair, view after view, the same for (A, B) as for (B, A)."""
    tagged = tag_sentences(sentences_of(pairs), progress=progress)
    rows = [np.empty((0, len(views) * len(MEASURES)))]
    chunks = chunked(tagged, 2 * _PAIRS_PER_CHUNK)
    for features in map_chunks(partial(tagged_features, views=views), chunks):
        rows.append(features)
        progress(_("Comparing sentences"), sum(map(len, rows)), len(pairs))
    return np.concatenate(rows)


def tagged_features(tagged: Sequence[Tagged], *, views: Sequence[View] = ALL_VIEWS) -> Floats:
    """Compare the first sentence with the second, the third with the fourth, and so on."""
    # Sorted, so that the lower index puts a pair in one order whichever way round it came.
    position = {sentence: index for index, sentence in enumerate(sorted(set(tagged)))}
    left, right = np.sort(np.array([position[sentence] for sentence in tagged]).reshape(-1, 2)).T
    clean = [without_punctuation(sentence) for sentence in position]
    return np.hstack(
        [measure_pairs([view_of(sentence, v) for sentence in clean], left, right) for v in views]
    )
