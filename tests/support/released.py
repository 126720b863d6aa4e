"""Writes the fixture of the newest format: `python -m tests.support.released`.

It holds a little of everything that users store: relations, rulings, written pairs, open rounds,
models, a release and a token.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from corpus.accounts import tokens
from corpus.workspace.opening import open_home
from db import schema
from tests.support.labelling import add_people, pairs_of, rule, send, take
from tests.support.writing import take_tasks, write, writing_round

ANSWERS = ["same", "first_says_more", "nearly_same", "different", "contradiction", "both_add"]


def sanh(home, *arguments):
    command = [sys.executable, "-P", "-m", "annotator", "--home", home, *arguments]
    subprocess.run(list(map(str, command)), check=True)


def label(workspace, team, lead):
    """Label every pair of the open round. The second person differs on each ninth."""
    for person in team:
        while tickets := take(workspace, person, 20):
            for ticket, pair in zip(tickets, pairs_of(workspace, tickets), strict=True):
                differs = person is team[1] and pair % 9 == 0
                send(workspace, person, ticket, ANSWERS[(pair + differs) % len(ANSWERS)])
                if differs and pair % 2:
                    rule(workspace, lead, pair, 1, relation="same")


def fill(home):
    sanh(home, "demo")
    with closing(open_home(home)) as workspace:
        [lead] = add_people(workspace, "L", role="administrator")
        team = add_people(workspace, "A", "B", "C")
        sanh(home, "round", "open", "--size", 90, "--strategy", "random", "--seed", 0)
        label(workspace, team[:2], lead)
        sanh(home, "round", "close")
        writing_round(workspace, "twist", 6, team[2:])
        for task in take_tasks(workspace, team[2], 4):
            write(workspace, team[2], task, f"Không phải {task.sentence2}")
        sanh(home, "round", "open", "--size", 20, "--seed", 0)
        send(workspace, team[0], take(workspace, team[0])[0], "contradiction")
        (home / "token.txt").write_text(tokens.create_api_token(workspace, lead.id, name="test"))
    sanh(home, "train", "--model", "evidence")
    sanh(home, "train", "--model", "svm")
    sanh(home, "score", "--model", "svm")
    sanh(home, "release", "v1")


if __name__ == "__main__":
    fixture = Path(__file__).parents[1] / "released" / schema.known_revisions()[-1]
    fixture.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        fill(home := Path(folder))
        for table in ("pairs", "labels", "candidates"):
            sanh(home, "export", table, fixture / f"{table}.tsv")
        shutil.make_archive(str(fixture / "workspace"), "zip", home)
