"""Importing and exporting 50,000 pairs and a million, and refusing files that are too large.

python -m benchmarks.files [small] [large] [refusals]
"""

import sys
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.running import timed
from benchmarks.synthetic import made_up_pairs, write_rows
from corpus.formats.limits import MAX_ROWS

# How many pairs, and how many sentences of one topic are all paired with each other.
SIZES = {"small": [(50_000, 2), (50_000, 10)], "large": [(1_000_000, 2)]}


def round_trip(folder: Path, size: int, per_topic: int) -> None:
    home = folder / f"{size}-{per_topic}"
    pairs = made_up_pairs(size, sentences_per_topic=per_topic)
    rows = ((*pair, n % 2) for n, pair in enumerate(pairs))
    source = write_rows(folder / "in.tsv", "sentence1 sentence2 label", rows)
    first = write_rows(folder / "first.tsv", "sentence1 sentence2", iter([("Một.", "Hai.")]))
    timed(home, "import", "pairs", first)
    imported = timed(home, "import", "pairs", source)
    print(f"{size:,} pairs, {per_topic - 1} a sentence: import {imported}", flush=True)
    for name in ("out.tsv", "out.parquet"):
        run = timed(home, "export", "pairs", folder / name)
        assert run.result["written"] == size
        print(f"{size:,} pairs: export {name} {run}", flush=True)
    run = timed(home, "import", "undo", timed(home, "import", "list").result["imports"][0]["id"])
    assert run.result["pairs"] == size
    print(f"{size:,} pairs: undo {run}", flush=True)


def oversized_files(folder: Path) -> Iterator[Path]:
    [pair] = made_up_pairs(1)
    yield write_rows(folder / "rows.tsv", "sentence1 sentence2", repeat(pair, MAX_ROWS + 1))
    yield write_rows(folder / "line.tsv", "sentence1 sentence2", iter([("xe " * 17_000_000, "")]))
    (folder / "line.jsonl").write_text('{"sentence1": "' + "xe " * 17_000_000 + '"}')
    yield folder / "line.jsonl"
    with (
        zipfile.ZipFile(folder / "newlines.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("pairs.tsv", "w") as file,
    ):
        file.writelines(repeat(b"\n" * 1_000_000, 450))
    yield folder / "newlines.zip"
    column = pa.DictionaryArray.from_arrays(pa.repeat(0, 1_900_000), [pair[0] * 30])
    table = pa.table({"sentence1": column, "sentence2": column})
    pq.write_table(table, folder / "long-rows.parquet", compression="zstd", store_schema=False)
    yield folder / "long-rows.parquet"


def main(folder: Path, parts: list[str]) -> None:
    for part in parts:
        for size, per_topic in SIZES.get(part, ()):
            round_trip(folder, size, per_topic)
    if "refusals" in parts:
        for path in oversized_files(folder):
            run = timed(folder / "unused", "import", "pairs", path, refused=True)
            print(f"{path.name}, {path.stat().st_size:,} bytes: refused in {run}", flush=True)
            path.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:] or [*SIZES, "refusals"])
