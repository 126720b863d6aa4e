"""How well the forecast tells the days that remain, for simulated teams of unequal speed.

python -m benchmarks.forecast WORKSPACE [--size 600]

WORKSPACE is mined and has no people yet. Each team works on a copy of it, day by day, until the
target is reached. A writing task costs them 8 labels' time, where the forecast assumes 5.
"""

import argparse
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median
from unittest.mock import patch

from annotator.operations.forecast import set_target
from corpus.workspace.opening import open_home
from tests.support.lab import SlowLab

TEAMS = ((80, 80), (300, 40), (200, 50, 20))


def simulate(home: Path, speeds: tuple[int, ...], size: int) -> str:
    with closing(open_home(home)) as workspace:
        lab = SlowLab(
            workspace, {f"A{n}": speed for n, speed in enumerate(speeds)}, labels_a_task=8
        )
        set_target(lab.call, {"size": size})
        told = {}
        with patch("time.time", lab.clock):
            for suggested in lab.steps(2000):
                if (now := suggested.forecast) is None or now.reached:
                    break
                if now.days is not None and now.yield_pairs >= 100 and now.labels_a_day:
                    told[lab.day] = now.days
    ratios = [days / (lab.day - day) for day, days in told.items() if day < lab.day]
    spread = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    return f"| {', '.join(map(str, speeds))} | {lab.day} | {spread} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--size", type=int, default=600)
    given = parser.parse_args()
    print("| labels a day | days | forecast / actual |")
    for speeds in TEAMS:
        with tempfile.TemporaryDirectory() as folder:
            home = shutil.copytree(given.workspace, Path(folder, "workspace"))
            print(simulate(home, speeds, given.size), flush=True)


if __name__ == "__main__":
    main()
