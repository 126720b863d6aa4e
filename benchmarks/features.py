"""The 63 features of mined candidates, against the plain version that the tests use as oracle.

python -m benchmarks.features
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.real_data import data_folder
from benchmarks.running import timed
from corpus.formats.reading import read_pairs
from corpus.text.tagging import tag_sentences
from model.base import sentences_of
from model.features.lexical import tagged_features
from tests.model.features.plain_features import plain_features

PAIRS = 3000


def main(home: Path) -> None:
    timed(home, "import", "articles", data_folder() / "vims" / "articles.jsonl")
    timed(home, "mine")
    timed(home, "export", "candidates", home / "candidates.tsv")
    tagged = tag_sentences(sentences_of(read_pairs(home / "candidates.tsv").pairs[:PAIRS]))
    start = time.perf_counter()
    plain = [plain_features(*pair) for pair in zip(tagged[::2], tagged[1::2], strict=True)]
    middle = time.perf_counter()
    fast = tagged_features(tagged)
    end = time.perf_counter()
    np.testing.assert_allclose(fast, plain)
    ratio = (middle - start) / (end - middle)
    print(f"{PAIRS / (end - middle):,.0f} pairs a second, {ratio:.0f} times as fast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
