"""Collecting news and correcting a sentence, in the browser."""

from playwright.sync_api import expect

from crawler.outlets.settings import known_outlets
from tests.browser.pages import faults, go, settle
from tests.crawler.conftest import ARTICLES, DEMO
from tests.support.labelling import add_people
from tests.support.news_site import Site, allow_loopback
from tests.support.tables import write_jsonl


def choose(page, name, option):
    page.get_by_role("combobox", name=name).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option).click()


def unfold(page, title):
    """Open an expander, and wait until it stops growing, since a click could miss before."""
    page.get_by_text(title).click()
    opened = page.locator("details[open]").filter(has_text=title).element_handle()
    page.wait_for_function("box => !box.style.height && !box.getAnimations().length", arg=opened)


def test_a_lead_imports_articles_tries_an_outlet_and_corrects_a_sentence(
    workspace, open_as, tmp_path
):
    allow_loopback(workspace)
    page = open_as(add_people(workspace, "Hoa", role="administrator")[0], "/collect")
    records = [{"url": one["url"], "bai": one["text"], "views": 7} for one in DEMO[:3]]
    page.get_by_role("tab", name="Import articles").click()
    page.locator("input[type=file]").set_input_files(write_jsonl(tmp_path / "in.jsonl", records))
    expect(page.get_by_text("Columns that will not be read: bai, views")).to_be_visible()
    expect(page.get_by_role("button", name="Import and mine")).to_be_disabled()
    choose(page, "The article's text", "bai")
    page.get_by_role("button", name="Import and mine").click()
    expect(page.get_by_text("Columns that were not read: views")).to_be_visible()
    expect(page.get_by_test_id("stMain").get_by_role("link", name="Hard pairs")).to_be_visible()
    page.get_by_role("button", name="Mine now").click()
    expect(page.get_by_text("The latest run found no new article.")).to_be_visible()
    settle(page)
    expect(page.get_by_text("The workspace has 1 topic.")).to_be_visible()

    with Site(ARTICLES[3:5]) as site:
        page.get_by_role("tab", name="Outlets").click()
        unfold(page, "Add or change an outlet")
        page.get_by_role("textbox", name="The site's address").fill(site.url)
        page.get_by_role("textbox", name="Feeds, one a line").fill("/cu.rss")
        page.get_by_role("button", name="Save the outlet").click()
        expect(page.get_by_text(f"Saved {site.host}.")).to_be_visible()
        settle(page)
        unfold(page, "Try the outlets")
        choose(page, "Outlets to try", site.host)
        # Escape can clear the choice, and no choice means every real outlet.
        page.get_by_role("combobox", name="Outlets to try").blur()
        settle(page)
        expect(page.get_by_test_id("stMultiSelect").filter(has_text=site.host)).to_be_visible()
        page.get_by_role("button", name="Try them").click()
        expect(page.get_by_text(f"{site.host} works.")).to_be_visible()
        expect(page.get_by_text("cu.rss: not found")).to_be_visible()
    page.get_by_test_id("stPopoverButton").filter(has_text=f"Remove {site.host}").click()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text(f"Removed {site.host}.")).to_be_visible()
    assert site.host not in known_outlets(workspace)

    go(page, "Browse")
    page.get_by_text("Correct a sentence").first.click()
    page.get_by_role("textbox", name="As it should read").fill("Cầu đã thông xe sáng 12/3.")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_text("Pairs corrected:")).to_be_visible()
    settle(page)
    page.get_by_text("History").first.click()
    expect(page.get_by_role("cell", name="Cầu đã thông xe sáng 12/3.")).to_be_visible()
    assert faults(page) == []


def test_a_lead_finds_an_excluded_outlets_article_by_its_address_and_takes_it_down(
    workspace, mine, sanh, open_as
):
    mine([*DEMO[:3], DEMO[0] | {"url": "https://chep.example/1.html"}])
    sanh("exclude", "bai-mau-a.example")
    page = open_as(add_people(workspace, "Hoa", role="administrator")[0], "/topics")
    page.get_by_role("textbox", name="Find an article").fill(DEMO[0]["url"])
    page.keyboard.press("Enter")
    unfold(page, "bai-mau-a.example · Excluded")
    page.get_by_test_id("stPopoverButton").click()
    page.get_by_role("button", name="Erase it").click()
    expect(page.get_by_text("take them down too: https://chep.example/1.html")).to_be_visible()
    expect(page.get_by_text("No article matches.")).to_be_visible()
    assert faults(page) == []
