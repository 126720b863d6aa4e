"""The Siamese model scoring the candidates of ViMs, beside an older version of Sánh.

python -m benchmarks.siamese OLDER [EVERY]

OLDER is a checkout of that version. With EVERY, only one event in so many is mined. Each version
scores once with nothing cached, and once more with its tags and vectors, as after a retraining.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.real_data import data_folder, vims_articles, write_articles
from benchmarks.running import HERE, python_in
from corpus.formats.reading import read_pairs
from tests.support.tables import write_tsv

TRAINING_PAIRS = 100


def sanh(code: Path, home: Path, cache: Path, *arguments: object) -> dict[str, int]:
    command = ("-m", "annotator", "--home", home, *arguments, "--json")
    return dict(json.loads(python_in(code, *command, SANH_CACHE=str(cache))))


def main(folder: Path, older: Path, every: int = 1) -> None:
    chosen = [one for one in vims_articles() if int(one["event"].rpartition("_")[2]) % every == 0]
    mined, shared = folder / "mined", folder / "cache"
    sanh(older, mined, shared, "import", "articles", write_articles(folder / "a.jsonl", chosen))
    sanh(older, mined, shared, "mine")
    sanh(older, mined, shared, "resources", "--from", data_folder())
    vnpara = read_pairs(data_folder() / "vnpara").pairs
    rows = ((p.sentence1, p.sentence2, p.label) for p in vnpara[:: len(vnpara) // TRAINING_PAIRS])
    training = write_tsv(folder / "training.tsv", rows)
    seconds = {}
    for version, code in (("older", older), ("this", HERE)):
        trained = shutil.copytree(mined, folder / version)
        sanh(code, trained, shared, "train", training, "--model", "siamese")
        for state in ("nothing cached", "cached"):
            home, cache = (
                shutil.copytree(trained, folder / f"{version} {state}"),
                folder / f"{version} cache",
            )
            began, used = time.perf_counter(), sum(os.times()[2:4])
            scored = sanh(code, home, cache, "score", "--model", "siamese")["scored"]
            seconds[version, state] = cpu = sum(os.times()[2:4]) - used
            print(
                f"{version} version, {state}: {scored:,} candidates in {cpu:.0f} s of CPU "
                f"({time.perf_counter() - began:.0f} s), {seconds['older', state] / cpu:.1f} times "
                "as fast as the older",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), Path(sys.argv[1]), *map(int, sys.argv[2:]))
