"""The corpus that the suggested steps give in three rounds, on news that nothing was fitted on.

python -m benchmarks.hard_corpus FOLDER    go on until something must be read or written
python -m benchmarks.hard_corpus           give the figures of the kept corpus again

FOLDER is that of `benchmarks.main_job`, whose search it uses, without the fitted topics.
Read FOLDER/to-read.txt by the guideline into read.tsv: a line for each pair, with its number, a
tab and a relation or `broken`. Answer the tasks of to-write.txt in written.tsv: a line for each,
with its number, and after tabs both sentences, or `skip`. Keep the reader and the writer apart.
"""

import json
import random
import shutil
import sys
from collections import Counter
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz
from sklearn.metrics import average_precision_score
from sqlalchemy import select, update

from annotator.operations.base import Call
from annotator.operations.forecast import suggest_step, take_step
from benchmarks.labelled import DATA, news_sentences, read_table, sentence_hash
from benchmarks.main_job import searched, step
from benchmarks.real_data import fitted_articles
from benchmarks.team import Team
from corpus.labelling.rounds import list_rounds
from corpus.pairs.bands import LOW_OVERLAP
from corpus.pairs.final_labels import select_pairs
from corpus.pairs.squares import whole_squares
from corpus.pairs.withholding import JOINS_TWO_SPLITS
from corpus.records import Pair
from corpus.relations import label_of
from corpus.releases.recovery import edits
from corpus.reports.audit import audit_pairs
from corpus.reports.separation import auc
from corpus.reports.shortcuts import find_shortcuts, fit_shallow
from corpus.text.surface import surface_features
from corpus.workspace.jobs import cancel_job, list_jobs
from corpus.workspace.opening import open_home
from db.tables.news import occurrences
from db.tables.pairs import pairs
from model.scorers import make_scorer
from model.search.readiness import available_cosines
from tests.support.writing import take_tasks, write
from vietnamese.spelling import word_overlap

KEPT, ROUNDS = "hard_corpus.tsv", 3


def without_fitted_topics(home: Path) -> None:
    fitted = select(occurrences.c.sentence_id).where(
        occurrences.c.article_id.in_(fitted_articles())
    )
    seen = pairs.c.sentence1_id.in_(fitted) | pairs.c.sentence2_id.in_(fitted)
    with closing(open_home(home)) as workspace, workspace.write() as connection:
        connection.execute(update(pairs).where(seen).values(withheld=JOINS_TWO_SPLITS))


