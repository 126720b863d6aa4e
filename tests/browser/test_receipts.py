"""No answer holds up another, and the screens say what really became of each."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from annotator.operations.base import Call
from annotator.operations.people import change_account
from corpus.accounts.people import lasting_identity
from corpus.adjudication.corrections import correct_sentence
from corpus.labelling.guidelines import publish_guideline
from corpus.labelling.rounds import close_round
from corpus.workspace import DATABASE_FILE
from tests.browser.room import part, shown, stored_answers, wait_until_saved
from tests.browser.test_writing import save_despite, ticket_shown
from tests.corpus.writing.test_writing import REWORDED, written
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, pairs_of, round_on, rule, send, take
from tests.support.writing import near_misses, writing_round

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@pytest.fixture
def team(workspace):
    return [
        *add_people(workspace, "An", "Bình"),
        *add_people(workspace, "Lan", role="administrator"),
    ]


def run_sql(workspace, statement):
    with closing(sqlite3.connect(workspace.home / DATABASE_FILE, timeout=60)) as database:
        database.execute(statement)


def test_stuck_answers_arrive_and_those_that_fail_are_shown_to_author_and_lead(
    workspace, team, open_as
):
    an, _binh, lan = team
    round_on(workspace, add_pairs(workspace, numbered_rows(6)))
    tickets = take(workspace, an, 4)
    skipped, failing, _malformed, last = pairs_of(workspace, tickets)
    send(workspace, an, tickets[0], "skip")
    run_sql(
        workspace,
        f"CREATE TRIGGER fault BEFORE INSERT ON votes WHEN NEW.pair_id = {failing}"
        " BEGIN SELECT RAISE(ABORT, 'fault'); END",
    )
    # As the released screen left them, behind one answer that the server could not store.
    same = {"answer": "yes", "relation": "same", "note": "", "tags": [], "guideline": 1}
    stuck = [{"replaces": "skip"}, {}, {"seconds": -1}, {}]
    page = open_as(an, "/guideline")
    for n, (ticket, more) in enumerate(zip(tickets, stuck, strict=True)):
        key = f"sanh:outbox:{lasting_identity(workspace, an.id)}:/labels:{n:015}:op{n}"
        answer = json.dumps({"ticket": ticket, "op_id": f"op{n}", **same, **more})
        page.evaluate("([key, answer]) => localStorage.setItem(key, answer)", [key, answer])

    page.goto("/write")  # any screen sends them
    page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes(':outbox:'))")
    assert stored_answers(workspace)[1:] == [("An", skipped, "yes"), ("An", last, "yes")]
    page.goto("/label")
    page.get_by_text("Answers that did not count: 2").click()
    expect(page.get_by_role("cell", name="The server failed to store one answer")).to_be_visible()
    expect(page.get_by_role("cell", name="could not read one answer")).to_be_visible()

    overview = open_as(lan, "/start")
    expect(overview.get_by_role("cell", name=f"#{failing}")).to_be_visible()
    run_sql(workspace, "DROP TRIGGER fault")
    overview.get_by_role("button", name="Store them again").click()
    expect(overview.get_by_text("Answers that did not count: 1")).to_be_visible()
    assert stored_answers(workspace)[-1] == ("An", failing, "yes")


def test_the_labelling_screen_tells_the_truth(workspace, team, open_as):
    an, _binh, lan = team
    round_on(workspace, add_pairs(workspace, numbered_rows(30)))
    send(workspace, an, take(workspace, an)[0], "same")
    texts = {"vi": "Quy tắc mới", "en": "New rules"}
    publish_guideline(workspace, texts, note="New", author=lan, based_on=1)
    page = open_as(an, **PHONE)
    expect(part(page, "noticeText")).to_contain_text("The guideline has changed")

    before = shown(page)
    part(page, "note").fill("chưa chắc")
    page.reload()
    assert (shown(page), part(page, "note").input_value()) == (before, "chưa chắc")

    # A correction takes the pair off an idle screen, and no key answers the next one unread.
    [pair] = pairs_of(workspace, [ticket_shown(page)])
    change = {"sentence": 1, "text": "Chín xe đã về.", "everywhere": False, "replaces": None}
    correct_sentence(workspace, lan.id, pair=pair, **change)
    expect(part(page, "pausedWhy")).to_contain_text("was corrected or removed")
    page.keyboard.press("1")
    page.keyboard.press("Enter")

    place = part(page, "pair").bounding_box()["y"] + page.evaluate("scrollY")
    page.route("**/api/v1/labels*", lambda route: route.fulfill(status=500, body="Oops"))
    shown(page)
    page.keyboard.press("2")
    expect(part(page, "status")).to_have_text("The server failed: 1 kept in this browser")
    assert part(page, "pair").bounding_box()["y"] + page.evaluate("scrollY") == place
    page.keyboard.press(",")
    expect(part(page, "entries")).to_contain_text("Trying again")
    page.route("**/api/v1/labels?*", lambda route: route.continue_())
    expect(part(page, "entries").get_by_role("button")).to_have_count(1)

    change_account(Call.on(workspace), {"name": "An", "active": False})
    page.unroute_all(behavior="ignoreErrors")
    expect(part(page, "lockedWhy")).to_contain_text("not saved until you log in again")
    assert len(stored_answers(workspace)) == 1


def test_a_skipped_practice_pair_comes_back(workspace, team, open_as):
    round_on(workspace, [], practice=True, size=2)
    page = open_as(team[0])
    skipped = shown(page)
    page.keyboard.press("3")
    assert shown(page) != skipped
    page.keyboard.press("1")
    expect(part(page, "explanation")).not_to_be_empty()
    page.keyboard.press("Enter")
    expect(part(page, "sentence1")).to_have_text(skipped[0])


def test_a_refused_decision_brings_the_pair_back_as_it_now_is(workspace, team, open_as):
    [pair], [minh] = (
        add_pairs(workspace, numbered_rows(1)),
        add_people(workspace, "Minh", role="adjudicator"),
    )
    page = open_as(team[2], f"/adjudicate?pair={pair}")
    shown(page)
    rule(workspace, minh, pair, 0, relation="contradiction")
    page.keyboard.press("1")
    expect(part(page, "noticeText")).to_contain_text("its decision changed")
    expect(part(page, "opinions")).to_contain_text("MinhdecidedContradiction")


def test_a_writer_is_asked_about_slips_and_loses_no_draft(workspace, team, open_as):
    add_pairs(workspace, near_misses(6))
    opened = writing_round(workspace, "reword", 3)
    page = open_as(team[0], "/", **PHONE)  # it leads to the work that waits
    first, field = ticket_shown(page), part(page, "draft2")
    slips = {
        "asdf qwer zxcv": "do not look like Vietnamese",
        "a": "far shorter",
        field.input_value().replace("sông", "sôn"): "one letter",
    }
    for slip, question in slips.items():
        field.fill(slip)
        field.press("Enter")
        expect(part(page, "question")).to_contain_text(question)
        expect(part(page, "overlap")).to_have_attribute("data-met", "false")

    draft = f"Chợ vắng tanh. {REWORDED}"
    field.fill(draft)
    expect(part(page, "overlap")).to_have_attribute("data-met", "true")
    page.wait_for_timeout(400)
    page.get_by_role("button", name="Skip").tap()
    expect(part(page, "question")).to_contain_text("throw away")
    close_round(workspace, opened.id)
    page.reload()
    assert (ticket_shown(page), field.input_value(), written(workspace)) == (first, draft, [])
    field.press("Enter")
    expect(part(page, "empty")).to_contain_text("no writing round")
    wait_until_saved(page)

    page.get_by_role("button", name="My pairs").click()
    page.get_by_role("button", name=draft).click()
    field.fill("Chợ nghỉ.")
    page.reload()
    expect(field).to_have_value("Chợ nghỉ.")
    save_despite(page, "far shorter")
    expect(part(page, "empty")).to_be_visible()
    wait_until_saved(page)
    assert [pair.sentence2 for pair in written(workspace) if not pair.withheld] == ["Chợ nghỉ."]
