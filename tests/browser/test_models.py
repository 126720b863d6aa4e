"""The pages on which the lead opens a round and changes the model that chooses its pairs."""

from playwright.sync_api import expect

from tests.browser.pages import faults, go, settle
from tests.model.corpora import add_read
from tests.support.builders import add_pairs
from tests.support.labelling import add_people
from tests.support.writing import near_misses


def test_the_lead_is_warned_of_an_unsearched_round_and_can_take_a_retraining_back(
    workspace, open_as
):
    add_read(workspace, 30, 0.5)
    page = open_as(add_people(workspace, "Lan", role="administrator")[0], "/rounds")
    expect(page.get_by_text("Nothing has been searched by meaning")).to_be_visible()

    for split in ("train", "dev"):
        add_read(workspace, 20, 0.3, 0.9, "same", split=split, label=1)
        add_read(workspace, 20, 0.3, 0.8, "same", split=split, label=0, lengths=0.5)
    go(page, "Active labelling")
    expect(page.get_by_role("button", name="Roll back")).to_have_count(0)
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_text("Candidates are scored by evidence version 1.")).to_be_visible(
        timeout=300_000
    )
    settle(page)
    page.get_by_role("button", name="Roll back to word overlap").click()
    expect(page.get_by_text("now pre-scores. It is no longer in use.")).to_be_visible()
    assert faults(page) == []


def test_a_language_model_without_a_name_is_said_to_stay_off(workspace, open_as):
    [lead] = add_people(workspace, "Lan", role="administrator")
    add_pairs(workspace, near_misses(2))
    page = open_as(lead, "/funnel")
    page.get_by_role("tab", name="Your language model").click()
    page.get_by_role("textbox", name="The server's address").fill("http://llm.invalid/v1")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("stays off until you give its name")).to_be_visible()
    assert faults(page) == []
