import pytest

from annotator.operations.base import Call
from annotator.operations.forecast import set_target, suggest_step, take_step
from corpus.labelling.rounds import list_rounds
from corpus.workspace.jobs import cancel_job, list_jobs
from crawler.mining.demo import load_demo
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, send, take
from tests.support.tables import write_jsonl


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


@pytest.mark.parametrize(("team", "lead_writes"), [(2, True), (3, False)])
def test_writing_goes_to_people_who_leave_enough_others_to_label(
    workspace, lead, team, lead_writes
):
    load_demo(workspace)
    people = add_people(workspace, *["An", "Bình", "Chi"][:team])
    round_on(workspace, [1, 2, 3], people)
    for _pair in (1, 2, 3):
        assert lead.sees() == "label…"
        for person in [person for person in people if take(workspace, person)][:2]:
            send(workspace, person, take(workspace, person)[0], 0)
    lead.presses("write")
    assert [kind for kind, _size in open_rounds(workspace)] == ["writing"] * 3
    assert lead.sees() == "write…"
    assert (suggest_step(lead.call).forecast is None) == lead_writes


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
