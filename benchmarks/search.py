"""Hard paraphrases found per CPU minute, beside another checkout of Sánh in the same run.

git worktree add ../sanh-a018bd4 a018bd4
python -m benchmarks.search speed FOLDER ../sanh-a018bd4 [CPU MINUTES]
python -m benchmarks.search ranks FOLDER      how this version's yield falls, up to rank 1,000

The older version mines the odd events of ViMs, on which nothing was tuned. Each version then
searches a copy on one core with an empty cache, and the loading of models is left out. A search
that FOLDER already holds is not run again.

Finds without a reading in data/search_finds.tsv are shuffled into FOLDER/to-read.tsv. Read them by
the guideline, and add a line for each to that table.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.labelled import PARAPHRASES, read_table, sentence_hash
from benchmarks.real_data import vims_half
from corpus.pairs.bands import LOW_OVERLAP

HERE = Path(__file__).parents[1]
RANKS = (100, 300, 1000)
# Runs in either version. It notes the order in which pairs are read, by watching what is stored.
SEARCH = f"""
import json, sqlite3, sys, time
from contextlib import suppress
from pathlib import Path
from transformers import AutoModel
from model.entailment.inference import load_entailment_model, load_pretrained
from model.entailment.judging import DEFAULT_MODEL
from model.funnel.run import run_funnel
try:
    from corpus.workspace.opening import open_home
except ImportError:
    from corpus.workspace import Workspace
    open_home = Workspace.open
home, seconds, order = Path(sys.argv[1]), 60 * float(sys.argv[2]), dict()
workspace = open_home(home)
load_pretrained(AutoModel, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
load_entailment_model(DEFAULT_MODEL)
database = sqlite3.connect(home / "sanh.db")
READ = '''SELECT p.id, a.text, b.text, r.meaning FROM readings r CROSS JOIN pairs p
ON p.id = r.pair_id JOIN sentences a ON a.id = p.sentence1_id JOIN sentences b
ON b.id = p.sentence2_id WHERE r.contradiction IS NOT NULL AND p.wor < {LOW_OVERLAP}'''
def note(*_progress):
    order.update((row[0], row[1:]) for row in database.execute(READ))
    if len(order) >= {RANKS[-1]} and sys.argv[3] == "ranks":
        raise SystemExit
with suppress(SystemExit):
    seconds = run_funnel(workspace, seconds=seconds, progress=note, clock=time.process_time).seconds
    note()
print(json.dumps([seconds / 60, list(order.values())]))
"""


class Read(NamedTuple):
    """A pair of low overlap that a search has read, with its probability of a paraphrase."""

    sentence1: str
    sentence2: str
    meaning: float

    @property
    def hashes(self) -> tuple[str, str]:
        return sentence_hash(self.sentence1), sentence_hash(self.sentence2)


def python_in(code: Path, *arguments: object, **variables: str) -> bytes:
    own = {"PYTHONPATH": str(code.resolve()), "OMP_NUM_THREADS": "1"} | variables
    command = [sys.executable, "-P", *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | own)


def mine(folder: Path, code: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    articles = folder / "articles.jsonl"
    articles.write_text("\n".join(map(json.dumps, vims_half("odd"))), encoding="utf-8")
    if not (folder / "mined").exists():
        for step in (("import", "articles", articles), ("mine",)):
            python_in(code, "-m", "annotator", "--home", folder / "mined", *step)


def search(folder: Path, name: str, code: Path, minutes: float) -> tuple[float, list[Read]]:
    """Return the CPU minutes used, and what was read, in order."""
    if not (kept := folder / f"{name}.json").exists():
        home = shutil.copytree(folder / "mined", folder / name)
        # Ranks do not depend on speed, so that search may use the user's cache.
        cache = {} if name == "ranks" else {"SANH_CACHE": str(home / "cache")}
        kept.write_bytes(python_in(code, "-c", SEARCH, home, minutes, name, **cache))
    used, read = json.loads(kept.read_bytes())
    return used, [Read(*row) for row in read]


def count(read: list[Read], unread: set[Read]) -> tuple[int, int]:
    """Count the pairs that the search confirms, and those of them that read as paraphrases."""
    known = {
        (row["hash1"], row["hash2"]): row["relation"] for row in read_table("search_finds.tsv")
    }
    finds = [one for one in read if one.meaning >= 0.5]
    unread.update(one._replace(meaning=1) for one in finds if one.hashes not in known)
    return len(finds), sum(known.get(one.hashes) in PARAPHRASES for one in finds)


def speed(folder: Path, unread: set[Read], older: str, minutes: str = "5") -> None:
    mine(folder, Path(older))
    versions, rates = {"this": HERE, "older": Path(older)}, []
    # At the same time, so that a busy machine slows both alike.
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda name: search(folder, name, versions[name], float(minutes)), versions)
    for name, (used, read) in zip(versions, runs, strict=True):
        found, true = count(read, unread)
        rates.append((found / used, true / used))
        print(
            f"{name} version: {len(read)} pairs of low overlap in {used:.1f} CPU minutes, {found} "
            f"confirmed ({found / used:.1f} a minute), {true} read as such ({true / used:.1f})"
        )
    for name, new, old in zip(("Confirmed", "Read as such"), *rates, strict=True):
        print(f"{name}: {new / old:.1f} times as many" if old else f"{name}: no ratio")


def ranks(folder: Path, unread: set[Read]) -> None:
    mine(folder, HERE)
    _used, read = search(folder, "ranks", HERE, 120)
    for start, stop in zip((0, *RANKS), RANKS, strict=False):
        found, true = count(read[start:stop], unread)
        print(f"ranks {start + 1} to {stop}: {found} confirmed, {true} read as such")


def main(what: str, folder: str, *options: str) -> None:
    unread: set[Read] = set()
    {"speed": speed, "ranks": ranks}[what](Path(folder), unread, *options)
    with Path(folder, "to-read.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(sorted((*r.hashes, *r[:2]) for r in unread))
    print(f"{len(unread)} finds have no reading yet, and count as wrong.")


if __name__ == "__main__":
    main(*sys.argv[1:])
