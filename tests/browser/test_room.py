"""No label is lost, doubled, or given to the wrong pair or person."""

import random
import re

import pytest
from playwright.sync_api import expect

from corpus.accounts import tokens
from corpus.labelling.rounds import RoundOptions, open_round
from corpus.pairs.final_labels import labelled_pairs
from tests.browser.pages import settle
from tests.browser.room import part, shown, stored_answers, wait_until_saved
from tests.builders import add_pairs, numbered_rows
from tests.labelling import add_people, give_labels, round_on

# Notes which pair was on the screen at each press, before the screen's own listener runs.
WITNESS = """window.witnessed = [];
addEventListener("keydown", (event) => {
  const hosts = [...document.querySelectorAll("*")].filter((node) => node.shadowRoot);
  const pair = hosts.map((host) => host.shadowRoot.querySelector("[data-painted]")).find(Boolean);
  if (pair && !event.repeat) witnessed.push([pair.textContent, event.key]);
}, true);"""


@pytest.fixture
def team(workspace):
    people = add_people(workspace, "An", "Bình")
    round_on(workspace, add_pairs(workspace, numbered_rows(260)))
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
        page.keyboard.press(rng.choice("12"))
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
    page = open_as(
        team[0], viewport={"width": 380, "height": 800}, color_scheme="dark", language="vi"
    )
    first = shown(page)
    assert part(page, "pair").bounding_box()["width"] <= 380
    page.keyboard.press("7")
    page.keyboard.press("9")
    page.keyboard.type("khác 1 số")
    page.keyboard.press("Enter")
    # While Telex composes, the key has no name.
    page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'Process', code: 'Digit2'}))")
    assert shown(page) != first
    page.keyboard.press("0")
    assert shown(page) == first
    expect(part(page, "note")).to_have_value("khác 1 số")
    page.keyboard.press("ArrowLeft")
    wait_until_saved(page)
    page.keyboard.press(",")
    page.locator("button.entry").click()
    assert shown(page) == first
    expect(page.locator("button[data-value=number]")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("3")
    page.keyboard.press("?")
    expect(part(page, "guideline")).to_contain_text("câu")
    wait_until_saved(page)
    assert stored_answers(workspace) == [
        ("An", pair_id(first[0]), a) for a in ("no", "undo", "yes", "skip")
    ]


def test_practice_feedback_and_adjudication_by_keyboard(workspace, open_as):
    an, binh = add_people(workspace, "An", "Bình")
    rows = list(numbered_rows(3, labelled=True))
    add_pairs(workspace, rows[:1])
    [disputed] = add_pairs(workspace, [rows[1][:2]])
    round_on(workspace, [disputed])
    give_labels(workspace, an, {disputed: 1}, note="giống mà")
    give_labels(workspace, binh, {disputed: 0}, tags=["number"])
    open_round(workspace, options=RoundOptions(practice=True, size=1))

    page = open_as(an)
    answer(page, "2")
    expect(part(page, "verdict")).to_have_text("The settled answer is: Paraphrase.")

    page = open_as(add_people(workspace, "Giang", role="adjudicator")[0], "/adjudicate")
    settle(page)
    shown(page)
    expect(part(page, "opinions")).to_contain_text(re.compile("An.*giống mà.*Bình.*Another number"))
    page.keyboard.press("2")
    expect(part(page, "empty")).to_have_text("Nothing is waiting for a decision.")
    wait_until_saved(page)
    assert [pair.label for pair in labelled_pairs(workspace)] == [1, 0]
