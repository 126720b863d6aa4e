"""What a lead sets or searches for stays as they left it."""

from playwright.sync_api import expect

from corpus.accounts.people import find_person
from corpus.forecast.target import Target
from tests.browser.pages import go, settle
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, round_on
from tests.support.waiting import wait_until


def test_a_deadline_goes_a_search_stays_and_a_dead_link_is_not_offered(workspace, open_as):
    [lead] = add_people(workspace, "Lan", role="administrator")
    add_pairs(workspace, numbered_rows(3))
    Target(date="30/6/2099").save(workspace)
    page = open_as(lead, "/start")
    page.get_by_text("Change the target").click()
    page.get_by_role("button", name="Clear date").click()
    page.get_by_role("button", name="Save the target").click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert Target.load(workspace).date is None

    go(page, "Browse")
    search = page.get_by_role("textbox", name="Search, with or without diacritics")
    search.fill("ca phe")
    search.press("Enter")
    expect(page.get_by_text("Pairs found: 1")).to_be_visible()
    settle(page)
    page.get_by_role("link", name="Decide this pair").click()
    page.locator("[data-part=pair][data-painted]").wait_for()
    page.go_back()
    expect(search).to_have_value("ca phe")

    go(page, "People")
    page.get_by_role("textbox", name="Name").fill("An")
    page.get_by_role("button", name="Create an invitation").click()
    expect(page.get_by_text("Send this link to An")).to_be_visible()
    account = page.get_by_role("combobox", name="Change someone's account")
    option = page.get_by_role("option", name="An", exact=True)
    settle(page)
    # Scrolling down to the list can close it again.
    wait_until(lambda: account.fill("") or account.press_sequentially("An") or option.count())
    option.click()
    deactivate = page.get_by_role("button", name="Deactivate")
    deactivate.click()
    # Until the run ends, the button that was pressed may stand beside its successor.
    expect(deactivate.first).to_be_disabled()
    settle(page)
    expect(deactivate).to_be_disabled()
    deactivate.click(force=True)
    expect(page.get_by_text("Send this link to An")).to_have_count(0)
    assert not find_person(workspace, "An").active


def test_a_range_error_and_a_rounds_name_are_in_the_readers_language(workspace, open_as):
    [lead] = add_people(workspace, "Lan", role="administrator")
    round_on(workspace, add_pairs(workspace, numbered_rows(3)))
    page = open_as(lead, "/rounds", language="vi")
    expect(page.get_by_role("heading", name="Đợt 1")).to_be_visible()
    page.get_by_text("Mở một đợt").click()
    size = page.get_by_role("spinbutton", name="Số cặp")
    size.fill("0")
    size.press("Enter")
    error = page.get_by_test_id("stTooltipErrorContent")

    def shows_on_hover():
        # The panel may still be unfolding, and then slides the icon from under the pointer.
        page.mouse.move(0, 0)
        page.get_by_test_id("stTooltipErrorHoverTarget").hover()
        page.wait_for_timeout(1000)
        return error.is_visible()

    wait_until(shows_on_hover)
    assert "ngoài khoảng" in error.locator("p").evaluate(
        "p => getComputedStyle(p, '::after').content"
    )
    expect(error.locator("strong")).to_be_hidden()
