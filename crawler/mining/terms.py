"""An article as a short vector of its most telling syllables and syllable pairs (TF-IDF)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpus.text.spelling import syllables
from crawler.mining.hashing import Indices, hash_runs, hash_syllables

TERM_BITS = 23
TERMS = 1 << TERM_BITS
KEPT_TERMS = 200
# News says what happened in its title and first lines, and to whom in its names.
TITLE_REPEATS = 3
LEAD_CHARACTERS = 500
_FEWEST_ARTICLES = 12
_NAME = re.compile(r"(?<=[\w,] )[A-ZĐÁÂĂÍÔÚÝ]\w*(?: [A-ZĐÁÂĂÍÔÚÝ]\w*)*")
_STORED = np.dtype([("term", "<i4"), ("weight", "<f2")])


@dataclass(frozen=True, slots=True)
class TermCounts:
    terms: NDArray[np.int32]
    counts: NDArray[np.uint8]


def count_terms(title: str, text: str) -> TermCounts:
    names = " ".join(dict.fromkeys(_NAME.findall(text)))
    parts = [_terms(text), _terms(text[:LEAD_CHARACTERS]), _terms(names)]
    terms, counts = np.unique(
        np.concatenate(parts + [_terms(title)] * TITLE_REPEATS), return_counts=True
    )
    return TermCounts(terms, np.minimum(counts, 255).astype(np.uint8))


def _terms(text: str) -> NDArray[np.int32]:
    single = hash_syllables(syllables(text))
    both = np.concatenate([single, hash_runs(single, 2)])
    return (both >> np.uint64(64 - TERM_BITS)).astype(np.int32)


def weigh_terms(
    articles: Sequence[TermCounts], *, background: Sequence[TermCounts] = ()
) -> list[bytes]:
    """Each article's unit vector in stored form. `background` only helps to tell what is rare."""
    frequency = np.zeros(TERMS, np.int32)
    for article in (*articles, *background):
        frequency[article.terms] += 1
    # Among a handful of articles on one event, what they all share would count for nothing.
    total = max(len(articles) + len(background), _FEWEST_ARTICLES)
    vectors = []
    for article in articles:
        rarity = 1 + np.log((total + 1) / (frequency[article.terms] + 1))
        weights = (1 + np.log(article.counts, dtype=np.float64)) * rarity
        kept = np.sort(np.argsort(-weights, kind="stable")[:KEPT_TERMS])
        vector = np.empty(len(kept), _STORED)
        vector["term"] = article.terms[kept]
        vector["weight"] = weights[kept] / np.linalg.norm(weights[kept])
        vectors.append(vector.tobytes())
    return vectors


def vector_matrix(vectors: Sequence[bytes]) -> sparse.csr_array:
    """A row for each stored vector, and a column for each term that occurs."""
    entries = np.frombuffer(b"".join(vectors), _STORED)
    ends: Indices = np.cumsum([0, *(len(vector) // _STORED.itemsize for vector in vectors)])
    occurs = np.zeros(TERMS, bool)
    occurs[entries["term"]] = True
    column = np.cumsum(occurs, dtype=np.int32) - 1
    return sparse.csr_array(
        (entries["weight"].astype(np.float32), column[entries["term"]], ends.astype(np.int32)),
        shape=(len(vectors), int(column[-1]) + 1),
    )
