"""A lead who only presses the suggested button gets from an empty workspace to a release."""

import re

from playwright.sync_api import expect

from corpus.accounts import invitations
from corpus.adjudication.piles import waiting_pairs
from corpus.forecast.counts import labelling_state
from corpus.labelling.queue import take_pairs
from corpus.releases.shelf import list_releases
from model.selection.filling import top_up_rounds
from tests.browser.pages import faults, go, settle
from tests.support.labelling import add_people, rule, send
from tests.support.writing import take_tasks, write
from vietnamese.spelling import word_overlap


def join(workspace, name):
    person, link = invitations.invite(workspace, name)
    invitations.accept(workspace, link, name=name, password="mật khẩu dài", language="vi")
    return person


def label_everything(workspace, team):
    """A round is filled in batches, and these annotators are too quick to wait for the worker."""
    while labelling_state(workspace) != "none":
        label_the_batch(workspace, team)
        top_up_rounds(workspace)


def label_the_batch(workspace, team):
    """Say yes to similar sentences and to rewordings. The first person's last answer is wrong."""
    for person in team:
        while tasks := take_pairs(workspace, person.id, count=50).pairs:
            for task in tasks:
                texts = task.sentence1, task.sentence2
                yes = any("viết lại" in text for text in texts) or word_overlap(*texts) > 0.4
                send(
                    workspace,
                    person,
                    task.ticket,
                    int(yes ^ (task is tasks[-1] and person is team[0])),
                )


def write_everything(workspace, writer):
    while tasks := take_tasks(workspace, writer, 10):
        for task in tasks:
            edited = (f"Theo mã {task.ticket}, {text}" for text in (task.sentence2, task.sentence1))
            write(workspace, writer, task, next(edited), first=next(edited))


def test_the_suggested_steps_lead_to_a_release(workspace, open_as):
    [lead] = add_people(workspace, "Lan", role="administrator")
    page = open_as(lead, "/start")
    card = page.locator(".st-key-next-step")

    def sees(heading):
        expect(card.get_by_role("heading", name=heading)).to_be_visible()
        settle(page)
        assert faults(page) == []

    def presses(heading, button):
        sees(heading)
        card.get_by_role("button", name=button).click()

    def adjudicates():
        page.reload()
        presses("Next: Settle the disagreements", "Adjudicate")
        expect(page).to_have_url(re.compile("/adjudicate"))
        go(page, "Overview")
        for pair in waiting_pairs(workspace, lead.id, "unsettled"):
            rule(workspace, lead, pair, 0)
        page.reload()

    sees("Next: Collect news")
    page.get_by_role("button", name="Load the demo").click()
    presses("Next: Search for hard pairs", "Go on without it")
    sees("Next: Invite the annotators")
    team = [join(workspace, name) for name in ("An", "Bình", "Chi")]
    page.get_by_text("Change the target").click()
    page.get_by_role("spinbutton", name="How many pairs").fill("40")
    page.get_by_role("button", name="Save the target").click()
    expect(page.get_by_text("Pairs with a final label: 0 of 40")).to_be_visible()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    presses("Next: Open a practice round", "Open the practice round")
    presses("Next: Open a round", "Open the round")
    sees("Now: Label the round")
    label_everything(workspace, team)
    adjudicates()
    presses("Next: Search for hard pairs", "Go on without it")
    presses("Next: Write hard pairs", "Open the writing rounds")
    sees("Now: Write hard pairs")
    write_everything(workspace, team[2])
    page.reload()
    presses("Next: Search for hard pairs", "Go on without it")
    presses("Next: Open a round", "Open the round")
    sees("Now: Label the round")
    label_everything(workspace, team)
    page.reload()
    sees("Next: Settle the disagreements")

    # Releasing with those disputes open asks first, and freezes nothing meanwhile.
    go(page, "Export")
    page.get_by_role("tab", name="Releases").click()
    page.get_by_text("Include the text").click()
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_text("Disputed pairs that the release leaves out")).to_be_visible()
    page.get_by_role("button", name="Not yet").click()
    expect(page.get_by_role("button", name="Release it anyway")).to_have_count(0)
    go(page, "Overview")
    adjudicates()
    card.get_by_text("Include the text").click()
    presses("Next: Release the corpus", "Make the release")
    sees("Now: The corpus is released")
    expect(card.get_by_role("link", name="Download the release v1.0")).to_be_visible()
    [manifest] = list_releases(workspace)
    assert manifest["origins"].keys() == {"mined", "written"}
    assert manifest["left_out"] == {}
