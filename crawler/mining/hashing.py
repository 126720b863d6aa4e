"""Hashing syllables to numbers that are the same on every machine and in every run."""

import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indices = NDArray[np.int64]

_ODD = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=100_000)
def _checksum(syllable: str) -> int:
    return zlib.crc32(syllable.encode())


def hash_syllables(syllables: Iterable[str]) -> Hashes:
    return mix(np.fromiter(map(_checksum, syllables), np.uint64))


def mix(values: Hashes) -> Hashes:
    """Spread each bit over the whole word. Stored vectors and sketches depend on it."""
    values = (values ^ (values >> np.uint64(31))) * _ODD
    return (values ^ (values >> np.uint64(29))) * _ODD


def hash_runs(hashes: Hashes, length: int) -> Hashes:
    """Return a hash for each run of `length` consecutive syllables."""
    count = max(len(hashes) - length + 1, 0)
    runs = hashes[:count]
    for offset in range(1, length):
        runs = mix(runs) + hashes[offset : offset + count]
    return runs
