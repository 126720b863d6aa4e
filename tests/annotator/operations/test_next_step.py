import time
from datetime import date

import pytest

from annotator.operations.base import Call
from annotator.operations.forecast import set_target, stop_waiting, suggest_step, take_step
from annotator.operations.people import change_account
from corpus.forecast.counts import Counts, Outcomes, Supply
from corpus.forecast.estimate import estimate
from corpus.forecast.steps import Situation, next_step
from corpus.forecast.target import Target
from corpus.labelling.practice import shipped_pairs
from corpus.labelling.queue import take_pairs
from corpus.labelling.rounds import list_rounds
from corpus.labelling.work_left import DAY
from corpus.relations import label_of
from corpus.releases.shelf import list_releases
from corpus.workspace.jobs import cancel_job, list_jobs
from crawler.mining.demo import load_demo
from tests.model.corpora import with_overlap
from tests.support.builders import add_pairs, numbered_rows
from tests.support.lab import Lab, joined
from tests.support.labelling import add_people, give_labels, round_on, send
from tests.support.tables import write_jsonl
from tests.support.writing import near_misses, take_tasks, write, writing_round


class Lead:
    def __init__(self, workspace):
        [self.person] = add_people(workspace, "Lan", role="administrator")
        self.call = Call.on(workspace, self.person)

    def sees(self):
        step = suggest_step(self.call, {"without_search": True}).next
        return f"{step.step}…" if step.under_way else step.step

    def presses(self, step):
        assert self.sees() == step
        for _press in range(2):
            take_step(self.call, {"step": step, "without_search": True})


@pytest.fixture
def lead(workspace):
    return Lead(workspace)


def open_rounds(workspace):
    return [(one.kind, one.size) for one in list_rounds(workspace, open_only=True)]


def test_the_first_steps_start_one_job_each(sanh, workspace, lead, tmp_path):
    lead.presses("crawl")
    [crawl] = list_jobs(workspace)
    assert (crawl.kind, lead.sees()) == ("crawl", "crawl…")
    cancel_job(workspace, crawl.id)
    sanh(
        "import",
        "articles",
        write_jsonl(tmp_path / "a.jsonl", [{"text": "Hôm nay trời mưa rất to ở Huế."}]),
    )
    assert lead.sees() == "mine"
    load_demo(workspace)
    assert suggest_step(lead.call).next.step == "search"
    take_step(lead.call, {"step": "search"})
    assert list_jobs(workspace)[0].kind == "funnel"
    assert suggest_step(lead.call).next.step == "invite"


@pytest.mark.slow
@pytest.mark.parametrize("team", [["An", "Bình"], ["An", "Bình", "Chi"]], ids=["two", "three"])
def test_the_suggested_steps_end_in_a_hard_corpus(sanh, workspace, team):
    load_demo(workspace)
    lab = Lab(workspace, team)
    set_target(lab.call, {"size": 30, "paraphrase_share": 0.2, "hard_share": 0.2})

    steps = [suggested.next.step for suggested in lab.steps(120)]

    assert steps[:5] == ["search", "invite", "practise", "round", "label"]
    assert steps[-2:] == ["release", "done"]
    [manifest] = list_releases(workspace)
    # Labels by chance can stay easy, and the release then waits until the demo is used up.
    assert (manifest["audit"]["shortcut_auc"] or 0) <= 0.68 or manifest["audit"]["n"] > 150
    assert manifest["kinds"]["written"].keys() == {"square", "equalise"}
    assert manifest["writers"] == len(team)
    assert len(manifest["topics"]["titles"]) == 3
    assert ("confirmed" in manifest["label_sources"]) == (len(team) == 2)
    assert manifest["left_out"] == {}
    assert sanh("forecast", "--json").json["next"]["step"] == "done"


def test_the_first_round_names_those_who_have_not_passed_the_practice(workspace, lead):
    load_demo(workspace)
    mistakes = {"An": 8, "Bình": 9}
    team = [joined(workspace, name) for name in (*mistakes, "Chi")]
    lead.presses("practise")
    known = {row["sentence1"]: label_of(row["relation"]) for row in shipped_pairs()}
    for person in team[:2]:
        for n in range(40):
            [task] = take_pairs(workspace, person.id, count=1).pairs
            send(
                workspace, person, task.ticket, known[task.sentence1] ^ (n < mistakes[person.name])
            )
    step = suggest_step(lead.call, {"without_search": True}).next
    assert step.step == "round" and "practice pairs right: Bình, Chi." in step.why
    lead.presses("round")
    assert lead.sees() == "label…"


