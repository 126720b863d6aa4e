import io
import zipfile

import pandas as pd
import pytest

from annotator.operations import imports
from corpus.labelling.blindness import list_full_views
from corpus.workspace.batches import no_other_batch
from tests.support.builders import add_pairs, numbered_rows
from tests.support.jobs import run_waiting_jobs
from tests.support.labelling import add_people, give_labels, round_on, send
from tests.support.serving import client_for


class Api:
    def __init__(self, workspace, person):
        self.client = client_for(workspace, person)

    def __call__(self, path, body=None, *, status=200, **params):
        method = "GET" if body is None else "POST"
        reply = self.client.request(method, f"/api/v1{path}", json=body, params=params)
        assert reply.status_code == status, reply.text
        return (
            reply.json() if reply.headers["content-type"] == "application/json" else reply.content
        )


@pytest.fixture
def lead(workspace):
    return Api(workspace, add_people(workspace, "Lan", role="administrator")[0])


def as_json(rows):
    return [dict(zip(("sentence1", "sentence2", "label"), row, strict=False)) for row in rows]


@pytest.mark.both_databases
def test_pairs_go_in_are_labelled_and_come_out(workspace, lead):
    new = {"pairs": as_json(numbered_rows(6))}
    assert lead("/pairs", new | {"dry_run": True})["stored"] == 6
    assert [lead("/pairs", new)["stored"] for _ in range(2)] == [6, 0]
    annotators = [Api(workspace, person) for person in add_people(workspace, "An", "Bình")]
    opened = lead("/rounds", {"name": "thử", "people": ["an", "Bình"]})
    for api in annotators:
        answers = [
            {
                "op_id": task["ticket"],
                "ticket": task["ticket"],
                "answer": "no" if "cà phê" in str(task) else "yes",
            }
            for task in api("/queue", {})["pairs"]
        ]
        assert {one["status"] for one in api("/labels", {"answers": answers})["receipts"]} == {
            "saved"
        }
        assert api("/agreement/own") is None

    assert [(two["n"], two["kappa"]) for two in lead("/agreement", round="thử")["pairs"]] == [
        (6, 1)
    ]
    assert not lead(f"/rounds/{opened['id']}/close", {})["is_open"]
    assert [event["person"] for event in lead("/pairs/1")["events"]] == ["An", "Bình"]
    assert lead("/status")["labelled"] == 6
    table = pd.read_csv(io.BytesIO(lead("/export/pairs")), sep="\t")
    assert list(table.label) == [1, 0] * 3
    assert list((workspace.home / "downloads").iterdir()) == []


@pytest.mark.both_databases
def test_search_pages_and_ignores_diacritics_only_where_none_are_typed(workspace, lead):
    add_pairs(
        workspace, [*numbered_rows(10, labelled=True), ("Ca phe giảm 100%.", "Không ai mua.")]
    )
    first = lead("/pairs", text="ca phe", limit=4)
    rest = lead("/pairs", text="ca phe", limit=4, after=first["next"])
    assert [pair["id"] for pair in first["items"] + rest["items"]] == [2, 4, 6, 8, 10, 11]
    assert rest["next"] is None
    counts = [
        len(lead("/pairs", **wanted)["items"])
        for wanted in ({"text": "CÀ PHÊ"}, {"text": "%"}, {"state": "unlabelled"})
    ]
    assert counts == [5, 1, 1]
    assert len(lead("/pairs", label=1, min_wor=0.5)["items"]) == 5
    lead("/pairs", min_wor=2, status=422)
    lead("/export/pairs", min_wor=0.9, max_wor=0.1, status=400)


def test_one_bad_pair_stores_nothing(workspace, lead):
    refusal = lead(
        "/pairs", {"pairs": as_json([("Một.", "Hai.", 1), ("Ba.", "Bốn.", 7)])}, status=422
    )
    assert "pairs.1.label" in refusal["detail"]
    assert lead("/pairs")["items"] == []


