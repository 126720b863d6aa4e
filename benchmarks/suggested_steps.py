"""The corpus that a lead gets who only takes the suggested steps, with simulated people.

python -m benchmarks.suggested_steps WORKSPACE [--size 3000] [--annotators 3]

WORKSPACE is mined and has no people yet. It is copied, and neither crawled nor searched any
further. `tests/support/lab.py` says how the labels are drawn.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from annotator.operations.forecast import set_target
from corpus.reports.audit import audit_workspace
from corpus.workspace.opening import open_home
from tests.support.lab import Lab


def simulate(home: Path, size: int, annotators: int, seed: int) -> None:
    workspace = open_home(home)
    lab = Lab(workspace, [f"Annotator {n + 1}" for n in range(annotators)], seed=seed)
    set_target(lab.call, {"size": size})
    print("step          pairs  paraphrases   hard   AUC  labels needed  articles needed")
    for suggested in lab.steps(500):
        if (now := suggested.forecast) and not suggested.next.under_way:
            print(
                f"{suggested.next.step:<12}{now.corpus.labelled:>7}{now.corpus.paraphrases:>13}"
                f"{now.corpus.hard:>7}{now.overlap_auc or 0:>6.2f}{now.labels_needed:>15}"
                f"{now.articles_needed:>17}",
                flush=True,
            )
    audit = audit_workspace(workspace)
    print("by origin:", audit.by_origin)
    print("by overlap:", audit.by_overlap)
    for name in ("copy_share", "overlap_auc", "origin_auc", "paraphrase_share", "hard_share"):
        print(f"{name}: {getattr(audit, name):.3f}")
    workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--size", type=int, default=3000)
    parser.add_argument("--annotators", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the result")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = given.keep or Path(folder, "workspace")
        shutil.copytree(given.workspace, home)
        simulate(home, given.size, given.annotators, given.seed)


if __name__ == "__main__":
    main()
