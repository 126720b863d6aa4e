"""The README's steps with the default settings on a day's news, with their times and memory.

python -m benchmarks.main_job FOLDER

It imports vnPara and all of Báo Mới, and searches for the full 30 minutes, unless FOLDER/searched
is there already. Nobody reads the round: both annotators answer as the search would.
"""

import shutil
import sys
from contextlib import closing
from pathlib import Path

from benchmarks.real_data import baomoi_articles, data_folder, write_articles
from benchmarks.running import timed
from benchmarks.team import Team
from corpus.workspace.opening import open_home


def step(home: Path, *arguments: object) -> None:
    run = timed(home, *arguments)
    counts = {name: value for name, value in run.result.items() if isinstance(value, int)}
    print(f"{' '.join(map(str, arguments[:2])):20} {run}  {counts}", flush=True)


def searched(folder: Path) -> Path:
    if not (home := folder / "searched").exists():
        folder.mkdir(parents=True, exist_ok=True)
        step(
            home, "import", "articles", write_articles(folder / "articles.jsonl", baomoi_articles())
        )
        step(home, "mine")
        step(home, "funnel")
    return home


def main(folder: Path) -> None:
    shutil.rmtree(home := folder / "main-job", ignore_errors=True)
    shutil.copytree(searched(folder), home)
    step(home, "import", "pairs", data_folder() / "vnpara")
    with closing(open_home(home)) as workspace:
        team = Team(workspace)
        step(home, "round", "open", "--size", 300)
        said = {row.id: (row.meaning or 0) >= 0.5 for row in team.queued()}
        team.label(lambda pair_id: "same" if said[pair_id] else "different")
    step(home, "retrain")
    step(home, "forecast")
    step(home, "export", "pairs", folder / "corpus.tsv")
    step(home, "release", "v1.0", "--licence", "CC BY 4.0")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