def test_jobs_are_started_watched_and_downloaded(workspace, lead):
    add_pairs(workspace, numbered_rows(40, labelled=True))
    export = lead("/jobs", {"kind": "export", "params": {"content": "folds"}}, status=202)
    lead("/jobs", {"kind": "release", "params": {"name": "v1"}}, status=202)
    cancelled = lead("/jobs", {"kind": "mine"}, status=202)
    assert lead(f"/jobs/{cancelled['id']}/cancel", {})["state"] == "cancelled"
    assert [job.state for job in run_waiting_jobs(workspace)] == ["done", "done"]

    download = lead(f"/jobs/{export['id']}")["result"]["download"]
    assert (
        "folds/fold5/test.tsv"
        in zipfile.ZipFile(io.BytesIO(lead(f"/downloads/{download}"))).namelist()
    )
    assert [manifest["name"] for manifest in lead("/releases")] == ["v1"]
    assert "v1/README.md" in zipfile.ZipFile(io.BytesIO(lead("/releases/v1"))).namelist()
    page = lead("/jobs", limit=2)
    assert [job["kind"] for job in lead("/jobs", after=page["next"])["items"]] == ["export"]


def test_a_lead_who_labels_gets_no_result_that_tells_of_labels(workspace):
    team = add_people(workspace, "Lan", "Minh", role="administrator")
    ids = add_pairs(workspace, numbered_rows(10, labelled=True))
    api = Api(workspace, team[0])
    job = api("/jobs", {"kind": "audit"}, status=202)
    run_waiting_jobs(workspace)
    assert api(f"/jobs/{job['id']}")["result"]["audit"]["n"] == 10
    round_on(workspace, ids, team)
    assert api(f"/jobs/{job['id']}")["result"] is None
    api("/jobs", {"kind": "audit"}, status=403)


@pytest.mark.parametrize(
    "job",
    [
        {"kind": "import_pairs"},
        {"kind": "train", "params": {"data": "/etc"}},
        {"kind": "export", "params": {"format": "doc"}},
    ],
)
def test_a_job_cannot_name_a_file_on_the_server_or_a_bad_option(lead, job):
    lead("/jobs", job, status=400)
    assert lead("/jobs")["items"] == []


def test_scoring(lead):
    pairs = as_json(numbered_rows(2))
    similar, different = lead("/score", {"pairs": pairs})["scores"]
    assert similar > 0.5 > different
    assert "sanh train" in lead("/score", {"pairs": pairs, "model": "svm"}, status=400)["detail"]


@pytest.mark.parametrize("kind", ["mine", "train"])
def test_a_job_tells_a_lead_who_labels_nothing_of_whether_the_other_agreed(workspace, kind):
    lan, minh = add_people(workspace, "Lan", "Minh", role="administrator")
    [pair] = add_pairs(workspace, numbered_rows(1))
    round_on(workspace, [pair], [lan, minh])
    give_labels(workspace, lan, {pair: 1})
    ticket = give_labels(workspace, minh, {pair: 1})[pair]
    api, seen = Api(workspace, lan), []
    for answer in (1, 0):
        send(workspace, minh, ticket, answer)
        started = api("/jobs", {"kind": kind}, status=202, unblind=kind != "mine")
        run_waiting_jobs(workspace)
        job = api(f"/jobs/{started['id']}")
        seen.append([job[key] for key in ("state", "stage", "done", "total", "result", "error")])
    assert seen[0] == seen[1]


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_lead_who_labels_cannot_probe_for_conflicts_unrecorded(workspace, dry_run):
    lan, minh = add_people(workspace, "Lan", "Minh", role="administrator")
    [row] = numbered_rows(1)
    [pair] = add_pairs(workspace, [row])
    round_on(workspace, [pair], [lan, minh])
    for person in (lan, minh):
        give_labels(workspace, person, {pair: 1})
    api, probe = Api(workspace, lan), {"pairs": as_json([(*row, 0)]), "dry_run": dry_run}
    assert api("/pairs", {"pairs": as_json([row]), "dry_run": dry_run})["conflicts"] == 0
    api("/pairs", probe, status=403)
    assert list_full_views(workspace) == []
    assert api("/pairs", probe, unblind=True)["conflicts"] == 1
    assert [view.place for view in list_full_views(workspace)] == ["/api/v1/pairs"]


def test_adding_pairs_does_not_wait_for_ever_on_another_import(workspace, lead, monkeypatch):
    monkeypatch.setattr(imports, "PATIENCE_SECONDS", 0)
    new = {"pairs": as_json(numbered_rows(2))}
    with no_other_batch(workspace):
        assert "under way" in lead("/pairs", new, status=503)["detail"]
    assert lead("/pairs", new)["stored"] == 2


@pytest.mark.parametrize("path", ["/pairs", "/score"])
def test_a_misspelt_option_is_refused_and_stores_nothing(lead, path):
    refusal = lead(path, {"pairs": as_json(numbered_rows(1)), "dryrun": True}, status=422)
    assert refusal["detail"] == "body.dryrun: there is no such option"
    assert lead("/pairs")["items"] == []
