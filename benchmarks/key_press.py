"""From a key press to the next pair on the screen, and from a label to the lead's dashboard.

python -m benchmarks.key_press
"""

import random
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from benchmarks.synthetic import made_up_pairs
from corpus.workspace.opening import open_home
from tests.browser.pages import launch_chromium
from tests.browser.room import shown, wait_until_saved
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, round_on
from tests.support.serving import Server

PAIRS, PRESSES, ROUND_TRIP_MS = 100_000, 200, 150
# `data-painted` is set in the frame that shows the pair; a timer from there fires after its paint.
STOPWATCH = """(pair) => {
  window.delays = [];
  let pressed = null;
  addEventListener("keydown", (event) => (pressed ??= event.timeStamp), true);
  new MutationObserver(() => {
    if (!pair.dataset.painted || pressed === null) return;
    const start = pressed;
    pressed = null;
    setTimeout(() => delays.push(performance.now() - start));
  }).observe(pair, { attributes: true });
}"""


def main(home: Path) -> None:
    workspace, rng = open_home(home, create=True), random.Random(0)
    team = add_people(workspace, "An", "Bình")
    [lead] = add_people(workspace, "Lan", role="administrator")
    round_on(workspace, add_pairs(workspace, made_up_pairs(PAIRS, sentences_per_topic=20))[:10_000])
    with Server(workspace) as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)

        def open_as(person, path):
            server.log_in(context := browser.new_context(), person)
            page = context.new_page()
            page.goto(f"{server.url}/{path}")
            return page

        # In a lab, the other pages are on other computers, so they are opened after the presses.
        shown(first := open_as(team[0], "label"))
        network = {"latency": ROUND_TRIP_MS, "downloadThroughput": -1, "uploadThroughput": -1}
        session = first.context.new_cdp_session(first)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", network | {"offline": False})
        first.locator("[data-part=pair]").evaluate(STOPWATCH)
        for _ in range(PRESSES):
            first.keyboard.press(rng.choice("1`56782"))
            first.wait_for_timeout(rng.uniform(150, 350))
        wait_until_saved(first)
        delays = first.evaluate("delays")
        median, p95 = np.percentile(delays, [50, 95])
        print(f"key to paint: median {median:.0f} ms, p95 {p95:.0f} ms, {len(delays)} presses")

        second, dashboard, waits = open_as(team[1], "label"), open_as(lead, "dashboard"), []
        for n in range(1, 31):
            shown(second)
            time.sleep(rng.random())
            second.keyboard.press("12"[n % 2])
            start = time.perf_counter()
            seen = f"document.querySelector('.st-key-kappa')?.innerText.includes('n = {n}\\n')"
            if n > 5:
                dashboard.wait_for_function(seen, polling=20)
                waits.append(time.perf_counter() - start)
        expect(dashboard.locator(".st-key-kappa")).to_contain_text("n = 30")
        print(f"label to dashboard: median {np.median(waits):.2f} s, longest {max(waits):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
