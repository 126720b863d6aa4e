"""Fifty people labelling in a large workspace, while the search for hard pairs runs.

python -m benchmarks.load FOLDER [--pairs N] [--minutes 20] [--postgresql] [--watching] [--training]

The workspaces are built in FOLDER once, and each run works on a copy. The search needs its
pretrained models, and the clock starts only once it is at work.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event

import httpx
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from benchmarks.running import timed
from benchmarks.synthetic import made_up_pairs, write_rows
from corpus.accounts.people import list_people
from corpus.accounts.tokens import create_api_token
from corpus.labelling.rounds import RoundOptions
from corpus.workspace import Workspace
from corpus.workspace.jobs import UNFINISHED, get_job, list_jobs
from corpus.workspace.opening import open_home
from model.selection.filling import start_round
from tests.browser.pages import go, launch_chromium, settle
from tests.support.labelling import add_people, send, take
from tests.support.postgres import new_database, running_postgres
from tests.support.serving import Server
from tests.support.waiting import wait_until

PEOPLE, SECONDS_PER_LABEL = 50, 2
FEW_PAIRS = 10_000


def build(home: Path, size: int) -> None:
    """An eleventh of the pairs have two labels each: 200,000 labels beside a million candidates."""
    rng, scratch = random.Random(0), home.with_suffix(".tsv")

    def pairs():
        return made_up_pairs(size, sentences_per_topic=40)

    timed(home, "import", "pairs", write_rows(scratch, "sentence1 sentence2", pairs()))
    labels = (
        (*pair, f"Người {person}", n % 2 ^ (rng.random() < 0.03))
        for n, pair in enumerate(pairs())
        if n % 11 == 0
        for person in rng.sample(range(PEOPLE), 2)
    )
    timed(
        home, "import", "labels", write_rows(scratch, "sentence1 sentence2 annotator label", labels)
    )
    scratch.unlink()
    with closing(open_home(home)) as workspace:
        add_people(workspace, "Lan", role="administrator")
        start_round(workspace, RoundOptions(size=size // 20, strategy="random"), seed=0)


def milliseconds_to_take(workspace: Workspace) -> float:
    times = []
    for person in list_people(workspace)[:PEOPLE] * 6:
        start = time.perf_counter()
        [ticket] = take(workspace, person)
        times.append(time.perf_counter() - start)
        send(workspace, person, ticket, 1)
    return 1000 * float(np.median(times))


def annotate(url: str, token: str, stop: Event) -> list[float]:
    """Asks for what the labelling screen asks for. Returns the seconds to each acknowledgement."""
    rng, held, waits = random.Random(token), [], []
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=60, verify=False) as api:
        due = time.monotonic() + rng.uniform(0, 10)
        while not stop.wait(due - time.monotonic()):
            due += SECONDS_PER_LABEL
            if held:
                ticket, start = held.pop(0), time.perf_counter()
                answer = {"op_id": ticket, "ticket": ticket, "answer": rng.choice(["yes", "no"])}
                reply = api.post("/labels", json={"answers": [answer]}).raise_for_status().json()
                waits.append(time.perf_counter() - start)
                assert reply["receipts"][0]["status"] == "saved"
            if len(held) <= 8:
                reply = api.post("/queue", json={"count": 12 - len(held), "have": held})
                held += [task["ticket"] for task in reply.raise_for_status().json()["pairs"]]
            if rng.random() < SECONDS_PER_LABEL / 30:
                api.get("/agreement/own").raise_for_status()
    return waits


def under_load(workspace: Workspace, minutes: float, *, watching: bool, training: bool) -> None:
    *team, lead = sorted(list_people(workspace), key=lambda person: person.id)
    stop, loads, memory = Event(), [], []
    with (
        Server(workspace) as server,
        sync_playwright() as playwright,
        ThreadPoolExecutor(PEOPLE) as pool,
    ):
        server.log_in(context := launch_chromium(playwright).new_context(), lead)
        page = context.new_page()
        page.goto(f"{server.url}/dashboard")
        settle(page)
        search = start_job(Call.on(workspace), "funnel", {"minutes": minutes + 10})
        wait_until(lambda: (job := get_job(workspace, search.id)).done or job.finished, seconds=600)
        tokens = [create_api_token(workspace, person.id, name="load") for person in team]
        people = [pool.submit(annotate, server.url, token, stop) for token in tokens]
        try:
            for _ in range(round(2 * minutes)):
                until = time.monotonic() + 30
                if training and not list_jobs(workspace, kinds=["train"], states=UNFINISHED):
                    start_job(Call.on(workspace), "train", {"model": "maxent"})
                go(page, "Rounds")
                start = time.perf_counter()
                tabs = page.locator(".st-key-step-pages")
                tabs.get_by_role("link", name="Dashboard").dispatch_event("click")
                drawn = "document.querySelector('.st-key-kappa')?.innerText.includes('n = ')"
                page.wait_for_function(drawn, polling=20)
                loads.append(time.perf_counter() - start)
                if not watching:
                    go(page, "Guideline")
                page.wait_for_timeout(1000 * max(0, until - time.monotonic()))
                memory.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        finally:
            stop.set()
        waits = 1000 * np.concatenate([person.result() for person in people])
        search = get_job(workspace, search.id)
        assert search.state == "running", f"the search did not last: {search}"
        print("jobs:", [(job.kind, job.state, job.stage) for job in list_jobs(workspace, limit=6)])
    median, p95, p99 = np.percentile(waits, [50, 95, 99])
    print(f"{len(waits):,} labels: median {median:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms")
    print(f"within 100 ms: {np.mean(waits <= 100):.1%}; the longest took {waits.max():.0f} ms")
    print(f"dashboard: median {np.median(loads):.2f} s, longest {max(loads):.2f} s")
    print(f"server MB each minute: {[round(one) for one in memory[1::2]]}, most {max(memory):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=int, default=1_100_000)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--watching", action="store_true", help="leave the dashboard open")
    parser.add_argument("--training", action="store_true", help="also train models throughout")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(running_postgres()) if options.postgresql else None
        for size in sorted({FEW_PAIRS, options.pairs}):
            name = str(size)
            os.environ.pop("SANH_DB", None)
            if not (options.folder / name).exists():
                build(options.folder / name, size)
            home = shutil.copytree(options.folder / name, scratch / name)
            if postgres:
                timed(home, "move", address := stack.enter_context(new_database(postgres)))
                os.environ["SANH_DB"] = address
            workspace = stack.enter_context(closing(open_home(home)))
            print(
                f"{size:,} pairs: {milliseconds_to_take(workspace):.2f} ms to take one", flush=True
            )
        if options.minutes:
            under_load(
                workspace, options.minutes, watching=options.watching, training=options.training
            )


if __name__ == "__main__":
    main()
