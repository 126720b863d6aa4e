import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.pages import launch_browser, settle
from tests.support.serving import ForkedServer

TIMEOUT_MS = 60_000
expect.set_options(timeout=TIMEOUT_MS)

# Hands the page Streamlit's messages one by one, so that a test meets every half-drawn state.
SLOW_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    let turn = Promise.resolve();
    this.addEventListener("message", (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      turn = turn
        .then(() => new Promise((go) => setTimeout(go, Math.random() * 50)))
        .then(() => this.dispatchEvent(new MessageEvent("message", { data: event.data })));
    });
  }
};"""


# Playwright keeps an event loop running in this thread, which must not outlast these tests.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        launched = launch_browser(playwright)
        yield launched
        launched.close()


@pytest.fixture
def server(workspace):
    with ForkedServer(workspace) as running:
        yield running
    print(running.output())  # pytest shows it when the test fails


@pytest.fixture
def open_as(browser, server):
    """Open `path` in a browser context of its own, logged in as `person` (None: not at all)."""
    contexts = []

    def open_page(person, path="/label", *, language="en", **context_options):
        context = browser.new_context(base_url=server.url, **context_options)
        context.set_default_timeout(TIMEOUT_MS)
        if os.environ.get("SANH_TEST_SLOW_PAGES"):
            context.add_init_script(SLOW_SOCKET)
        contexts.append(context)
        if person:
            server.log_in(context, person, language=language)
        page = context.new_page()
        page.goto(path)
        if person:
            settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
