"""Searching 200,000 pairs, before and after their sentences are indexed.

python -m benchmarks.browsing
"""

import tempfile
import time
from pathlib import Path

from benchmarks.running import timed
from benchmarks.synthetic import made_up_pairs, write_rows
from corpus.accounts.people import add_person
from corpus.pairs.text_search import index_sentences
from corpus.records import no_progress
from corpus.reports.browsing import Search, search_pairs
from corpus.workspace.opening import open_home

PAIRS = 200_000
RARE = ("Bà con ở Đông Mây trồng chè.", "Chè là cây chính của xã.")
SEARCHES = [
    *(Search(text=text) for text in ("dong may", "Dong Mây", "Đong Mây", "xyz", "nguoi", "người")),
    Search(text="#106"),
    Search(flagged=True),
    Search(label=1),
]


def main(folder: Path) -> None:
    rows = ((*pair, n % 2) for n, pair in enumerate([*made_up_pairs(PAIRS - 1), RARE]))
    timed(
        folder / "home",
        "import",
        "pairs",
        write_rows(folder / "in.tsv", "sentence1 sentence2 label", rows),
    )
    workspace = open_home(folder / "home")
    reader = add_person(workspace, "Reader", role="adjudicator")
    for indexed in (False, True):
        if indexed:
            began = time.process_time()
            index_sentences(workspace, no_progress)
            print(f"indexing: {time.process_time() - began:.1f} s of CPU")
        for search in SEARCHES:
            began = time.process_time()
            found = search_pairs(workspace, reader.id, search, limit=20, count_to=10_000)
            asked = search.model_dump(exclude_defaults=True)
            print(f"{asked}: {found.count:,} in {time.process_time() - began:.3f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
