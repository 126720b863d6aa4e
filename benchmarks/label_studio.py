"""Importing 50,000 pairs, and going from an answer to the next pair, beside Label Studio.

python -m benchmarks.label_studio PROGRAM

PROGRAM is `label-studio`, installed in an environment of its own. It is started on loopback with
SQLite, as Sánh is. Its import is one upload to the running server; Sánh's is a whole command.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import httpx
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.running import timed
from benchmarks.synthetic import made_up_pairs, write_rows
from corpus.workspace.opening import open_home
from tests.browser.pages import launch_chromium
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, round_on
from tests.support.serving import Server, free_port

PAIRS, ANSWERS = 50_000, 20
NAME, SECRET = "lead@example.org", "a-benchmark-on-loopback"
OFFLINE = {
    **{"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false"},
    **{"SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": "", "FEATURE_FLAGS_OFFLINE": "true"},
    "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
}
SCREEN = """<View>
  <View className="first"><Text name="a" value="$sentence1"/></View>
  <Text name="b" value="$sentence2"/>
  <Choices name="answer" toName="a"><Choice value="yes"/><Choice value="no"/></Choices>
</View>"""
# From the last key that was pressed to the paint of another sentence.
STOPWATCH = """(sentence, selector) => {
  const root = sentence.getRootNode();
  const shown = () => root.querySelector(selector)?.textContent.trim();
  let before = shown(), pressed;
  window.delays = [];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const look = () => {
    if (shown() && shown() !== before) {
      before = shown();
      setTimeout(() => delays.push(performance.now() - pressed));
    }
    requestAnimationFrame(look);
  };
  look();
}"""


@contextmanager
def label_studio(program: str, folder: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    port = free_port()
    command = [program, "start", "-b", "--internal-host", "127.0.0.1", "-p", str(port)]
    command += ["--data-dir", str(folder), "--username", NAME, "--password", SECRET]
    command += ["--user-token", SECRET, "--enable-legacy-api-token"]
    own = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = psutil.Popen(command, env=own | OFFLINE, cwd=folder.parent, **quiet)
    headers = {"Authorization": f"Token {SECRET}"}
    api = httpx.Client(
        base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=600, trust_env=False
    )
    try:
        while True:
            assert server.poll() is None, "Label Studio did not start"
            with suppress(httpx.TransportError):
                api.get("/api/projects").raise_for_status()
                break
            time.sleep(0.5)
        yield api, server
    finally:
        server.kill()


def compare_imports(api: httpx.Client, server: psutil.Process, folder: Path, per_topic: int) -> int:
    """Print both times, and return the id of Label Studio's project."""
    pairs = made_up_pairs(PAIRS, sentences_per_topic=per_topic)
    source = write_rows(folder / "in.tsv", "sentence1 sentence2", pairs)
    made = api.post("/api/projects", json={"title": f"pairs {per_topic}", "label_config": SCREEN})
    project = made.raise_for_status().json()["id"]
    start, used = time.perf_counter(), sum(server.cpu_times()[:2])
    sent = api.post(f"/api/projects/{project}/import", files={"f": ("in.tsv", source.read_bytes())})
    seconds, cpu = time.perf_counter() - start, sum(server.cpu_times()[:2]) - used
    assert sent.raise_for_status().json()["task_count"] == PAIRS
    open_home(folder / f"sanh-{per_topic}", create=True).close()
    ours = timed(folder / f"sanh-{per_topic}", "import", "pairs", source)
    assert ours.result["stored"] == PAIRS
    print(
        f"import, each sentence in {per_topic - 1}: Sánh {ours}; Label Studio {seconds:.1f} s "
        f"({cpu:.1f} s of CPU), {server.memory_info().rss / 1e6:.0f} MB afterwards; "
        f"ratio of CPU {ours.cpu_seconds / cpu:.2f}",
        flush=True,
    )
    return project


def time_answers(page, sentence: str, keys: list[str]) -> float:
    page.locator(sentence).first.wait_for()
    page.wait_for_timeout(3000)
    page.locator(sentence).first.evaluate(STOPWATCH, sentence)
    for done in range(ANSWERS):
        for key in keys:
            page.wait_for_timeout(500)
            page.keyboard.press(key)
        page.wait_for_function(f"delays.length > {done}")
    return median(page.evaluate("delays"))


def compare_answers(api: httpx.Client, project: int, folder: Path) -> None:
    workspace = open_home(folder / "labelled", create=True)
    team = add_people(workspace, "An", "Bình")
    pair_ids = add_pairs(workspace, made_up_pairs(PAIRS, sentences_per_topic=2))
    round_on(workspace, pair_ids[:10_000])
    with sync_playwright() as playwright:
        context = launch_chromium(playwright).new_context()
        context.set_default_timeout(120_000)
        context.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda out: out.abort())
        page = context.new_page()
        page.goto(str(api.base_url.join("/user/login/")))
        page.fill("[name=email]", NAME)
        page.fill("[name=password]", SECRET)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.goto(str(api.base_url.join(f"/projects/{project}/data?labeling=1")))
        theirs = time_answers(page, ".first", ["1", "Control+Enter"])
        with Server(workspace) as server:
            server.log_in(context, team[0])
            page.goto(f"{server.url}/label")
            ours = time_answers(page, "[data-part=sentence1]", ["1"])
    print(f"answer to next pair, median: Sánh {ours:.0f} ms; Label Studio {theirs:.0f} ms")


def main(program: str, folder: Path) -> None:
    with label_studio(program, folder / "label-studio") as (api, server):
        projects = [compare_imports(api, server, folder, per_topic) for per_topic in (10, 2)]
        # The next pair is known by its first sentence, so no two may share one.
        compare_answers(api, projects[1], folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
