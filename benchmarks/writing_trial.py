"""The suggested steps after the default round: 150 written pairs, and the round that checks them.

python -m benchmarks.writing_trial tasks FOLDER    label the first round, and open writing rounds
python -m benchmarks.writing_trial send FOLDER     send the written pairs, and go on
python -m benchmarks.writing_trial record FOLDER   keep the readings, and give the figures
python -m benchmarks.writing_trial figures         give the kept figures again

FOLDER is that of `benchmarks.default_round` on the odd events. Three annotators work through the
API. Their tasks are in FOLDER/writing/to-write.jsonl. Answer them in written.jsonl beside it, each
with its `ticket` and the sentences that you changed, or with `"skip": true`. `send` lists the
tasks that remain. When there are none, it opens the next round, which is read like the first.
"""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.default_round import SIZE, figures, list_for_reading, record
from benchmarks.labelled import PARAPHRASES, read_table, sentence_hash
from benchmarks.running import timed
from corpus.accounts.people import find_person
from corpus.labelling.queue import MOST_HELD
from corpus.labelling.rounds import get_round
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.relations import flipped, label_of
from corpus.workspace import Workspace
from corpus.workspace.opening import open_home
from corpus.writing.kinds import KINDS
from model.selection.filling import add_batch
from tests.support.lab import joined
from tests.support.serving import client_for

FIRST_ROUND, SECOND_ROUND = "default_round_odd.tsv", "writing_trial.tsv"
TEAM = ("A", "B", "C")


def post(workspace: Workspace, name: str, path: str, **body: Any) -> Any:
    reply = client_for(workspace, find_person(workspace, name)).post(f"/api/v1{path}", json=body)
    return reply.raise_for_status().json()


def label_first_round(workspace: Workspace) -> None:
    """Have two annotators both give the kept readings, and discard the broken pairs."""
    read = {}
    for row in read_table(FIRST_ROUND):
        relation = {"copy": "same", "broken": None}.get(row["reading"], row["reading"])
        read[row["hash1"], row["hash2"]] = relation
        read[row["hash2"], row["hash1"]] = relation and flipped(relation)
    for name in TEAM[:2]:
        while tasks := post(workspace, name, "/queue", count=MOST_HELD)["pairs"]:
            answers = []
            for task in tasks:
                relation = read[sentence_hash(task["sentence1"]), sentence_hash(task["sentence2"])]
                answer = ("no", "yes")[label_of(relation)] if relation else "broken"
                ids = {"op_id": uuid4().hex, "ticket": task["ticket"]}
                answers.append(ids | {"answer": answer, "relation": relation})
            post(workspace, name, "/labels", answers=answers)
    while cases := post(workspace, "Lead", "/cases", count=MOST_HELD)["pairs"]:
        rulings = [{"op_id": uuid4().hex, "pair": c["pair"], "answer": "discard"} for c in cases]
        post(workspace, "Lead", "/rulings", answers=rulings)


def take_tasks(workspace: Workspace, folder: Path) -> int:
    tasks = [
        task | {"writer": name}
        for name in TEAM
        for task in post(workspace, name, "/writing/queue", count=MOST_HELD)["tasks"]
    ]
    lines = [json.dumps(task, ensure_ascii=False) + "\n" for task in tasks]
    (folder / "to-write.jsonl").write_text("".join(lines), encoding="utf-8")
    print(f"{len(tasks)} tasks in {folder / 'to-write.jsonl'}")
    return len(tasks)


def start(folder: Path) -> None:
    home = shutil.copytree(folder.parent / "round", folder / "workspace")
    with closing(open_home(home)) as workspace:
        joined(workspace, "Lead", "administrator")
        for name in TEAM:
            joined(workspace, name)
        label_first_round(workspace)
        print([one["name"] for one in timed(home, "round", "next").result["rounds"]])
        take_tasks(workspace, folder)


def send(folder: Path) -> None:
    tasks, written = (
        {one["ticket"]: one for one in map(json.loads, path.read_text("utf-8").splitlines())}
        for path in (folder / "to-write.jsonl", folder / "written.jsonl")
    )
    with closing(open_home(folder / "workspace")) as workspace:
        for ticket in filter(written.__contains__, tasks):
            task = tasks[ticket]
            answer = {key: task[key] for key in ("sentence1", "sentence2")} | written[ticket]
            sent = [answer | {"op_id": uuid4().hex}]
            [receipt] = post(workspace, task["writer"], "/writing", answers=sent)["receipts"]
            if answer.get("skip") or receipt["status"] != "saved":
                print(task["kind"], "skipped" if answer.get("skip") else receipt)
        if take_tasks(workspace, folder):
            return
        [opened] = timed(workspace.home, "round", "next").result["rounds"]
        second = get_round(workspace, opened["id"])
        add_batch(workspace, second, SIZE - second.queued, seed=1)
        list_for_reading(workspace, second.id, folder, SECOND_ROUND, seed=0)


def report() -> None:
    first, second = read_table(FIRST_ROUND), read_table(SECOND_ROUND)
    written = [row for row in second if row["strategy"] in KINDS]
    for name, kind in KINDS.items():
        rows = [row for row in written if row["strategy"] == name]
        confirmed = [
            float(row["wor"])
            for row in rows
            if row["reading"] != "broken"
            and (row["reading"] in (*PARAPHRASES, "copy")) == kind.intended_label
        ]
        hard = [
            w for w in confirmed if (w < LOW_OVERLAP if kind.intended_label else w > HIGH_OVERLAP)
        ]
        print(f"{name}: {len(rows)} written, {len(confirmed)} confirmed, {len(hard)} of those hard")
    for title, rows in (("with the written pairs", written), ("with all of the second", second)):
        print(f"\nThe first round {title}:")
        figures(first + rows)


def main(step: str, folder: str = "default-round") -> None:
    own = Path(folder, "writing")
    if step in ("tasks", "send"):
        return (start if step == "tasks" else send)(own)
    if step == "record":
        record(own, SECOND_ROUND)
    return report()


if __name__ == "__main__":
    main(*sys.argv[1:])
