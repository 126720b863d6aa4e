"""A lead and two annotators of unequal speed get to a release by the suggested buttons alone."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from corpus.accounts import invitations
from corpus.adjudication.piles import count_waiting
from corpus.labelling.queue import take_pairs
from corpus.releases.shelf import list_releases
from corpus.workspace.jobs import list_jobs
from crawler.mining.demo import load_demo
from model.active_settings import ActiveSettings
from model.search.findings import searched
from model.search.settings import SearchSettings
from model.selection.filling import top_up_rounds
from tests.browser.pages import faults, go, settle
from tests.browser.room import label, part, wait_until_saved
from tests.browser.test_writing import ticket_shown
from tests.model.conftest import tiny_encoder, tiny_entailment  # noqa: F401
from tests.support.labelling import add_people, send
from tests.support.waiting import wait_until
from tests.support.writing import take_tasks, write

# Each task gets a change of its own, since one word for all would be a shortcut.
CHANGES = (f"{number} " for number in count(70_000))


def changes_in(sentence):
    return re.findall(r"\b7\d{4} ", sentence)


def join(workspace, name):
    person, link = invitations.invite(workspace, name)
    invitations.accept(workspace, link, name=name, password="mật khẩu dài", language="en")
    return person


class Reader:
    """Every sixth mined pair is a paraphrase, and a written one if both were changed alike."""

    def __init__(self, workspace):
        self.workspace, self.met = workspace, {}

    def __call__(self, first, second):
        if changes_in(first) or changes_in(second):
            return int(changes_in(first) == changes_in(second))
        return int(self.met.setdefault(frozenset((first, second)), len(self.met)) % 6 == 0)

    def label_all(self, person, *, slips=0):
        """Label all that waits, through the queue, and get the last few pairs wrong."""
        workspace, answers = self.workspace, {}
        while tasks := take_pairs(workspace, person.id, count=50).pairs:
            for task in tasks:
                answer = 0 if task.practice else self(task.sentence1, task.sentence2)
                send(workspace, person, task.ticket, answer)
                answers[task.ticket] = answer
            top_up_rounds(workspace)
        for ticket, answer in list(answers.items())[::-1][:slips]:
            send(workspace, person, ticket, 1 - answer)


def write_all(workspace, person):
    while tasks := take_tasks(workspace, person, 10):
        for task in tasks:
            change = next(CHANGES)
            first, second = change + task.sentence1, change + task.sentence2
            if write(workspace, person, task, second, first=first).status != "saved":
                write(workspace, person, task, skip=True)


class Overview:
    def __init__(self, page):
        self.page, self.card = page, page.locator(".st-key-next-step")

    def sees(self, heading):
        expect(self.card.get_by_role("heading", name=heading)).to_be_visible()
        settle(self.page)
        assert faults(self.page) == []

    def presses(self, heading, button):
        self.sees(heading)
        self.card.get_by_role("button", name=button).click()

    def comes_back(self):
        self.page.goto("/start")
        settle(self.page)
        return self


@pytest.fixture
def lead(workspace):
    return add_people(workspace, "Lan", role="administrator")[0]


def test_two_annotators_get_from_the_demo_to_a_release(request, workspace, lead, open_as):
    models = map(request.getfixturevalue, ("tiny_encoder", "tiny_entailment"))
    SearchSettings(encoder=next(models), entailment_model=next(models), automatic=False).save(
        workspace
    )
    ActiveSettings(retrain_every=0).save(workspace)
    page = open_as(lead, "/start")
    overview, reading = Overview(page), Reader(workspace)

    def adjudicates():
        overview.comes_back().presses("Next: Settle the disagreements", "Adjudicate")
        label(page, reading, count_waiting(workspace, "unsettled"))
        expect(part(page, "empty")).to_have_text("Nothing is waiting for a decision.")
        wait_until_saved(page)

    def finishes_writing_and_labelling(*, slips=0):
        for person in (an, binh):
            write_all(workspace, person)
        overview.comes_back().presses("Next: Open a round", "Open the round")
        overview.sees("Now: Label the round")
        reading.label_all(an)
        reading.label_all(binh, slips=slips)

    overview.sees("Next: Collect news")
    page.get_by_role("button", name="Load the demo").click()
    overview.sees("Next: Search for hard pairs")
    page.get_by_text("Change the target").click()
    page.get_by_role("spinbutton", name="How many pairs").fill("60")
    page.get_by_role("spinbutton", name="Paraphrases (%)").fill("30")
    page.get_by_role("spinbutton", name="Hard pairs (%)").fill("0")
    page.get_by_role("button", name="Save the target").click()
    expect(page.get_by_text("Pairs with a final label: 0 of 60")).to_be_visible()
    overview.presses("Next: Search for hard pairs", "Start the search")
    overview.sees("Next: Invite the annotators")
    wait_until(lambda: list_jobs(workspace, kinds=["funnel"])[0].finished, seconds=300)
    assert searched(workspace)
    an, binh = join(workspace, "An"), join(workspace, "Bình")
    overview.comes_back().presses("Next: Open a practice round", "Open the practice round")
    overview.sees("Next: Open a round")
    for person in (an, binh):
        reading.label_all(person)
    overview.presses("Next: Open a round", "Open the round")
    overview.sees("Now: Label the round")

    # An finishes in one sitting, while Bình gives four labels a day.
    reading.label_all(an, slips=2)
    slow = open_as(binh, "/")
    label(slow, reading, 4)
    wait_until_saved(slow)
    slow.goto("/account")
    overview.comes_back().sees("Now: Label the round")
    expect(overview.card).to_contain_text("waiting for Bình, whose part is 56. At 4 a day")
    reading.label_all(binh)
    adjudicates()

    # Both write, and Bình does one task on the screen where An does the rest.
    overview.comes_back().presses("Next: Write hard pairs", "Open the writing rounds")
    overview.sees("Now: Write hard pairs")
    slow.goto("/")
    ticket = ticket_shown(slow)
    change = next(CHANGES)
    for field in (part(slow, "draft1"), part(slow, "draft2")):
        field.fill(change + field.input_value())
    field.press("Enter")
    ticket_shown(slow, other_than=ticket)
    wait_until_saved(slow)
    slow.goto("/account")
    finishes_writing_and_labelling(slips=5)

    # Releasing with those disputes open asks first, and freezes nothing meanwhile.
    go(page, "Export")
    page.get_by_role("tab", name="Releases").click()
    page.get_by_text("Include the text").click()
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_text("Disputed pairs that the release leaves out")).to_be_visible()
    page.get_by_role("button", name="Not yet").click()
    expect(page.get_by_role("button", name="Release it anyway")).to_have_count(0)
    adjudicates()

    # So small a corpus can look easy by chance, and more writing is then suggested.
    while "Write" in overview.comes_back().card.get_by_role("heading").inner_text():
        overview.presses("Next: Write hard pairs", "Open the writing rounds")
        overview.sees("Now: Write hard pairs")
        finishes_writing_and_labelling()
        if count_waiting(workspace, "unsettled"):
            adjudicates()
    overview.sees("Next: Release the corpus")
    page.get_by_text("Include the text").click()
    overview.presses("Next: Release the corpus", "Make the release")
    wait_until(lambda: list_releases(workspace), seconds=600)  # it trains the paper's models
    overview.comes_back().sees("Now: The corpus is released")
    expect(overview.card.get_by_role("link", name="Download the release v1.0")).to_be_visible()
    [manifest] = list_releases(workspace)
    assert (manifest["writers"], manifest["left_out"]) == (2, {})
    assert manifest["label_sources"].keys() == {"agreed", "confirmed", "adjudicated"}


def test_going_on_without_the_search_outlasts_a_reload(workspace, lead, open_as):
    load_demo(workspace)
    overview = Overview(open_as(lead, "/start"))
    overview.presses("Next: Search for hard pairs", "Go on without it")
    overview.sees("Next: Invite the annotators")
    overview.comes_back().sees("Next: Invite the annotators")
