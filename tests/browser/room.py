"""Working the labelling screen as a person does."""

from playwright.sync_api import expect
from sqlalchemy import select

from db.tables.labelling import label_events
from db.tables.people import people

KEYS = {1: "1", 0: "2"}


def part(page, name):
    return page.locator(f"[data-part={name}]")


def shown(page):
    """The two sentences, once they are painted."""
    page.locator("[data-part=pair][data-painted]").wait_for()
    return tuple(part(page, f"sentence{side}").text_content() for side in (1, 2))


def label(page, decide, count):
    """Answer `count` pairs as `decide(first, second)` says. Returns the answers by sentences."""
    given = {}
    for _ in range(count):
        sentences = shown(page)
        given[frozenset(sentences)] = answer = decide(*sentences)
        page.keyboard.press(KEYS[answer])
    assert len(given) == count
    return given


def wait_until_saved(page):
    expect(part(page, "status")).to_have_attribute("data-state", "saved")


def stored_answers(workspace):
    """(name, pair id, action) of every event, in order."""
    query = select(people.c.name, *label_events.c["pair_id", "action"]).join_from(
        label_events, people
    )
    with workspace.read() as connection:
        return [tuple(row) for row in connection.execute(query.order_by(label_events.c.id))]
