"""Following the work on the Rounds page and the Dashboard, and from there into Browse."""

from playwright.sync_api import expect

from corpus.labelling.rounds import add_members
from corpus.pairs.final_labels import labelled_pairs
from tests.browser.pages import faults, go, settle
from tests.browser.room import part, shown, stored_answers, wait_until_saved
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, rule, send, take


def test_a_lead_follows_a_confusion_to_its_pairs_and_is_told_what_that_costs(workspace, open_as):
    [lead] = add_people(workspace, "Lan", role="administrator")
    an, binh, _chi = add_people(workspace, "An", "Bình", "Chi")
    ids = add_pairs(workspace, numbered_rows(8))
    round_on(workspace, ids[:1], name="Thử")
    give_labels(workspace, an, {ids[0]: "broken"})
    round_on(workspace, ids[1:], name="Chính")
    given = ["same", "same", "same", "different", "broken", "same"]
    give_labels(workspace, an, dict(zip(ids[1:], given, strict=False)))
    given = ["same", "nearly_same", "nearly_same", "same"]
    give_labels(workspace, binh, dict(zip(ids[1:], given, strict=False)))

    page = open_as(lead, "/dashboard")
    expect(page.get_by_text("Pairs to settle: 3")).to_be_visible()
    expect(page.get_by_role("cell", name="Chi", exact=True)).to_be_visible()
    expect(page.get_by_text("the round will end around")).to_be_visible()
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="Chính").click()
    expect(page.get_by_text("Pairs to settle: 2")).to_be_visible()
    settle(page)
    page.get_by_role("link", name="Same or Nearly the same: 2").click()
    expect(page.get_by_text("Pairs found: 2")).to_be_visible()
    expect(page.get_by_text("you are never given that pair to label")).to_be_visible()
    expect(page.get_by_role("link", name="Decide this pair")).to_have_count(2)

    rule(workspace, lead, ids[0], "discard")
    for pair, answer in ((ids[0], "Discard"), (ids[6], "Same")):
        page.goto("/browse")
        settle(page)
        page.get_by_role("textbox").fill(f"#{pair}")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Pairs found: 1", exact=True)).to_be_visible()
        settle(page)
        page.get_by_text("History").click()
        expect(page.get_by_role("cell", name=answer, exact=True)).to_be_visible()

    go(page, "Rounds")
    expect(page.get_by_text("This round is finished.")).to_be_visible()
    page.get_by_role("button", name="Add people").first.click()
    expect(
        page.get_by_text("Lan has seen the labels of some of this round's pairs (1)")
    ).to_be_visible()

    assert faults(page) == []

    # She joins all the same. One more pair has An's label, and she has not seen that one.
    [unseen] = add_pairs(workspace, [("Chợ mở cửa lúc sáu giờ.", "Sáu giờ, chợ mở cửa.")])
    add_members(workspace, 2, [lead.id])
    round_on(workspace, [unseen], [an, lead])
    give_labels(workspace, an, {unseen: "same"})
    page.goto("/export")
    page.get_by_role("button", name="Open the full view").click()
    page.get_by_role("combobox", name="What", exact=True).click()
    page.get_by_role("option", name="Each annotator's labels").click()
    expect(page.get_by_text("With their notes")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Prepare the file").click()
    expect(page.get_by_text("you may still be given them to label: 1.")).to_be_visible()
    exported = page.request.get(page.get_by_role("link", name="Download").get_attribute("href"))
    assert "Huế" in exported.text()
    assert "Chợ" not in exported.text()

    # She agrees with An, takes it back and skips. The withdrawn label must not become final.
    page.goto("/label")
    for _ in range(2):
        if "Chợ" in "".join(shown(page)):
            page.keyboard.type("10")
            shown(page)
        page.keyboard.press("3")
    expect(part(page, "empty")).to_contain_text("No pair is waiting")
    wait_until_saved(page)
    given = [(pair, action) for name, pair, action in stored_answers(workspace) if name == "Lan"]
    assert {pair for pair, _action in given[1:]} == {ids[7], unseen}
    assert [action for pair, action in given if pair == unseen] == ["yes", "undo", "skip"]
    assert unseen not in {pair.id for pair in labelled_pairs(workspace)}


def test_a_lead_opens_practice_in_an_empty_workspace_and_sees_the_scores(workspace, open_as):
    [lead] = add_people(workspace, "Lan", role="administrator")
    [an] = add_people(workspace, "An")
    page = open_as(lead, "/rounds")
    page.get_by_text("A practice round").click()
    expect(page.get_by_text("A model wrote and labelled")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Open the round").click()
    expect(page.get_by_text("Practice on 40 pairs.")).to_be_visible()
    right = sum(send(workspace, an, t, 1).feedback.answer == "yes" for t in take(workspace, an, 5))
    page.reload()
    for figure in ("5/40", f"{right}/5"):
        expect(page.get_by_role("cell", name=figure, exact=True)).to_be_visible()
