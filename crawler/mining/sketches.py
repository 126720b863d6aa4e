"""Finding near-identical sentences in different topics by MinHash, without reading their text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crawler.mining.hashing import Indices, hash_runs, hash_syllables, mix
from crawler.mining.neighbours import distinct_pairs, strongest_in_rows
from vietnamese.spelling import syllables

HASHES = 48
SKETCH = np.dtype([("sentence", "<i4"), ("minima", "<u2", HASHES)])
# Two sentences meet if they agree on three minima in a row.
_BANDS = [[start, start + 1, (start + 2) % HASHES] for start in range(0, HASHES, 2)]
_WINDOW = 3
_LEAST_AGREEING = 12
_VARIANTS_PER_SENTENCE = 8
_MULTIPLIERS = mix(np.arange(1, HASHES + 1, dtype=np.uint64)) | np.uint64(1)
_FILTER_SIZE = 1 << 24


def template_of(sentence: str) -> list[str]:
    """Return the syllables, with "0" for every number."""
    return ["0" if syllable[0].isdigit() else syllable for syllable in syllables(sentence)]


def sketch_sentences(ids: Sequence[int], texts: Sequence[str]) -> bytes:
    """Return the MinHash sketches of sentences of two syllables or more, in stored form."""
    if not ids:
        return b""
    templates = [template_of(text) for text in texts]
    ends = np.cumsum([len(template) for template in templates])
    runs = hash_runs(hash_syllables(s for template in templates for s in template), 2)
    runs = np.delete(runs, ends[:-1] - 1)
    starts = np.concatenate([[0], ends[:-1] - np.arange(1, len(ends))])
    sketches = np.empty(len(ids), SKETCH)
    sketches["sentence"] = ids
    minima = np.minimum.reduceat(runs[:, None] * _MULTIPLIERS, starts)
    sketches["minima"] = (minima >> np.uint64(24)).astype(np.uint16)
    return sketches.tobytes()


def sketched_ids(stored: bytes) -> list[int]:
    ids: list[int] = np.frombuffer(stored, SKETCH)["sentence"].tolist()
    return ids


def likely_variants(
    sketches: Sequence[bytes], topics: Indices, *, first_new: int
) -> list[tuple[int, int, int, int]]:
    """Find similar sentences in different topics, given each article's sketches and topic.

    Each result is (sentence, its topic, sentence, its topic). At least one of the two sentences is
    from an article at `first_new` or later.
    """
    lengths = [len(stored) // SKETCH.itemsize for stored in sketches]
    entries = np.frombuffer(b"".join(sketches), SKETCH)
    sentence, topic = entries["sentence"].astype(np.int64), np.repeat(topics, lengths)
    distinct = np.sort(np.unique(sentence << 32 | topic, return_index=True)[1])
    sentence, topic, minima = sentence[distinct], topic[distinct], entries["minima"][distinct]
    is_new = distinct >= sum(lengths[:first_new])
    if not is_new.any():
        return []

    count = len(distinct)
    best = sparse.csr_array((count, count), dtype=np.int16)
    for band in _BANDS:
        first, second = _meeting(minima[:, band], is_new, seed=band[0])
        apart = (topic[first] != topic[second]) & (is_new[first] | is_new[second])
        first, second = first[apart], second[apart]
        agreeing = (minima[first] == minima[second]).sum(axis=1, dtype=np.int16)
        agreeing[agreeing < _LEAST_AGREEING] = 0
        met = sparse.csr_array((agreeing, (first, second)), shape=(count, count))
        best = best.maximum(met.maximum(met.T))
    kept = strongest_in_rows(best, _VARIANTS_PER_SENTENCE).tocoo()
    first, second = distinct_pairs(kept.row, kept.col, count)
    columns = (sentence[first], topic[first], sentence[second], topic[second])
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _meeting(
    band: NDArray[np.uint16], is_new: NDArray[np.bool_], *, seed: int
) -> tuple[Indices, Indices]:
    """Pair the rows that are equal in this band. Of many such, each meets a random few."""
    keys = mix(band.astype(np.uint64) @ np.array([1 << 32, 1 << 16, 1], np.uint64))
    slots = (keys % np.uint64(_FILTER_SIZE)).astype(np.int32)
    wanted = np.zeros(_FILTER_SIZE, bool)
    wanted[slots[is_new]] = True
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(wanted[slots]))
    rows = rows[np.argsort(keys[rows], kind="stable")]
    keys = keys[rows]
    steps = [(np.flatnonzero(keys[n:] == keys[:-n]), n) for n in range(1, _WINDOW + 1)]
    return (
        np.concatenate([rows[at] for at, _ in steps]),
        np.concatenate([rows[at + step] for at, step in steps]),
    )
