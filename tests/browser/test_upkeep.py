import shlex

from playwright.sync_api import expect

from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from corpus.accounts import invitations
from corpus.labelling.rounds import list_rounds
from corpus.workspace.backups import back_up
from corpus.workspace.batches import no_other_batch
from corpus.workspace.jobs import claim_job, end_job, get_job, list_jobs
from tests.browser.pages import faults, go, settle
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people
from tests.support.waiting import wait_until


def button(page, name):
    return page.get_by_test_id("stMain").get_by_role("button", name=name, exact=True)


def test_a_second_press_makes_no_twin_and_jobs_and_backups_tell_the_truth(workspace, request):
    [lead] = add_people(workspace, "Lan", role="administrator")
    add_pairs(workspace, numbered_rows(30))
    backup = back_up(workspace)
    failed = start_job(Call.on(workspace, lead), "check")
    claim_job(workspace, failed.id)
    end_job(workspace, failed.id, "failed", error="The disk was full.")
    page = request.getfixturevalue("open_as")(lead, "/people")
    main = page.get_by_test_id("stMain")

    page.get_by_role("textbox", name="Name").fill("An")
    button(page, "Create an invitation").dblclick(delay=60)
    link = main.get_by_test_id("stCode")
    expect(link).to_be_visible()
    settle(page)
    page.get_by_role("textbox", name="Name").click()
    button(page, "Create an invitation").click()  # later, on the emptied form
    expect(page.get_by_test_id("stAlertContentError")).to_be_visible()
    settle(page)
    assert (
        invitations.invited_person(workspace, link.inner_text().split("=")[1].strip()).name == "An"
    )

    go(page, "Rounds")
    page.get_by_role("spinbutton", name="How many pairs").fill("5")
    page.keyboard.press("Enter")
    settle(page)
    button(page, "Open the round").dblclick(delay=60)
    expect(button(page, "Open the round")).to_be_hidden()
    settle(page)
    assert len(list_rounds(workspace)) == 1

    go(page, "Collect news")
    with no_other_batch(workspace):  # so that mining cannot end
        button(page, "Mine now").click()
        [job] = wait_until(lambda: list_jobs(workspace, kinds=["mine"], states=["running"]))
        go(page, "People")
        expect(link).to_have_count(0)
        go(page, "Collect news")
        button(page, "Mine now").click()
        button(page, "Cancel").click()
        expect(main.get_by_text("cancelled.")).to_be_visible()
        assert list_jobs(workspace, kinds=["mine"]) == [get_job(workspace, job.id)]
        assert get_job(workspace, job.id).state == "cancelled"

    go(page, "Jobs")
    card = page.locator(f".st-key-job-{failed.id}")
    expect(card).to_contain_text("Lan")
    card.get_by_role("button", name="Retry").click()
    expect(card).to_contain_text("It was run again, and worked.")
    expect(card.get_by_role("button")).to_have_count(0)
    expect(main.get_by_text("All rules hold: yes")).to_be_visible()

    (workspace.home / "settings.toml").write_text("[backups]\nevry_hours = 1\n")
    go(page, "Backups")
    expect(page.get_by_test_id("stAlertContentWarning")).to_contain_text("evry_hours")
    expect(main.get_by_text("Last good backup")).to_be_visible()
    command = shlex.split(main.get_by_test_id("stCode").inner_text())
    assert command[1:] == ["--home", str(workspace.home), "restore", str(backup)]
    assert faults(page) == []
