"""Relations from the key press to the release, and the screens where two kinds of round meet."""

import csv
import re
from pathlib import Path

from playwright.sync_api import expect
from sqlalchemy import update

from corpus.labelling.blindness import close_full_view, open_full_view
from corpus.labelling.guidelines import list_guidelines
from corpus.labelling.rounds import RoundOptions, open_round
from corpus.pairs.final_labels import labelled_pairs
from corpus.relations import RELATIONS, flipped
from db.tables.labelling import assignments
from tests.browser.pages import faults, go
from tests.browser.room import label, part, shown, stored_answers, wait_until_saved
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, rule, take


def reading(rows, relations):
    """A person who knows each row's relation, and answers for the order on their screen."""
    known = dict(zip(rows, relations, strict=True))
    return lambda *two: known.get(two) or flipped(known[two[::-1]])


def test_each_direction_reaches_the_release_however_the_pair_was_shown(workspace, open_as, sanh):
    an, binh = add_people(workspace, "An", "Bình")
    giang, ha = add_people(workspace, "Giang", "Hà", role="adjudicator")
    truth = [
        *RELATIONS,
        "first_says_more",
        "second_says_more",
        "first_says_more",
        "second_says_more",
    ]
    rows = list(numbered_rows(len(truth)))
    ids = add_pairs(workspace, rows)
    round_on(workspace, ids, relations=True)
    # Each pair is swapped for exactly one of the two, and each of them has both orders.
    for person in (an, binh):
        take(workspace, person, len(ids))
    with workspace.write() as connection:
        odd = (assignments.c.pair_id + assignments.c.person_id) % 2 == 1
        connection.execute(update(assignments).values(swapped=odd))

    slips = [*truth[:7], "same", "nearly_same", "second_says_more", "both_add"]
    for person, relations in [(an, truth), (binh, slips)]:
        page = open_as(person)
        label(page, reading(rows, relations), len(rows), composed=person is binh)
        wait_until_saved(page)
        page.close()

    page = open_as(giang, "/adjudicate")
    assert shown(page) == rows[7]
    expect(part(page, "number")).to_have_text(f"Pair #{ids[7]}")
    expect(part(page, "opinions")).to_contain_text(re.compile("An▲ Upper says more.*BìnhSame"))
    label(page, reading(rows, truth), 2)
    expect(part(page, "empty")).to_have_text("Nothing is waiting for a decision.")
    page.get_by_text("Only the relation differs").click()
    expect(part(page, "reason")).to_have_text("The label is agreed, but the relations differ.")
    label(page, reading(rows, truth), 1)

    # A colleague decides the pair on the screen. The key that follows must not replace that.
    assert shown(page) == rows[10]
    expect(part(page, "count")).to_have_text("Waiting: 1")
    page.route("**/api/v1/cases", lambda route: route.abort())
    rule(workspace, ha, ids[10], 0, relation="contradiction")
    page.keyboard.press("6")
    page.get_by_role("link", name=f"Open pair #{ids[10]}").wait_for()
    page.unroute_all(behavior="ignoreErrors")
    page.get_by_role("link", name=f"Open pair #{ids[10]}").click()
    expect(part(page, "opinions")).to_contain_text("HàdecidedContradiction")
    label(page, reading(rows, truth), 1)
    expect(part(page, "empty")).to_have_text(f"Pair #{ids[10]} is decided.")
    wait_until_saved(page)

    released = {}
    for path in Path(sanh("release", "v1", "--json").json["path"], "tsv").glob("*.tsv"):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                released[row["sentence1"], row["sentence2"]] = row["relation"], row["label"]
    labels = ["1" if "same" in relation else "0" for relation in truth]
    assert released == dict(zip(rows, zip(truth, labels, strict=True), strict=True))


def test_practice_then_both_kinds_of_round_and_a_full_view_that_lapses(workspace, open_as):
    an, binh = add_people(workspace, "An", "Bình")
    [lan] = add_people(workspace, "Lan", role="administrator")
    *practised, plain, related, disputed, own = add_pairs(workspace, numbered_rows(6))
    for pair in practised:
        rule(workspace, lan, pair, 0, relation="contradiction", note="Hai con số khác nhau.")
    round_on(workspace, [disputed], [an, binh], relations=False)
    give_labels(workspace, an, {disputed: 1}, note="giống mà")
    give_labels(workspace, binh, {disputed: 0}, tags=["number"])
    round_on(workspace, [plain], [an, binh], relations=False)
    round_on(workspace, [related], [an, binh], relations=True)
    open_round(workspace, options=RoundOptions(practice=True, size=2, relations=True))

    page = open_as(an)
    for key, verdict in [
        ("7", "The right label, but the settled relation"),
        ("1", "The settled answer"),
    ]:
        shown(page)
        expect(part(page, "practice")).to_be_visible()
        page.keyboard.press(key)
        expect(part(page, "verdict")).to_have_text(f"{verdict} is: Contradiction.")
        expect(part(page, "explanation")).to_have_text("Hai con số khác nhau.")
        page.keyboard.press("Enter")
    expect(part(page, "score")).to_have_text("Practice: 1 of 2 labels and 0 of 2 relations right")
    expect(part(page, "practice")).to_be_hidden()

    # Each change of kind waits for Enter. Afterwards the other kind's own keys answer nothing.
    for words, stray, key in [("only yes or no", "`", "ArrowRight"), ("how the", "ArrowLeft", "8")]:
        expect(part(page, "paused")).to_contain_text(words)
        shown(page)
        for pressed in ("1", "Enter", stray, key):
            page.keyboard.press(pressed)
    expect(part(page, "empty")).to_be_visible()
    wait_until_saved(page)
    assert stored_answers(workspace)[-2:] == [("An", plain, "no"), ("An", related, "no")]

    round_on(workspace, [own], [lan, binh])
    open_full_view(workspace, lan, place="/adjudicate")
    page = open_as(lan, "/adjudicate")
    shown(page)
    expect(part(page, "opinions")).to_contain_text(re.compile("An.*giống mà.*Bình.*Another number"))
    close_full_view(workspace, lan)
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("button", name="Open the full view")).to_be_visible()
    assert {pair.id: pair.label for pair in labelled_pairs(workspace)}[disputed] == 0


def test_a_guideline_draft_outlives_the_page_and_one_language_must_be_confirmed(workspace, open_as):
    page = open_as(add_people(workspace, "Lan", role="administrator")[0], "/guideline")
    page.get_by_role("tab", name="Edit").click()
    page.get_by_role("textbox", name="English").fill("Ages never matter.")
    go(page, "My account")
    page.goto("/guideline")
    page.get_by_role("tab", name="Edit").click()
    expect(page.get_by_role("textbox", name="English")).to_have_value("Ages never matter.")
    expect(page.get_by_text("The text in Tiếng Việt still has the old rules.")).to_be_visible()
    page.get_by_role("textbox", name="What changed?").fill("ages")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("Nothing was published.")).to_be_visible()
    page.get_by_text("It needs no change").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("Version 2 is published.")).to_be_visible()
    assert list_guidelines(workspace)[0].texts["en"] == "Ages never matter."
    assert faults(page) == []
