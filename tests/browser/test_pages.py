import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from annotator.web.navigation import PAGES
from corpus.accounts.people import list_people
from corpus.labelling.blindness import list_full_views
from corpus.language import _, speaking
from corpus.workspace.jobs import get_job
from crawler.mining.demo import load_demo
from crawler.outlets.settings import known_outlets
from db.tables.news import articles
from tests.browser.pages import faults, go, settle
from tests.browser.room import shown
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on
from tests.support.tables import write_tsv
from tests.support.waiting import wait_until

AWKWARD = "<b>đậm</b> ![x](y) *a* từ $5 lên $10 :smile: -> www.a.vn"


@pytest.fixture
def lead(workspace):
    return add_people(workspace, "Lan", role="administrator")[0]


def visit_every_page(page, language):
    for entry in PAGES.values():
        with speaking(language):
            go(page, _(entry.title))
        assert faults(page) == [], entry.name
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_every_page_opens_empty_and_filled_and_contacts_no_other_host(
    workspace, lead, server, open_as
):
    page, hosts = open_as(lead, "/start", language="vi"), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    page.reload()
    visit_every_page(page, "vi")

    load_demo(workspace)
    ids = list(range(1, 41))
    round_on(workspace, ids)
    for n, person in enumerate(add_people(workspace, "An", "Bình")):
        give_labels(workspace, person, {p: p % 2 ^ (n and p % 9 == 0) for p in ids})
    visit_every_page(page, "vi")
    go(page, "Bảng theo dõi")
    expect(page.locator(".st-key-kappa")).to_contain_text(re.compile(r"0,\d{3} đến 0,\d{3}"))
    for choice in page.get_by_test_id("stButtonGroup").locator("button").all()[1:]:
        choice.click()
        expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
        settle(page)
    assert faults(page) == []
    assert hosts - {""} == {urlsplit(server.url).netloc}


def test_sentences_and_names_show_exactly_as_typed(workspace, lead, open_as, sanh, tmp_path):
    odd, binh = add_people(workspace, AWKWARD, "Bình")
    ids = add_pairs(workspace, [(f"{AWKWARD} {n}", f"{n} {AWKWARD}") for n in range(2)])
    round_on(workspace, ids, name=AWKWARD)
    give_labels(workspace, odd, {ids[0]: 1}, note=AWKWARD)
    give_labels(workspace, binh, {ids[0]: 0})
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"title": AWKWARD, "text": f"Hôm nay giá tăng {AWKWARD} rồi."})
    )
    sanh("import", "articles", tmp_path / "a.jsonl")
    sanh("mine")
    # An import removes markup, but a crawled title may well hold some.
    with workspace.write() as connection:
        connection.execute(articles.update().values(title=AWKWARD))

    page = open_as(odd)
    assert set(shown(page)) == {f"{AWKWARD} 1", f"1 {AWKWARD}"}
    expect(page.get_by_test_id("stSidebar")).to_contain_text(AWKWARD)
    page = open_as(lead, "/start")
    main = page.get_by_test_id("stMain")
    for title, times in {
        "Rounds": 3,
        "Dashboard": 4,
        "Adjudicate": 4,
        "Topics": 1,
        "Browse": 4,
    }.items():
        go(page, title)
        expect(main.get_by_text(AWKWARD).nth(times - 1)).to_be_attached()
        expect(main.locator("b:not(button b), em, img, .katex").filter(visible=True)).to_have_count(
            0
        )
    page.get_by_text("History").first.click()
    expect(main.get_by_role("table").get_by_text(AWKWARD)).to_have_count(4)


def test_pages_keep_to_the_role_and_the_gate(workspace, lead, open_as):
    [an] = add_people(workspace, "An")
    round_on(workspace, add_pairs(workspace, numbered_rows(2)), [an, lead])
    page = open_as(an)
    menu = page.get_by_test_id("stSidebarNavLink")
    expect(menu).to_contain_text(["Guideline", "Label pairs", "Write pairs", "My account"])
    expect(menu).to_have_count(4)
    for entry in PAGES.values():
        if entry.role != "annotator":
            page.goto(f"/{entry.name}")
            expect(page.get_by_test_id("stAlertContentError")).to_be_visible()
            expect(page.get_by_test_id("stMain").get_by_role("button")).to_have_count(0)

    page = open_as(lead, "/import_pairs")
    expect(page.get_by_role("button", name="Open the full view")).to_be_visible()
    expect(page.get_by_test_id("stSidebarNavLink")).to_have_count(12)
    # The gate belongs to a page, and not to its line of the menu.
    go(page, "Rounds")
    expect(page.get_by_role("button", name="Open the full view")).to_have_count(0)
    go(page, "Dashboard")
    expect(page.locator(".st-key-kappa")).to_have_count(0)
    page.get_by_role("button", name="Open the full view").click()
    expect(page.locator(".st-key-kappa")).to_be_visible()
    assert [view.place for view in list_full_views(workspace)] == ["/dashboard"]


