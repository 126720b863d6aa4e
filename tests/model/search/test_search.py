from collections import Counter
from itertools import count
from pkgutil import resolve_name

import pytest
from sqlalchemy import select, update

from annotator.jobs.worker import start_due_jobs
from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from corpus.labelling.rounds import list_rounds
from corpus.workspace.jobs import claim_job, get_job, list_jobs, recover_job, report_progress
from db.tables.labelling import rounds
from db.tables.readings import readings
from model.entailment.explanation import explain_pair
from model.entailment.reader import Verdict
from model.search.findings import count_unused_finds, near_miss_ids, search_findings
from model.search.readiness import search_lock
from model.search.run import run_search
from model.search.settings import SearchSettings
from tests.support.builders import add_pairs
from tests.support.jobs import run_waiting_jobs
from tests.support.labelling import add_people, give_labels, round_on
from tests.support.tables import read_tsv


class TimedReader:
    """Takes a second for a pair and an hour to load. The last word of a pair is its verdict."""

    name = "timed"

    def __init__(self):
        self.now, self.seen = 0, []

    def get_ready(self, progress):
        self.now += 3600

    def warnings(self):
        return []

    def read(self, pairs, **_how):
        self.now += len(pairs)
        self.seen += [pair.id for pair in pairs]
        return [VERDICTS[pair.sentence2.split()[-1]] for pair in pairs]


VERDICTS = {
    "đúng": Verdict("nearly_same", 0.9),
    "thừa": Verdict("both_add", 0.3),
    "sai": Verdict("contradiction", 0.1),
}
WORDS = (
    f"{a}{b}{c}"
    for a in "bcdghklmnprstvx"
    for b in ("a", "e", "i", "o", "u", "ai", "oa", "ui")
    for c in ("", "c", "m", "n", "p", "t", "ng", "nh", "ch")
)
WORDS = list(WORDS)


@pytest.fixture
def reader(workspace, tiny_encoder, tiny_entailment, monkeypatch):
    SearchSettings(encoder=tiny_encoder, entailment_model=tiny_entailment).save(workspace)
    timed = TimedReader()
    monkeypatch.setattr("model.search.run.reader_for", lambda _workspace: timed)
    return timed


@pytest.fixture
def rows():
    numbers = count()

    def make(how_many, verdict, *, shared=2):
        """Pairs of six words each, of which so many are shared, in no other pair."""
        for _ in range(how_many):
            n = next(numbers)
            words = [f"{WORDS[n]}{letter}" for letter in "abcdefghijkl"]
            yield " ".join(words[:6]), " ".join([*words[6 - shared : 11 - shared], verdict])

    return make


def search(workspace, reader, seconds, **more):
    return run_search(workspace, seconds=seconds, clock=lambda: reader.now, **more)


@pytest.mark.both_databases
def test_it_keeps_to_its_time_without_the_loading_and_goes_on_where_it_stopped(
    workspace, reader, rows
):
    ids = add_pairs(workspace, rows(70, "đúng"))
    first = search(workspace, reader, 30)
    assert first.checked == first.found == first.seconds == pytest.approx(30, abs=2)
    assert search(workspace, reader, 30, spent=20).checked == pytest.approx(10, abs=2)
    search(workspace, reader, 600)
    assert sorted(reader.seen) == ids
    assert (
        search(workspace, reader, 600).checked,
        search_findings(workspace).hard_paraphrases,
    ) == (0, 70)
    reader.name = "another"
    assert search(workspace, reader, 600).checked == 70


@pytest.mark.parametrize("rule", ["candidates.gist_of", "examining.find_conflicts", None])
def test_a_pair_that_fails_is_set_aside_and_the_others_are_read(
    workspace, reader, rows, monkeypatch, rule
):
    *good, bad = add_pairs(workspace, [*rows(40, "đúng"), *rows(1, "hỏng")])
    monkeypatch.setitem(VERDICTS, "nay.", VERDICTS["đúng"])
    if rule:
        real = resolve_name(f"model.search.{rule}")

        def failing(*texts):
            assert not texts[-1].endswith("hỏng") and not texts[0].endswith("hỏng")
            return real(*texts)

        monkeypatch.setattr(f"model.search.{rule}", failing)
    run = search(workspace, reader, 6000)
    assert (run.set_aside, run.found) == ([bad], len(good))
    assert run.warnings == [
        f"Sánh failed on 1 pair, such as pair {bad}, and went on without. People can still label them."
    ]


def test_a_reader_that_fails_on_every_pair_ends_the_search(workspace, reader, rows):
    add_pairs(workspace, rows(3, "hỏng"))
    with pytest.raises(KeyError):
        search(workspace, reader, 600)


