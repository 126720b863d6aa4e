"""No label is lost, doubled, or given to the wrong pair or person."""

import random
import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from corpus.accounts import tokens
from corpus.accounts.people import lasting_identity
from corpus.labelling.guidelines import publish_guideline
from corpus.labelling.rounds import close_round
from db.tables.labelling import label_events
from tests.browser.room import (
    compose,
    part,
    press,
    shown,
    stored_answers,
    wait_until_saved,
)
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, round_on

# Notes which pair was on the screen at each press, before the screen's own listener runs.
WITNESS = """window.witnessed = [];
addEventListener("keydown", (event) => {
  const hosts = [...document.querySelectorAll("*")].filter((node) => node.shadowRoot);
  const pair = hosts.map((host) => host.shadowRoot.querySelector("[data-painted]")).find(Boolean);
  if (pair && !event.repeat) witnessed.push([pair.textContent, event.code.at(-1)]);
}, true);"""


@pytest.fixture
def team(workspace):
    people = add_people(workspace, "An", "Bình")
    round_on(workspace, add_pairs(workspace, numbered_rows(260)), relations=False)
    return people


def pair_id(text):
    return int(re.search(r"\d+", text)[0]) + 1


def answer(page, key="1", count=1, name="An"):
    """What should be stored for these presses."""
    expected = []
    for _ in range(count):
        expected.append((name, pair_id(shown(page)[0]), {"1": "yes", "2": "no"}[key]))
        page.keyboard.press(key)
    return expected


def watch(page):
    page.add_init_script(WITNESS)
    page.reload()
    shown(page)


def burst(page, count):
    rng = random.Random(count)
    for _ in range(count):
        press(page, rng.choice("12"), composed=rng.random() < 0.3)
        page.wait_for_timeout(rng.uniform(50, 100))


def witnessed(page):
    return [
        ("An", pair_id(text), {"1": "yes", "2": "no"}[key])
        for text, key in page.evaluate("witnessed")
    ]


def test_200_quick_presses_each_go_to_the_pair_on_the_screen(workspace, team, open_as):
    page = open_as(team[0])
    watch(page)
    burst(page, 200)
    wait_until_saved(page)
    stored = stored_answers(workspace)
    assert stored == witnessed(page)
    # A press is ignored only while no pair is painted, which a busy machine may stretch.
    assert len({pair for _name, pair, _action in stored}) == len(stored) > 150


def test_a_server_killed_mid_burst_loses_nothing(workspace, team, server, open_as):
    page = open_as(team[0])
    watch(page)
    burst(page, 20)
    server.kill()
    burst(page, 5)
    expect(part(page, "status")).to_have_attribute("data-state", "kept")
    # Streamlit has noticed too, and would by now have put its own dialog over the screen.
    for _ in range(3):
        page.wait_for_event("requestfailed", lambda request: "_stcore/health" in request.url)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_test_id("stConnectionStatus")).to_be_hidden()
    expect(page.locator("button[data-value=yes]")).to_be_enabled()
    burst(page, 2)
    server.start()
    wait_until_saved(page)
    shown(page)
    burst(page, 10)
    wait_until_saved(page)
    assert stored_answers(workspace) == witnessed(page)


def test_a_held_key_a_double_click_and_two_tabs_each_label_once(workspace, team, open_as):
    page = open_as(team[0])
    expected = [("An", pair_id(shown(page)[0]), "yes")]
    for _ in range(10):
        page.keyboard.down("1")
        shown(page)
    page.keyboard.up("1")
    expected.append(("An", pair_id(shown(page)[0]), "no"))
    page.locator("button[data-value=no]").dblclick(delay=40)

    other = page.context.new_page()
    other.goto("/label")
    assert shown(other) == shown(page)
    for tab, watching in [(page, other), (other, page)] * 3:
        before = shown(tab)[0]
        expected += answer(tab)
        expect(part(watching, "sentence1")).not_to_have_text(before)
    wait_until_saved(page)
    assert stored_answers(workspace) == expected


def test_labels_outlast_a_dropped_connection_a_lost_reply_and_a_reload(workspace, team, open_as):
    page = open_as(team[0])
    shown(page)
    page.context.set_offline(True)
    expected = answer(page, count=3)
    expect(part(page, "status")).to_have_attribute("data-state", "kept")
    page.context.set_offline(False)
    wait_until_saved(page)

    page.route("**/api/v1/labels", lambda route: (route.fetch(), route.abort()))
    expected += answer(page, "2", count=2)
    page.route("**/api/v1/labels", lambda route: route.abort())
    expected += answer(page, count=2)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expected += answer(page, "2")
    page.unroute_all(behavior="ignoreErrors")
    wait_until_saved(page)
    assert stored_answers(workspace) == expected


