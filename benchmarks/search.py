"""Confirmed hard paraphrases per CPU minute, beside another checkout of Sánh in the same run.

Each version searches its own copy of a mined workspace on one core, with an empty cache, and with
the time for loading its models left out. The workspace must be one that both versions open, so
mine it with the older one. Both sets of finds are then read by one judge, this version's reader.

git worktree add ../sanh-a018bd4 a018bd4
python -m benchmarks.search WORKSPACE ../sanh-a018bd4 [CPU MINUTES]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus.records import Pair
from model.entailment.judging import DEFAULT_MODEL
from model.entailment.reader import EntailmentReader

RANKS = (100, 300, 1000)
# Runs in either version. It notes the order in which pairs were read, by watching what is stored.
SEARCH = """
import json, sqlite3, sys, time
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
home, order = Path(sys.argv[1]), {}
workspace = open_home(home)
load_pretrained(AutoModel, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
load_entailment_model(DEFAULT_MODEL)
database = sqlite3.connect(home / "sanh.db")
READ = '''SELECT p.id, a.text, b.text, p.wor, r.meaning
FROM readings r JOIN pairs p ON p.id = r.pair_id
JOIN sentences a ON a.id = p.sentence1_id JOIN sentences b ON b.id = p.sentence2_id
WHERE r.contradiction IS NOT NULL'''
def note(*_progress):
    order.update((row[0], row[1:]) for row in database.execute(READ))
run = run_funnel(workspace, seconds=60 * float(sys.argv[2]), progress=note, clock=time.process_time)
note()
print(json.dumps({"seconds": run.seconds, "read": list(order.values())}))
"""


def search(code: Path, workspace: Path, minutes: float, scratch: Path) -> dict:
    home = shutil.copytree(workspace, scratch / "home")
    own = {"PYTHONPATH": str(code), "SANH_CACHE": str(scratch / "cache"), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-c", SEARCH, str(home), str(minutes)]
    return json.loads(subprocess.check_output(command, env=os.environ | own))


def report(name: str, run: dict) -> tuple[float, float]:
    """Print a run's yield, and return its finds a minute by its own verdict and by the judge's."""
    low = [row for row in run["read"] if row[2] < 0.35]
    finds = [Pair(first, second) for first, second, _wor, meaning in low if meaning >= 0.5]
    upheld = sum(verdict.meaning >= 0.5 for verdict in EntailmentReader(DEFAULT_MODEL).read(finds))
    minutes = run["seconds"] / 60
    print(
        f"{name}: read {len(run['read'])} pairs in {minutes:.1f} CPU minutes, {len(low)} of low "
        f"overlap. Confirmed {len(finds)} ({len(finds) / minutes:.1f} a minute), of which the "
        f"judge upholds {upheld} ({upheld / minutes:.1f} a minute)."
    )
    for rank in (rank for rank in RANKS if rank <= len(low)):
        print(f"  {sum(row[3] >= 0.5 for row in low[:rank])} among the first {rank}", flush=True)
    return len(finds) / minutes, upheld / minutes


def main(workspace: str, older: str, minutes: str = "10") -> None:
    rates = []
    for name, code in (("this version", Path(__file__).parents[1]), (older, Path(older).resolve())):
        with tempfile.TemporaryDirectory() as scratch:
            rates.append(report(name, search(code, Path(workspace), float(minutes), Path(scratch))))
    for name, new, old in zip(("own verdicts", "one judge"), *rates, strict=True):
        print(f"By {name}: {new / old:.1f} times as many.")


if __name__ == "__main__":
    main(*sys.argv[1:])
