"""From importing vnPara to the TSV and the paper's tables, in the browser."""

import zipfile

from playwright.sync_api import expect

from corpus.pairs.final_labels import labelled_pairs
from corpus.workspace.jobs import list_jobs
from model.search.settings import SearchSettings
from tests.browser.pages import faults, go, settle
from tests.browser.room import label, wait_until_saved
from tests.model.corpora import varied_rows
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, give_labels, round_on
from tests.support.tables import read_tsv
from tests.support.tiny_models import build_tiny_encoder
from tests.support.waiting import wait_until

TRAINING_MS = 300_000


def part_of_vnpara(real_data, folder):
    for path in (real_data / "vnpara").glob("*.txt"):
        (folder / path.name).write_bytes(b"".join(path.read_bytes().splitlines(True)[::28]))
        yield folder / path.name


def download(page, name, path):
    with page.expect_download(timeout=TRAINING_MS) as started:
        page.get_by_role("link", name=name).click(timeout=TRAINING_MS)
    started.value.save_as(path)
    return path


def test_from_vnpara_to_the_tsv_and_the_tables(real_data, workspace, open_as, tmp_path):
    SearchSettings(encoder=build_tiny_encoder(tmp_path / "encoder")).save(workspace)
    rows = list(varied_rows(41))
    ids = add_pairs(workspace, [row[:2] for row in rows], origin="mined")
    lead = open_as(add_people(workspace, "Lan", role="administrator")[0], "/")
    lead.get_by_role("link", name="Import the base corpus").click()
    lead.locator("input[type=file]").set_input_files(list(part_of_vnpara(real_data, tmp_path)))
    expect(lead.get_by_role("textbox", name="Base corpus")).to_have_value("vnPara")
    settle(lead)
    lead.get_by_role("button", name="Import", exact=True).click()
    expect(lead.get_by_text("They are the base corpus vnPara.")).to_be_visible()
    base = len(labelled_pairs(workspace))

    go(lead, "Train and score")
    expect(lead.get_by_role("button", name="Download WordNet")).to_be_visible()
    wait_until(lambda: list_jobs(workspace, kinds=["retrain"]), seconds=120)
    go(lead, "Active labelling")
    expect(lead.get_by_text("Trained siamese version 1.")).to_be_visible(timeout=TRAINING_MS)

    team = add_people(workspace, "An", "Bình")
    round_on(workspace, ids[:40], team)
    for person in team:
        give_labels(
            workspace, person, {id_: row[2] for id_, row in zip(ids[:40], rows, strict=False)}
        )
    go(lead, "Rounds")
    lead.get_by_text("Recheck final labels").click()
    lead.get_by_role("spinbutton", name="Size of the sample").fill("4")
    lead.get_by_role("button", name="Open the recheck").click()
    expect(lead.get_by_text("A blind recheck.")).to_be_visible()
    go(lead, "Label pairs")
    known = {frozenset(row[:2]): row[2] for row in rows}
    wrong = iter([1, 0, 0, 0])
    label(lead, lambda *two: known[frozenset(two)] ^ next(wrong), 4)
    wait_until_saved(lead)
    go(lead, "Overview")
    lead.get_by_role("button", name="Close the round").click()
    expect(lead.get_by_text("Next: Settle the disagreements")).to_be_visible()
    finished = lead.get_by_test_id("stMetric").filter(has_text="Pairs with all their labels")
    expect(finished.get_by_test_id("stMetricValue")).to_have_text("40")
    go(lead, "Dashboard")
    expect(lead.get_by_text("4 random final labels disagreed with 25.0%")).to_be_visible()

    go(lead, "Export")
    lead.get_by_role("button", name="Prepare the file").click()
    pairs = read_tsv(download(lead, "Download pairs.tsv", tmp_path / "pairs.tsv"))
    assert pairs.corpus.value_counts().to_dict() == {"vnPara": base, "new": 40}

    go(lead, "Compare")
    lead.get_by_role("button", name="Make the tables").click()
    tables = zipfile.ZipFile(download(lead, "Markdown, CSV and LaTeX", tmp_path / "tables.zip"))
    assert len(tables.read("tables/cells.csv").splitlines()) == 1 + 2 * 3 * 3
    expect(lead.get_by_role("row").filter(has_text="siamese").first).to_contain_text("vnPara")

    go(lead, "Browse")
    lead.get_by_role("textbox", name="Search").fill(f"#{ids[40]}")
    lead.keyboard.press("Enter")
    expect(lead.get_by_text(f"#{ids[40]} · ")).to_contain_text("siamese 0.")
    assert faults(lead) == []
