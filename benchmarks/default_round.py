"""What the README's steps put into a first round of 300, on half of ViMs's events.

python -m benchmarks.default_round open odd FOLDER     import, mine, search, and open the round
python -m benchmarks.default_round record odd FOLDER   keep the readings, and give the figures
python -m benchmarks.default_round figures odd         give the figures of the kept round again

`open` writes FOLDER/to-read.tsv: the pairs that have no reading yet, shuffled and without scores or
strategies. Read them by the guideline into FOLDER/read.tsv, a line for each: its number, a tab, and
a relation, `copy` for a near-identical pair, or `broken`. The selection is tuned on the even events
only. A FOLDER that has a workspace in `searched/` is not searched again.
"""

import argparse
import csv
import json
import random
import shutil
from collections import Counter
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.labelled import DATA, PARAPHRASES, read_table, sentence_hash
from benchmarks.real_data import vims_half
from benchmarks.running import timed
from corpus.labelling.rounds import get_round
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP, NEAR_COPY
from corpus.pairs.final_labels import select_pairs
from corpus.relations import RELATIONS
from corpus.workspace import Workspace
from corpus.workspace.opening import open_home
from corpus.writing.kinds import KINDS
from db.tables.labelling import round_items
from db.tables.pairs import pairs
from model.features.evidence import length_ratio
from model.selection.filling import add_batch

SIZE = 300
Row = dict[str, str]


def search(home: Path, events: str, minutes: float) -> None:
    articles = home.with_name("articles.jsonl")
    with articles.open("w", encoding="utf-8") as file:
        for article in vims_half(events):
            print(json.dumps(article), file=file)
    for step in (("import", "articles", articles), ("mine",), ("funnel", "--minutes", minutes)):
        print(step[0], timed(home, *step), flush=True)


def open_round(folder: Path, events: str, seed: int) -> None:
    """Open the round on a copy of the searched workspace, and fill it as the app would."""
    home = folder / "round"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(folder / "searched", home)
    run = timed(home, "round", "open", "--size", SIZE, "--seed", seed)
    print("round open", run)
    workspace = open_home(home)
    opened = get_round(workspace, run.result["id"])
    add_batch(workspace, opened, SIZE - opened.queued, seed=seed + 1)
    list_for_reading(workspace, opened.id, folder, _kept(events), seed)
    workspace.close()


def list_for_reading(
    workspace: Workspace, round_id: int, folder: Path, kept: str, seed: int
) -> None:
    """Write what is known of a full round to round.tsv, and its unread pairs to to-read.tsv."""
    query = select_pairs(round_items.c.strategy, pairs.c.kind).join(
        round_items, round_items.c.pair_id == pairs.c.id
    )
    query = query.where(round_items.c.round_id == round_id).order_by(pairs.c.id)
    with workspace.read() as connection:
        found = list(connection.execute(query))
    assert len(found) == SIZE
    random.Random(seed).shuffle(found)
    earlier = [*_rows(DATA / kept), *_rows(folder / "earlier.tsv")]
    known, rows, unread = {(r["hash1"], r["hash2"]): r["reading"] for r in earlier}, [], []
    for number, pair in enumerate(found, 1):
        hashes = sentence_hash(pair.sentence1), sentence_hash(pair.sentence2)
        lengths = length_ratio(pair.sentence1, pair.sentence2)
        strategy = pair.kind if pair.kind in KINDS else pair.strategy
        rows.append(
            {"n": str(number), "hash1": hashes[0], "hash2": hashes[1], "wor": f"{pair.wor:.4f}"}
            | {"lengths": f"{lengths:.3f}", "split": pair.split}
            | {"strategy": strategy, "reading": known.get(hashes, "")}
        )
        if hashes not in known:
            unread.append(f"{number}\t{pair.sentence1}\t{pair.sentence2}\n")
    _write(folder / "round.tsv", rows)
    (folder / "to-read.tsv").write_text("".join(unread), encoding="utf-8")
    (folder / "read.tsv").write_text("", encoding="utf-8")
    print(f"{len(unread)} pairs to read in {folder / 'to-read.tsv'}")


def record(folder: Path, kept: str) -> None:
    lines = (folder / "read.tsv").read_text(encoding="utf-8").splitlines()
    read = dict(line.split() for line in lines if line.strip())
    rows = [r | {"reading": read.get(r["n"], r["reading"])} for r in _rows(folder / "round.tsv")]
    if wrong := [row["n"] for row in rows if row["reading"] not in (*RELATIONS, "copy", "broken")]:
        raise SystemExit(f"These pairs have no reading, or an unknown one: {', '.join(wrong)}")
    _write(DATA / kept, rows)
    # Rounds that were opened on the way are not kept, but nobody need read their pairs twice.
    _write(folder / "earlier.tsv", [*_rows(folder / "earlier.tsv"), *rows])


def figures(rows: list[Row]) -> None:
    rows = [row | {"band": _band(row)} for row in rows]
    yes = [row for row in rows if row["reading"] in (*PARAPHRASES, "copy")]
    copies = [row for row in yes if row["reading"] == "copy" or float(row["wor"]) > NEAR_COPY]
    judged = [row for row in rows if row["reading"] != "broken"]
    labels = [int(row in yes) for row in judged]
    print(f"paraphrases: {len(yes)} of {len(rows)}, {len(yes) / len(rows):.1%}")
    print(f"near-copies: {len(copies)}, {len(copies) / len(rows):.1%}")
    for name in ("band", "split", "strategy"):
        total, found = (Counter(row[name] for row in some) for some in (rows, yes))
        print(f"by {name}:", ", ".join(f"{k} {found[k]} of {n}" for k, n in sorted(total.items())))
    print("readings:", dict(Counter(row["reading"] for row in rows).most_common()))
    steps = Counter(int(float(row["wor"]) / 0.025) for row in rows)
    print(f"in the fullest 0.025 of overlap: {max(steps.values()) / len(rows):.1%}")
    for column in ("wor", "lengths"):
        print(f"AUC of {column}: {roc_auc_score(labels, [float(r[column]) for r in judged]):.3f}")


def _band(row: Row) -> str:
    wor = float(row["wor"])
    return "low" if wor < LOW_OVERLAP else "high" if wor > HIGH_OVERLAP else "middle"


def _kept(events: str) -> str:
    return f"default_round_{events}.tsv"


def _rows(path: Path) -> list[Row]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return list(csv.DictReader(lines, delimiter="\t"))


def _write(path: Path, rows: list[Row]) -> None:
    lines = ["\t".join(cells) + "\n" for cells in [rows[0], *(row.values() for row in rows)]]
    path.write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("step", choices=["open", "record", "figures"])
    parser.add_argument("events", choices=["even", "odd"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path("default-round"))
    parser.add_argument("--minutes", type=float, default=30, help="how long to search")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.step == "open":
        given.folder.mkdir(parents=True, exist_ok=True)
        if not (given.folder / "searched").exists():
            search(given.folder / "searched", given.events, given.minutes)
        open_round(given.folder, given.events, given.seed)
        return
    if given.step == "record":
        record(given.folder, _kept(given.events))
    figures(read_table(_kept(given.events)))


if __name__ == "__main__":
    main()
