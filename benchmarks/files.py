"""Importing and exporting 50,000 pairs, and a million.

python -m benchmarks.files
"""

import tempfile
from pathlib import Path

from benchmarks.running import timed
from benchmarks.synthetic import made_up_pairs, write_rows


def main(folder: Path) -> None:
    for size, per_topic in ((50_000, 2), (50_000, 10), (1_000_000, 20)):
        home, pairs = folder / str(per_topic), made_up_pairs(size, sentences_per_topic=per_topic)
        rows = ((*pair, n % 2) for n, pair in enumerate(pairs))
        source = write_rows(folder / "in.tsv", "sentence1 sentence2 label", rows)
        timed(
            home,
            "import",
            "pairs",
            write_rows(folder / "a.tsv", "sentence1 sentence2", made_up_pairs(1)),
        )
        run = timed(home, "import", "pairs", source)
        print(f"{size:,} pairs, {per_topic - 1} a sentence: import {run}", flush=True)
        for name in ("out.tsv", "out.parquet"):
            run = timed(home, "export", "pairs", folder / name)
            assert run.result["written"] == size
            print(f"{size:,} pairs: export {name} {run}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