def answers(path: Path) -> dict[str, list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {number: rest for number, *rest in (line.split("\t") for line in lines if line)}


def number_of(pair_id: int) -> str:
    """Number a pair so that its age, and with that its origin, does not show."""
    return str(pair_id * 7919 % 999_983)


def label_round(team: Team, folder: Path) -> bool:
    read = answers(folder / "read.tsv")
    if unread := [row for row in team.queued() if number_of(row.id) not in read]:
        random.Random(0).shuffle(unread)
        lines = (f"{number_of(row.id)}\t{row.sentence1}\n\t{row.sentence2}\n" for row in unread)
        (folder / "to-read.txt").write_text("".join(lines), encoding="utf-8")
        print(f"{len(unread)} pairs to read")
        return False
    team.label(lambda pair_id: read[number_of(pair_id)][0])
    if len({row.round_id for row in team.queued()}) < ROUNDS:
        step(team.workspace.home, "retrain")
    return True


def write_tasks(team: Team, folder: Path) -> bool:
    written, waiting = answers(folder / "written.tsv"), []
    lacking = {one.name: one.size - one.queued for one in list_rounds(team.workspace)}
    for turn, person in enumerate(team.annotators):
        # A screen holds few tasks at a time, so two people would write half of a round each.
        own = {name: (count + 1 - turn) // 2 for name, count in lacking.items()}
        for task in take_tasks(team.workspace, person, 50):
            own[task.round] -= 1
            if own[task.round] < 0:
                continue
            if (answer := written.get(task.ticket[:6])) is None:
                waiting.append(task)
            elif answer == ["skip"]:
                write(team.workspace, person, task, skip=True)
            elif detail := write(team.workspace, person, task, answer[1], first=answer[0]).detail:
                raise SystemExit(f"{task.ticket[:6]}: {detail}")
    lines = (
        f"{t.ticket[:6]}\t{t.twist or t.kind}\t{t.sentence1}\n\t{t.sentence2}\n" for t in waiting
    )
    (folder / "to-write.txt").write_text("".join(lines), encoding="utf-8")
    print(f"{len(waiting)} tasks to write")
    return not waiting


def go_on(team: Team, folder: Path) -> bool:
    """Take the suggested steps, and say whether the last round is done. No crawl finds anything."""
    call = Call.on(team.workspace, team.lead)
    while True:
        suggested = suggest_step(call).next
        print("suggested:", suggested.step, flush=True)
        if suggested.under_way:
            if not {"label": label_round, "write": write_tasks}[suggested.step](team, folder):
                return False
        elif len({row.round_id for row in team.queued()}) == ROUNDS:
            return True
        else:
            take_step(call, {"step": suggested.step})
            for job in list_jobs(team.workspace, states=["waiting"]):
                cancel_job(team.workspace, job.id)


def keep(team: Team, folder: Path) -> None:
    """Store the corpus without its news text: each sentence as edits to a published one."""
    read, news, lines = answers(folder / "read.tsv"), news_sentences(), []
    with team.workspace.read() as connection:
        query = select_pairs(pairs.c.parent_id).where(
            pairs.c.id.in_(select(pairs.c.parent_id).correlate(None))
        )
        parents = {row.id: row for row in connection.execute(query)}
    for row in team.queued():
        root, cells = row, []
        while root.parent_id:
            root = parents[root.parent_id]
        for text in (row.sentence1, row.sentence2):
            own = max((root.sentence1, root.sentence2), key=lambda base: fuzz.ratio(base, text))
            base = news[sentence_hash(own)]
            cells += [sentence_hash(base), json.dumps(edits(base, text), ensure_ascii=False)]
        chosen_by = row.kind if row.parent_id else row.strategy
        facts = row.round_id, chosen_by, row.split, row.group, read[number_of(row.id)][0]
        lines.append("\t".join(map(str, [*facts, *cells])))
    header = "round\tchosen_by\tsplit\tgroup\treading\thash1\tedits1\thash2\tedits2"
    (DATA / KEPT).write_text("\n".join([header, *lines, ""]), encoding="utf-8")


def kept_corpus() -> list[tuple[dict[str, str], Pair]]:
    news = news_sentences()

    def spelt(row: dict[str, str], side: int) -> str:
        words, steps = news[row[f"hash{side}"]].split(" "), json.loads(row[f"edits{side}"])
        return " ".join(s if isinstance(s, str) else " ".join(words[slice(*s)]) for s in steps)

    return [
        (r, Pair(spelt(r, 1), spelt(r, 2), label_of(r["reading"]), r["group"], r["split"]))
        for r in read_table(KEPT)
        if r["reading"] != "broken"
    ]


def figures() -> None:
    rows, cosines = kept_corpus(), available_cosines(None, encode=True)
    rounds = sorted({int(row["round"]) for row, _pair in rows})
    for last in rounds:
        audit = audit_pairs([p for row, p in rows if int(row["round"]) <= last], cosines=cosines)
        print(
            f"{audit.n} pairs, {audit.paraphrases} paraphrases, {audit.hard_paraphrases} hard ones,"
            f" {audit.copies} near-copies; overlap_auc {audit.overlap_auc:.2f}"
        )
        for one in audit.shortcuts:
            print(f"  {one.name:20}{one.auc:.3f} ({one.low:.2f} to {one.high:.2f})")
    for number in rounds:
        own = [(row["chosen_by"], pair.label) for row, pair in rows if int(row["round"]) == number]
        counts = Counter(name for name, _label in own)
        print({name: f"{own.count((name, 1))} of {count}" for name, count in counts.items()})
    corpus = [pair for _row, pair in rows]
    squares = [[corpus[place] for place in square] for square in whole_squares(corpus)]
    tested = [pair for square in squares for pair in square if pair.split == "test"]
    train = [pair for pair in corpus if pair.split != "test"]
    learner = fit_shallow(surface_features(train), np.array([p.label == 1 for p in train]))
    said = learner.decision_function(surface_features(tested))
    within = next(one.auc for one in find_shortcuts([*chain(*squares)]) if one.name == "strings")
    print(
        f"{len(squares)} whole squares, {len(tested) // 4} in test. String measures: AUC "
        f"{auc(said, np.array([p.label == 1 for p in tested])):.3f} there, {within:.3f} on all"
    )
    entail, first = make_scorer("entail"), [p for r, p in rows if int(r["round"]) == rounds[0]]
    scores, labels = entail.score(first), np.array([pair.label for pair in first])
    low = np.array([word_overlap(p.sentence1, p.sentence2) < LOW_OVERLAP for p in first])
    print(
        f"entail, first round: average precision {average_precision_score(labels, scores):.3f}"
        f", and {average_precision_score(labels[low], scores[low]):.3f} at low overlap"
    )
    right = np.array([(entail.score(one) >= 0.5) == [p.label for p in one] for one in squares])
    print(f"entail on squares: {right.mean():.1%}, all four in {right.all(axis=1).mean():.1%}")


def main(folder: Path | None = None) -> None:
    if folder:
        if not (home := folder / "hard-corpus").exists():
            without_fitted_topics(shutil.copytree(searched(folder), home))
        with closing(open_home(home)) as workspace:
            if not go_on(team := Team(workspace), folder):
                return
            keep(team, folder)
    figures()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