def test_a_round_that_nobody_works_on_is_not_waited_for_in_silence(
    sanh, workspace, lead, monkeypatch
):
    load_demo(workspace)
    team = [joined(workspace, name) for name in ("An", "Bình", "Chi")]
    round_on(workspace, [1], team[:2])
    assert "new round. Label the round." in sanh("round", "next", fails=True).stderr
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 4 * DAY)
    assert "Nobody has labelled for three days" in suggest_step(lead.call).next.why

    add_pairs(workspace, [(*with_overlap(0.3), int(n < 80)) for n in range(240)])
    for person in team[:2]:
        give_labels(workspace, person, {1: 0})
    assert "The writers: An, Bình." in suggest_step(lead.call, {"without_search": True}).next.why
    opened = sanh("round", "next", "--json").json["rounds"]
    assert [one["strategy"] for one in opened] == ["square", "equalise"]

    # Work that is left unfinished has both tasks.
    kinds = []
    while len(kinds) < 45:
        [task] = take_tasks(workspace, team[0])
        first, second = (f"{text} Thêm {len(kinds)}." for text in (task.sentence1, task.sentence2))
        write(workspace, team[0], task, second, first=first)
        kinds.append(task.kind)
    assert 25 < kinds.count("square") < 38
    monkeypatch.setattr(time, "time", lambda: now + 10 * DAY)
    assert lead.sees() == "write…"
    monkeypatch.setattr(time, "time", lambda: now + 19 * DAY)
    assert lead.sees() == "round"


@pytest.mark.parametrize(
    ("labelled", "auc", "changes", "step"),
    [
        (1000, 0.6, {}, "release"),
        (1000, 0.7, {}, "write"),
        (1000, 0.7, {"is_released": True}, "done"),
        (1000, 0.6, {"wrote_last": True}, "round"),
        (1000, 0.6, {"labelling": "busy"}, "label"),
        (1000, 0.6, {"labelling": "idle"}, "release"),
        (1000, 0.7, {"writers": []}, "release"),
        (1500, 0.7, {}, "release"),
        (500, 0.55, {}, "round"),
        (500, 0.69, {}, "write"),
        (500, 0.55, {"has_candidates": False}, "crawl"),
        (500, 0.55, {"has_candidates": False, "crawled_lately": True}, "release"),
    ],
)
def test_a_corpus_is_released_once_it_is_large_enough_and_hard(labelled, auc, changes, step):
    so_far = Outcomes(labelled, labelled, labelled // 2, labelled // 2)
    counts = Counts(so_far, so_far, Supply(candidates=9000, promising=9000), shortcut_auc=auc)
    forecast = estimate(Target(size=1000), counts, today=date(2027, 1, 1))
    usual = {"pairs": 1, "has_candidates": True, "had_a_round": True, "writers": ["An"]}
    suggested = next_step(Situation(search="settled", forecast=forecast, **usual | changes))
    assert suggested.step == step
    assert ("release the corpus as it is" in suggested.why) == ((labelled, step) == (1000, "write"))


@pytest.mark.parametrize("colleague_says", [0, 1])
def test_a_lead_who_labels_learns_nothing_from_the_suggestion(workspace, lead, colleague_says):
    first, skipped, _spare = add_pairs(workspace, numbered_rows(3))
    [an] = add_people(workspace, "An")
    set_target(lead.call, {"size": 1, "hard_share": 0})
    round_on(workspace, [first, skipped], [an, lead.person])
    give_labels(workspace, an, {first: colleague_says, skipped: "skip"})
    give_labels(workspace, lead.person, {first: 1})
    assert (lead.sees(), suggest_step(lead.call).forecast) == ("label…", None)
    give_labels(workspace, lead.person, {skipped: "skip"})
    lead.presses("close")
    assert (lead.sees(), open_rounds(workspace)) == ("adjudicate", [])


def test_nothing_waits_for_someone_who_was_deactivated_or_for_prompts_that_ran_out(workspace, lead):
    ids = add_pairs(workspace, near_misses(6))
    an, _binh = (joined(workspace, name) for name in ("An", "Bình"))
    round_on(workspace, ids[:2])
    give_labels(workspace, an, dict.fromkeys(ids[:2], 0))
    assert "It is waiting for Bình." in suggest_step(lead.call).next.why
    change_account(lead.call, {"name": "Bình", "active": False})
    suggested = suggest_step(lead.call)
    assert (suggested.next.step, suggested.forecast.days) == ("invite", None)
    stop_waiting(lead.call)
    assert (lead.sees(), open_rounds(workspace)) == ("invite", [])

    change_account(lead.call, {"name": "Bình", "active": True})
    writing_round(workspace, "reword", 3)
    assert lead.sees() == "write…"
    while tasks := take_tasks(workspace, an):
        write(workspace, an, tasks[0], skip=True)
    assert lead.sees() == "round"


def test_the_lead_is_taken_through_a_recheck(sanh, workspace, lead):
    ids = add_pairs(workspace, numbered_rows(2, labelled=True))
    sanh("round", "open", "--recheck")
    assert lead.sees() == "label…"
    give_labels(workspace, lead.person, dict.fromkeys(ids, 1))
    lead.presses("close")
    assert lead.sees() == "adjudicate"
