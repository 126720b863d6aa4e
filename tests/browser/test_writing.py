"""The writer's screen, and written pairs on their way to a release."""

import csv
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.room import label, part, wait_until_saved
from tests.corpus.writing.test_writing import written
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, round_on, send, take
from tests.support.writing import near_misses, writing_round
from vietnamese.spelling import word_overlap


def ticket_shown(page, other_than=None):
    pair = page.locator(f"[data-part=pair][data-painted]:not([data-painted='{other_than}'])")
    return pair.get_attribute("data-painted")


def save_despite(page, question):
    page.keyboard.press("Enter")
    expect(part(page, "question")).to_contain_text(question)
    page.wait_for_timeout(400)  # a quicker press is taken for a bounce of the first
    page.keyboard.press("Enter")


def test_a_draft_survives_a_reload_an_input_method_a_refusal_and_a_lost_connection(
    workspace, open_as
):
    [an] = add_people(workspace, "An")
    add_pairs(workspace, near_misses(2))
    writing_round(workspace, "equalise", 2)
    page = open_as(an, "/write")
    first, field = ticket_shown(page), part(page, "draft2")
    expect(page.locator("mark")).to_have_text("khiến tiểu thương lo lắng.")
    page.keyboard.press("Tab")
    cut = part(page, "draft1").input_value()
    assert cut.endswith("vì nước sông dâng cao.")

    # The Enter that ends a composition belongs to the input method.
    field.fill("Lũ về nên chợ nghỉ mấy hôm, người bán ở nhà hoà")
    typing = page.context.new_cdp_session(page)
    typing.send("Input.imeSetComposition", {"text": " cả", "selectionStart": 3, "selectionEnd": 3})
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    typing.send("Input.insertText", {"text": " cả."})
    typed = "Lũ về nên chợ nghỉ mấy hôm, người bán ở nhà hoà cả."
    expect(part(page, "reading")).to_contain_text(f"Shared words: {word_overlap(cut, typed):.0%}.")
    page.reload()
    assert ticket_shown(page) == first
    expect(field).to_have_value(typed)

    page.context.set_offline(True)
    field.press("Enter")
    second = ticket_shown(page, other_than=first)
    expect(part(page, "status")).to_have_attribute("data-state", "kept")
    page.context.set_offline(False)
    wait_until_saved(page)

    part(page, "draft1").fill(cut)
    field.fill(typed)
    field.press("Enter")
    expect(part(page, "noticeText")).to_contain_text("has this pair already")
    assert ticket_shown(page) == second
    expect(field).to_have_value(typed)

    page.get_by_role("button", name="My pairs").click()
    page.get_by_role("button", name=typed).click()
    assert ticket_shown(page, other_than=second) == first
    field.fill("Chợ nghỉ bán vài hôm do lũ.")
    field.press("Enter")
    ticket_shown(page, other_than=first)
    wait_until_saved(page)
    assert [(pair.sentence1, pair.sentence2, pair.withheld) for pair in written(workspace)] == [
        (cut, typed, "revised"),
        (cut, "Chợ nghỉ bán vài hôm do lũ.", None),
    ]


def test_a_square_is_written_from_the_suggestion_and_needs_both_sentences(workspace, open_as):
    [an] = add_people(workspace, "An")
    add_pairs(workspace, [("Có 12 người phải sơ tán.", "12 người được đưa đi tránh lũ.", 1)])
    writing_round(workspace, "square", 1)
    page = open_as(an, "/write")
    ticket_shown(page)
    expect(part(page, "instruction")).to_contain_text("Change a number")
    expect(part(page, "overlap")).to_be_hidden()
    part(page, "draft2").fill("30 người được đưa đi tránh lũ.")
    part(page, "draft2").press("Enter")
    expect(part(page, "noticeText")).to_contain_text("both sentences")
    part(page, "startAgain").click()
    expect(page.get_by_role("button", name="Use this change")).to_be_visible()
    part(page, "draft2").press("Tab")
    part(page, "draft2").press("Enter")
    expect(part(page, "count")).to_have_text("1 of 1 written, 1 by you")
    with_twelve = [("12" in one.sentence1, "12" in one.sentence2) for one in written(workspace)]
    assert with_twelve == [(False, False), (True, False), (False, True)]


def test_the_labelling_page_points_to_waiting_writing_and_forgets_finished_practice(
    workspace, open_as
):
    [an] = add_people(workspace, "An")
    add_pairs(workspace, near_misses(2))
    round_on(workspace, [], practice=True)
    page = open_as(an, "/label")
    about_practice = page.get_by_text("A model wrote and labelled")
    to_writing = page.get_by_role("link", name="Pairs are waiting to be written.")
    expect(about_practice).to_be_visible()
    expect(to_writing).to_have_count(0)

    while tickets := take(workspace, an, 40):
        for ticket in tickets:
            send(workspace, an, ticket, "same")
    writing_round(workspace, "equalise", 2)
    page.reload()
    expect(page.get_by_text("Your agreement with the others")).to_be_visible()
    expect(about_practice).to_have_count(0)
    to_writing.click()
    assert ticket_shown(page)


def test_three_people_write_and_label_each_others_pairs_through_to_a_release(
    workspace, open_as, sanh
):
    team = add_people(workspace, "An", "Bình", "Chi")
    parents = add_pairs(workspace, near_misses(3), split="train")
    pages = []
    for person, kind in zip(team, ("equalise", "reword", "twist"), strict=True):
        sanh("round", "open", kind, "--write", kind, "--size", 1, "--person", person.name)
        pages.append(page := open_as(person, "/write"))
        ticket_shown(page)
        part(page, "draft2").fill(f"Câu này là của {person.name}.")
        save_despite(page, "far shorter")
        expect(part(page, "count")).to_have_text("1 of 1 written, 1 by you")

    opened = sanh("round", "open", "--size", 3, "--json").json
    assert opened["queued"] == 3
    for person, page in zip(team, pages, strict=True):
        page.goto("/label")
        seen = label(page, lambda *both: "different" if "của Chi" in str(both) else "same", 2)
        wait_until_saved(page)
        assert [name for name in ("An", "Bình", "Chi") if f"của {name}." not in str(seen)] == [
            person.name
        ]

    made = sanh("release", "v1", "--json").json
    with Path(made["path"], "tsv", "train.tsv").open(encoding="utf-8-sig", newline="") as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=lambda row: int(row["id"]))
    assert [(row["origin"], row["kind"], row["label"], row["author"]) for row in rows] == [
        ("written", kind, answer, f"A{person.id}")
        for person, kind, answer in zip(team, ("equalise", "reword", "twist"), "110", strict=True)
    ]
    assert {int(row["parent"]) for row in rows} <= set(parents)
    assert sanh("check", "--json").json["ok"]
