"""`sanh compare` on vnPara, with the kept corpus of `benchmarks.hard_corpus` as the new pairs.

python -m benchmarks.comparison FOLDER    FOLDER gets the workspace and the tables
"""

import sys
from pathlib import Path

from benchmarks.hard_corpus import kept_corpus
from benchmarks.real_data import data_folder
from benchmarks.running import timed
from tests.support.tables import write_tsv

COLUMNS = ("sentence1", "sentence2", "relation", "group", "split")


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    home = folder / "home"
    rows = [(p.sentence1, p.sentence2, r["reading"], p.group, p.split) for r, p in kept_corpus()]
    timed(home, "resources", "--from", data_folder())
    timed(home, "import", "pairs", data_folder() / "vnpara")
    timed(home, "import", "pairs", write_tsv(folder / "new.tsv", rows, COLUMNS))
    print(timed(home, "compare", "--out", folder / "tables"))
    print((folder / "tables" / "tables.md").read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
