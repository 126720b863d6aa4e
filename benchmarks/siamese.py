"""The time that the Siamese model takes to score the candidates of ViMs.

python -m benchmarks.siamese [EVERY]

With EVERY, only one event in so many is mined. The model scores once with nothing cached, and once
more with its tags and vectors, as after a retraining.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.real_data import data_folder, vims_articles, write_articles
from benchmarks.running import timed
from corpus.formats.reading import read_pairs
from tests.support.tables import write_tsv

TRAINING_PAIRS = 100


def main(folder: Path, every: int = 1) -> None:
    home, os.environ["SANH_CACHE"] = folder / "home", str(folder / "training cache")
    chosen = [one for one in vims_articles() if int(one["event"].rpartition("_")[2]) % every == 0]
    timed(home, "import", "articles", write_articles(folder / "articles.jsonl", chosen))
    timed(home, "mine")
    timed(home, "resources", "--from", data_folder())
    vnpara = read_pairs(data_folder() / "vnpara").pairs
    rows = ((p.sentence1, p.sentence2, p.label) for p in vnpara[:: len(vnpara) // TRAINING_PAIRS])
    timed(home, "train", write_tsv(folder / "training.tsv", rows), "--model", "siamese")
    os.environ["SANH_CACHE"] = str(folder / "scoring cache")
    for state in ("nothing cached", "cached"):
        run = timed(shutil.copytree(home, folder / state), "score", "--model", "siamese")
        print(f"{state}: {run.result['scored']:,} candidates in {run}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
