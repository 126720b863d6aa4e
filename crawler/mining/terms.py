"""An article as a short vector of its most telling syllables and syllable pairs (TF-IDF).

How rare a term is comes from a fixed table and never from the workspace. Otherwise the words that
a collection on one subject shares would count for nothing, and its topics would fall apart.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from crawler.mining.hashing import Hashes, Indices, hash_runs, hash_syllables
from crawler.mining.usable import ArticleSentence
from vietnamese.spelling import syllables

# Written by benchmarks/common_terms.py.
COMMON_TERMS = Path(__file__).with_name("common_terms.tsv")
TERM_BITS = 23
TERMS = 1 << TERM_BITS
KEPT_TERMS = 200
# News says what happened in its title and first lines, and to whom in its names.
TITLE_REPEATS = 3
LEAD_CHARACTERS = 500
_LONGEST_FOOTER = 3
_NAME = re.compile(r"(?<=[\w,] )[A-ZĐÁÂĂÍÔÚÝ]\w*(?: [A-ZĐÁÂĂÍÔÚÝ]\w*)*")
# Scrapers often leave the site's name at the end of every title.
_TITLE_SUFFIX = re.compile(r" (?:\([^()]*\)|[|–-] [^|–]{1,30})$")
_STORED = np.dtype([("term", "<i4"), ("weight", "<f2")])


def term_vector(title: str, sentences: Sequence[ArticleSentence]) -> bytes:
    """Return the article's unit vector in stored form."""
    text = " ".join(sentence.text for sentence in _without_footer(sentences))
    names = " ".join(dict.fromkeys(_NAME.findall(text)))
    parts = [_terms(text), _terms(text[:LEAD_CHARACTERS]), _terms(names)]
    parts += [_terms(_TITLE_SUFFIX.sub("", title))] * TITLE_REPEATS
    terms, counts = np.unique(np.concatenate(parts), return_counts=True)
    events, all_events = _events_with_term()
    rarity = 1 + np.log((all_events + 1) / (events[terms] + 1.0))
    weights = (1 + np.log(counts)) * rarity
    kept = np.sort(np.argsort(-weights, kind="stable")[:KEPT_TERMS])
    vector = np.empty(len(kept), _STORED)
    vector["term"] = terms[kept]
    vector["weight"] = weights[kept] / np.linalg.norm(weights[kept])
    return vector.tobytes()


def _without_footer(sentences: Sequence[ArticleSentence]) -> Sequence[ArticleSentence]:
    """Leave out the closing lines, where an outlet's footer would make its articles alike."""
    last_paragraph = sum(one.paragraph == sentences[-1].paragraph for one in sentences)
    closing = last_paragraph if last_paragraph <= _LONGEST_FOOTER else 1
    return sentences[: max(len(sentences) - closing, _LONGEST_FOOTER)]


def _terms(text: str) -> NDArray[np.int32]:
    single = hash_syllables(syllables(text))
    return _columns(np.concatenate([single, hash_runs(single, 2)]))


def _columns(hashes: Hashes) -> NDArray[np.int32]:
    return (hashes >> np.uint64(64 - TERM_BITS)).astype(np.int32)


@cache
def _events_with_term() -> tuple[NDArray[np.uint8], int]:
    """Return in how many news events each term occurs, and how many were counted."""
    header, *lines = COMMON_TERMS.read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines]
    events = np.zeros(TERMS, np.uint8)
    for length in (1, 2):
        some = [row for row in rows if len(row) == length + 1]
        runs = hash_runs(hash_syllables(word for row in some for word in row[:-1]), length)
        events[_columns(runs[::length])] = [int(row[-1]) for row in some]
    return events, int(header.split()[-1])


def vector_matrix(vectors: Sequence[bytes]) -> sparse.csr_array:
    """Return a matrix with a row for each stored vector, and a column for each term that occurs."""
    entries = np.frombuffer(b"".join(vectors), _STORED)
    ends: Indices = np.cumsum([0, *(len(vector) // _STORED.itemsize for vector in vectors)])
    occurs = np.zeros(TERMS, bool)
    occurs[entries["term"]] = True
    column = np.cumsum(occurs, dtype=np.int32) - 1
    return sparse.csr_array(
        (entries["weight"].astype(np.float32), column[entries["term"]], ends.astype(np.int32)),
        shape=(len(vectors), int(column[-1]) + 1),
    )
