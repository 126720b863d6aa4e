"""Working the labelling screen as a person does."""

from playwright.sync_api import expect
from sqlalchemy import select

from db.tables.labelling import label_events
from db.tables.people import people

KEYS = {
    **{1: "1", 0: "2", "same": "1", "nearly_same": "`", "first_says_more": "5"},
    **{"second_says_more": "6", "both_add": "7", "contradiction": "8", "different": "2"},
}


def part(page, name):
    return page.locator(f"[data-part={name}]")


def shown(page):
    """The two sentences, once they are painted."""
    page.locator("[data-part=pair][data-painted]").wait_for()
    return tuple(part(page, f"sentence{side}").text_content() for side in (1, 2))


def is_chromium(page):
    return page.context.browser.browser_type.name == "chromium"


def press(page, key, *, composed=False):
    """Press a digit or "`". An input method that is composing takes away the key's name."""
    if not composed:
        return page.keyboard.press(key)
    event = {"key": "Process", "code": "Backquote" if key == "`" else f"Digit{key}"}
    if not is_chromium(page):
        return page.evaluate("event => dispatchEvent(new KeyboardEvent('keydown', event))", event)
    session = page.context.new_cdp_session(page)
    for kind in ("rawKeyDown", "keyUp"):
        session.send("Input.dispatchKeyEvent", event | {"type": kind, "windowsVirtualKeyCode": 229})
    return session.detach()


def compose(page, *stages):
    """Type a word as an input method does, with an Enter that only ends the composition."""
    if not is_chromium(page):
        return page.keyboard.type(stages[-1])
    session = page.context.new_cdp_session(page)
    for text in stages:
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        session.send("Input.imeSetComposition", {"text": text, **caret})
    enter = {"type": "rawKeyDown", "key": "Process", "code": "Enter", "windowsVirtualKeyCode": 229}
    session.send("Input.dispatchKeyEvent", enter)
    session.send("Input.insertText", {"text": stages[-1]})
    return session.detach()


def label(page, decide, count, *, composed=False):
    """Answer `count` pairs as `decide(first, second)` says. Returns the answers by sentences."""
    given = {}
    for _ in range(count):
        sentences = shown(page)
        given[frozenset(sentences)] = answer = decide(*sentences)
        press(page, KEYS[answer], composed=composed)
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
