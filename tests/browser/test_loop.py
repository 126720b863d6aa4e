"""The main job, from an empty workspace to a retrained model, all in the browser."""

import json
import re
import zipfile
from itertools import islice

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from corpus.workspace.jobs import list_jobs
from tests.browser.pages import faults, go, settle
from tests.browser.room import label, part, wait_until_saved
from tests.support.news_site import allow_loopback, news_sites
from tests.support.serving import Server
from vietnamese.spelling import word_overlap

PAIRS = 60
# Jobs give way to all other work, so on a busy machine they take many times as long.
JOB_MS = 600_000


@pytest.fixture
def server(workspace):
    """This one and its jobs start from nothing, as a user's do."""
    with Server(workspace) as running:
        yield running
    print(running.output())


def set_password(page, name=None):
    if name:
        page.locator("[name=name]").fill(name)
    for field in ("password", "again"):
        page.locator(f"[name={field}]").fill("mật khẩu dài")
    page.get_by_role("button").click()
    settle(page)


def crawl_real_articles(lead, workspace, real_data):
    with (real_data / "vims" / "articles.jsonl").open(encoding="utf-8") as file:
        articles = [json.loads(line) for line in islice(file, 120)]
    allow_loopback(workspace)
    with news_sites(articles) as sites:
        go(lead, "Collect news")
        lead.get_by_role("textbox", name="Addresses of feeds").fill(
            "\n".join(site.feed_url for site in sites)
        )
        lead.get_by_role("button", name="Start the crawl").click()
        expect(lead.get_by_text("New articles: 120.")).to_be_visible(timeout=JOB_MS)
    expect(lead.get_by_text(re.compile(r"New candidates: [\d,]{3}"))).to_be_visible(timeout=JOB_MS)


def invite(lead, open_as, name):
    lead.get_by_role("textbox", name="Name", exact=True).fill(name)
    lead.get_by_role("button", name="Create an invitation").click()
    expect(lead.get_by_text(f"Send this link to {name}")).to_be_visible()
    settle(lead)
    page = open_as(None, lead.get_by_test_id("stCode").first.inner_text().strip())
    set_password(page)
    return page


def test_from_news_to_a_retrained_model(real_data, workspace, server, open_as, sanh, tmp_path):
    lead = open_as(None, re.search(r"http\S+/join\S+", server.output())[0])
    set_password(lead, "Lan")
    assert list_jobs(workspace, kinds=["crawl"]) == []
    crawl_real_articles(lead, workspace, real_data)

    go(lead, "People")
    an, binh = (invite(lead, open_as, name) for name in ("An", "Bình"))
    go(lead, "Rounds")
    lead.get_by_role("spinbutton", name="How many pairs").fill(str(PAIRS))
    lead.get_by_role("button", name="Open the round").click()
    expect(lead.get_by_text(f"0 of {PAIRS} pairs")).to_be_visible()
    go(lead, "Dashboard")
    expect(lead.get_by_text("No pair has been labelled by two people yet.")).to_be_visible()

    an.reload()
    first = label(an, lambda *two: int(word_overlap(*two) > 0.3), PAIRS)
    second = label(
        binh, lambda *two: int(word_overlap(*two) > 0.3) ^ (len("".join(two)) % 7 == 0), PAIRS
    )
    wait_until_saved(an)
    wait_until_saved(binh)
    assert first.keys() == second.keys()
    answers = [first[key] for key in first], [second[key] for key in first]
    expect(lead.locator(".st-key-kappa")).to_contain_text(f"n = {PAIRS}")
    expect(lead.locator(".st-key-kappa").get_by_test_id("stMetricValue")).to_have_text(
        f"{cohen_kappa_score(*answers):.3f}"
    )
    cells = re.findall(r"\d+", lead.locator(".st-key-two-by-two").inner_text())
    assert list(map(int, cells)) == confusion_matrix(*answers, labels=[1, 0]).ravel().tolist()

    disputed = {key for key in first if first[key] != second[key]}
    assert disputed
    go(lead, "Adjudicate")
    assert label(lead, lambda *two: first[frozenset(two)], len(disputed)).keys() == disputed
    wait_until_saved(lead)
    expect(part(lead, "empty")).to_be_visible()
    assert sanh("status", "--json").json["labelled"] == PAIRS

    go(lead, "Export")
    lead.get_by_role("combobox", name="What").click()
    lead.get_by_role("option", name="Five folds").click()
    lead.get_by_role("button", name="Prepare the file").click()
    with lead.expect_download() as download:
        lead.get_by_role("link", name=f"Download folds.zip ({PAIRS} rows)").click()
    download.value.save_as(tmp_path / "folds.zip")
    assert "folds/fold5/train.tsv" in zipfile.ZipFile(tmp_path / "folds.zip").namelist()

    sanh("export", "candidates", tmp_path / "before.tsv")
    go(lead, "Train and score")
    lead.get_by_role("combobox", name="Labelled pairs").click()
    lead.get_by_role("option", name="exported folds").click()
    lead.locator("input[type=file]").set_input_files(tmp_path / "folds.zip")
    expect(lead.get_by_text("folds.zip")).to_be_visible()
    settle(lead)
    lead.get_by_role("button", name="Train and score the candidates").click()
    expect(lead.get_by_text("Trained svm version 1.")).to_be_visible(timeout=JOB_MS)
    expect(lead.get_by_text("Candidates are scored by svm version 1.")).to_be_visible()
    sanh("export", "candidates", tmp_path / "after.tsv")
    before, after = (
        (tmp_path / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
        for name in ("before", "after")
    )
    assert len(before) == len(after)
    assert len(set(before) & set(after)) < len(before) / 10
    assert faults(lead) == []