def test_unsent_labels_wait_for_their_owner_through_another_persons_login(
    workspace, team, server, open_as
):
    an, binh = team
    page = open_as(an)
    shown(page)
    tokens.end_login(
        workspace, next(c["value"] for c in page.context.cookies() if c["name"] == "sanh_login")
    )
    ans = answer(page)
    expect(part(page, "locked")).to_contain_text("Your login has ended")

    server.log_in(page.context, binh)
    second = page.context.new_page()
    second.goto("/label")
    binhs = answer(second, "2", count=2, name="Bình")
    wait_until_saved(second)
    page.keyboard.press("1")
    assert stored_answers(workspace) == binhs

    second.close()
    server.log_in(page.context, an)
    page.reload()
    shown(page)
    wait_until_saved(page)
    assert stored_answers(workspace) == binhs + ans


def test_tags_notes_undo_history_and_an_input_method_at_phone_width(workspace, team, open_as):
    page = open_as(team[0], viewport={"width": 380, "height": 800}, language="vi")
    first = shown(page)
    assert part(page, "pair").bounding_box()["width"] <= 380
    page.set_viewport_size({"width": 380, "height": 460})
    page.keyboard.press("7")
    page.keyboard.press("9")
    compose(page, "kha", "khac", "khác")
    page.keyboard.type(" 1 số")
    page.keyboard.press("Enter")
    press(page, "2", composed=True)
    assert shown(page) != first
    for wholly in (part(page, "pair"), page.locator(".answers")):
        expect(wholly).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("0")
    assert shown(page) == first
    expect(part(page, "note")).to_have_value("khác 1 số")
    page.keyboard.press("ArrowLeft")
    wait_until_saved(page)
    second = shown(page)
    part(page, "note").fill("chưa chắc")
    page.keyboard.press("Enter")
    page.keyboard.press(",")
    page.locator("button.entry").click()
    assert shown(page) == first
    expect(page.locator("button[data-value=number]")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("3")
    assert shown(page) == second
    expect(part(page, "note")).to_have_value("chưa chắc")
    page.keyboard.press("?")
    expect(part(page, "guideline")).to_contain_text("câu")
    wait_until_saved(page)
    assert stored_answers(workspace) == [
        ("An", pair_id(first[0]), a) for a in ("no", "undo", "yes", "skip")
    ]


def test_no_stray_key_answers_and_no_stale_screen_overwrites(workspace, team, open_as):
    an = team[0]
    page, phone = open_as(an), open_as(an)
    first = shown(page)
    assert shown(phone) == first
    for opener in "?,":
        for key in (opener, "1", "ArrowRight", "4", "Escape"):
            page.keyboard.press(key)
    page.evaluate("document.body.appendChild(document.createElement('dialog')).show()")
    page.keyboard.press("1")
    page.evaluate("document.querySelector('dialog').remove()")
    page.keyboard.press("Shift+ArrowRight")
    for key, code in [("ArrowLeft", "Numpad4"), ("ArrowDown", "Numpad2"), ("@", "Digit2")]:
        stray = {"key": key, "code": code, "shiftKey": key == "@"}
        page.evaluate("event => dispatchEvent(new KeyboardEvent('keydown', event))", stray)
    assert shown(page) == first

    # The guideline changes before the first device's answer arrives.
    page.route("**/api/v1/*", lambda route: route.abort())
    expected = answer(page)
    publish_guideline(workspace, {"vi": "Mới", "en": ""}, note="mới", author=an, based_on=1)
    page.unroute_all(behavior="ignoreErrors")
    wait_until_saved(page)
    answer(phone, "2")
    expect(part(phone, "notice")).to_contain_text("already answered this pair on another device")
    expect(part(phone, "undo")).to_be_disabled()
    assert stored_answers(workspace) == expected
    with workspace.read() as connection:
        assert connection.scalars(select(label_events.c.guideline_id)).all() == [1]

    # An answer that the released screen left behind has none of the later fields.
    ticket = part(page, "pair").get_attribute("data-painted")
    expected.append(("An", pair_id(shown(page)[0]), "no"))
    old = {"ticket": ticket, "seconds": 2, "answer": "no", "tags": [], "note": "", "op_id": "ab"}
    key = f"sanh:outbox:{lasting_identity(workspace, an.id)}:/labels:001700000000000:ab"
    page.evaluate("([key, old]) => localStorage.setItem(key, JSON.stringify(old))", [key, old])
    page.reload()
    shown(page)
    wait_until_saved(page)
    assert stored_answers(workspace) == expected

    close_round(workspace, 1)
    expect(part(page, "work")).to_be_hidden()
    expect(part(page, "notice")).to_contain_text("has closed")