def test_every_split_and_kind_gets_its_share(workspace, reader, rows):
    kind_of = {}
    for split, size in (("train", 200), ("dev", 30), ("test", 30)):
        kind_of |= dict.fromkeys(add_pairs(workspace, rows(size, "thừa"), split=split), split)
    kind_of |= dict.fromkeys(
        add_pairs(workspace, rows(40, "sai", shared=5), split="train"), "alike"
    )
    search(workspace, reader, 100)
    read = Counter(kind_of[pair] for pair in reader.seen)
    assert all(8 <= read[kind] <= 15 for kind in ("dev", "test", "alike")), read
    assert len(near_miss_ids(workspace)) == len(reader.seen) - read["alike"]


def test_variants_of_one_pair_wait_behind_other_pairs(workspace, reader, rows):
    [(first, second)] = rows(1, "đúng", shared=3)
    variants = add_pairs(
        workspace, [(f"{first} {word}", second) for word in WORDS[-20:]], split="train"
    )
    add_pairs(workspace, rows(40, "đúng"), split="train")
    search(workspace, reader, 20)
    assert 1 <= len(set(variants) & set(reader.seen)) <= 4


def test_disputed_pairs_come_first(workspace, reader, rows):
    ids = add_pairs(workspace, [*rows(30, "đúng"), *rows(1, "thừa", shared=0)])
    round_on(workspace, ids[-1:])
    for label, person in enumerate(add_people(workspace, "An", "Bình")):
        give_labels(workspace, person, {ids[-1]: label})
    search(workspace, reader, 1)
    assert reader.seen == ids[-1:]
    assert "a fact that the other lacks" in explain_pair(workspace, ids[-1])[-1]


def test_an_interrupted_job_keeps_its_clock(workspace, reader, rows):
    add_pairs(workspace, rows(5, "đúng"))
    job = start_job(Call.on(workspace), "funnel", {"minutes": 10})
    claim_job(workspace, job.id)
    report_progress(workspace, job.id, "reading", 540, 600)
    recover_job(workspace, job.id)
    run_waiting_jobs(workspace)
    assert 540 <= get_job(workspace, job.id).result["seconds"] < 600


def test_once_started_it_goes_on_by_itself_while_a_round_needs_finds(workspace, reader, rows):
    def starts():
        before = len(list_jobs(workspace, kinds=["funnel"]))
        start_due_jobs(workspace)
        run_waiting_jobs(workspace)
        return len(list_jobs(workspace, kinds=["funnel"])) > before

    round_on(workspace, add_pairs(workspace, rows(10, "thừa")))
    with workspace.write() as connection:
        connection.execute(update(rounds).values(strategy="mix"))
    add_pairs(workspace, rows(5, "thừa"))
    assert not starts(), "nobody has agreed yet"
    search(workspace, reader, 1)
    settings = SearchSettings.load(workspace)
    for changed in ({"automatic": False}, {"encoder": "lab/never-downloaded"}):
        settings.model_copy(update=changed).save(workspace)
        assert not starts(), changed
    settings.save(workspace)
    with search_lock(workspace):
        assert not starts(), "the command line is searching"
    assert starts()
    assert not starts(), "it found nothing, and no pair is new"
    add_pairs(workspace, rows(20, "đúng"))
    assert starts()
    assert not starts(), "enough finds wait"
    assert count_unused_finds(workspace) >= 3


def test_the_command_lists_saves_and_queues_the_finds(sanh, workspace, reader, rows, tmp_path):
    add_pairs(workspace, [*rows(3, "đúng"), *rows(2, "thừa", shared=5), *rows(1, "sai", shared=5)])
    shown = sanh(
        "funnel", "--top", 2, "--out", tmp_path / "finds.tsv", "--open-round", "--json"
    ).json
    named = [one["relation"] for one in shown["top_paraphrases"] + shown["top_negatives"]]
    assert named == ["nearly_same", "nearly_same", "contradiction", "both_add"]
    assert len(read_tsv(tmp_path / "finds.tsv")) == shown["written"] == 6
    assert sanh("funnel", "--minutes", 0, "--open-round").code == 0
    assert sorted(one.queued for one in list_rounds(workspace)) == [2, 4]
    assert "no find" in sanh("funnel", "--minutes", 0, "--open-round", fails=True).stderr


def test_the_demo_is_searched_with_real_models_of_tiny_size(
    sanh, workspace, tiny_encoder, tiny_entailment
):
    sanh("demo")
    SearchSettings(encoder=tiny_encoder, entailment_model=tiny_entailment).save(workspace)
    ticks = count()
    run = run_search(workspace, seconds=20, clock=lambda: next(ticks))
    with workspace.read() as connection:
        read = connection.execute(select(readings).where(readings.c.relation.is_not(None))).all()
    assert 0 < run.checked == len(read) < run.encoded
    assert all(row.reader == tiny_entailment and row.contradiction is not None for row in read)
