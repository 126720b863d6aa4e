"""Starting Chromium, and waiting for Streamlit.

Find a widget by its role. Streamlit keeps a replaced widget in the page, hidden, until the run
ends, so its label or text then matches twice, and Playwright fails at once on two matches.
"""

import os
import shutil

from annotator.web.navigation import PAGES, SECTIONS
from corpus.language import catalogue
from tests.support.serving import PATIENCE

# The first draws no window around its pages, and so opens one in half the time.
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_DRAWN = """() => document.querySelector('[data-testid=stApp][data-test-script-state=notRunning]')
    && document.querySelector('[data-testid=stMain] h1, [data-testid=stAlert]')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')"""


def launch_chromium(playwright):
    """The system's Chromium if there is one, else the one that Playwright installed."""
    found = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
    # No page lives long enough to repay the optimising compiler.
    options = ["--disable-gpu", "--js-flags=--max-opt=1"]
    return playwright.chromium.launch(executable_path=found, args=options)


def launch_browser(playwright):
    """Chromium, or the Firefox whose program SANH_TEST_FIREFOX names, driven by WebDriver BiDi."""
    if firefox := os.environ.get("SANH_TEST_FIREFOX"):
        return playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
    return launch_chromium(playwright)


def settle(page):
    """Wait until the page is drawn. After a click, wait for what it changes instead."""
    page.wait_for_function(_DRAWN, timeout=PATIENCE * 1000)


def faults(page):
    """The notices of an exception on the page."""
    return page.locator(".st-key-fault, [data-testid=stException]").all_inner_texts()


def go(page, title):
    """Open a page by its title in either language: from the menu, and then by its tab."""
    [name] = (n for n, one in PAGES.items() if title in (one.title, catalogue("vi")[one.title]))
    [first] = (item.pages[0] for some in SECTIONS.values() for item in some if name in item.pages)
    line = '[data-testid=stSidebarNavLink][href$="/{}"]'.format
    if name == first or page.locator(line(name)).count():
        page.locator(line(name)).click()
    else:
        page.locator(line(first)).click()
        page.locator(".st-key-step-pages").get_by_role("link", name=title).click()
    page.get_by_role("heading", name=title, exact=True, level=1).wait_for()
    settle(page)