def test_an_upload_is_previewed_checked_imported_audited_and_released(
    workspace, lead, open_as, sanh, tmp_path
):
    rows = [
        f"{a};{b};{'Có' if yes else 'không'};{yes}"
        for a, b, yes in numbered_rows(30, labelled=True)
    ]
    (tmp_path / "nhãn.csv").write_text(
        "\r\n".join(["Bảng nhãn", "Câu 1;Câu 2;An;Bình", *rows]), encoding="utf-16"
    )
    page = open_as(lead, "/import_pairs")
    page.locator("input[type=file]").set_input_files(tmp_path / "nhãn.csv")
    page.get_by_role("button", name="Check without importing").click()
    expect(page.get_by_text("nothing was stored. Rows: 30. New pairs: 30.")).to_be_visible()
    assert len(list_people(workspace)) == 1
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="See their agreement").click()
    expect(page.locator(".st-key-kappa")).to_contain_text("n = 30")

    go(page, "Audit")
    page.get_by_role("button", name="Audit this workspace").click()
    expect(page.get_by_test_id("stVegaLiteChart").first).to_be_visible()
    go(page, "Export")
    page.get_by_role("tab", name="Releases").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("v1")
    page.keyboard.press("Enter")
    page.get_by_text("Include the text").click()
    page.get_by_role("button", name="Make the release").click()
    # A release trains the two papers' models for its card.
    expect(page.get_by_role("link", name="Download the release v1")).to_be_visible(timeout=600_000)
    assert faults(page) == []


def test_changing_one_thing_of_an_outlet_keeps_the_rest(workspace, lead, open_as):
    shipped = known_outlets(workspace)["vnexpress.net"]
    page = open_as(lead, "/collect")
    page.get_by_role("tab", name="Outlets").click()
    page.get_by_text("Add or change an outlet").click()
    page.get_by_role("combobox", name="Change").click()
    page.get_by_role("option", name="vnexpress.net").click()
    expect(page.get_by_role("textbox", name="The site's address")).to_have_value(shipped.site)
    page.get_by_role("textbox", name="Feeds, one a line").fill("/new.rss")
    page.get_by_role("button", name="Save the outlet").click()
    expect(page.get_by_text("Saved vnexpress.net.")).to_be_visible()
    assert known_outlets(workspace)["vnexpress.net"] == shipped.model_copy(
        update={"feeds": ["/new.rss"]}
    )


def test_an_annotators_name_does_not_pass_to_the_next_upload(lead, open_as, tmp_path):
    page = open_as(lead, "/import_pairs")
    first, second = (
        write_tsv(tmp_path / f"{n}.tsv", numbered_rows(4, labelled=True)) for n in "ab"
    )
    page.locator("input[type=file]").set_input_files(first)
    page.get_by_text("More options").click()
    page.get_by_role("textbox", name="Who gave all").fill("An")
    page.keyboard.press("Enter")
    expect(page.get_by_text("These labels are An's")).to_be_visible()
    page.locator("input[type=file]").set_input_files(second)
    expect(page.get_by_text("These labels are An's")).to_have_count(0)
    expect(page.get_by_role("textbox", name="Who gave all")).to_have_value("")


def test_a_lead_who_labels_cannot_retry_a_job_that_reads_labels(workspace, lead, open_as):
    job = start_job(Call.on(workspace), "train")
    assert "Too few labels" in wait_until(lambda: get_job(workspace, job.id).error)
    page = open_as(lead, "/jobs")
    expect(page.get_by_role("button", name="Retry")).to_have_count(1)
    round_on(workspace, add_pairs(workspace, numbered_rows(2)), [lead], labels_per_pair=1)
    page.reload()
    expect(page.get_by_text("The cause may tell of labels")).to_be_visible()
    settle(page)
    expect(page.get_by_role("button", name="Retry")).to_have_count(0)
