from io import BytesIO

import pytest

from annotator.api.app import PREFIX
from annotator.operations.base import Call
from annotator.operations.exports import export, release
from annotator.operations.jobs import start_job
from corpus.errors import UserError
from corpus.workspace.jobs import list_jobs
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, take
from tests.support.serving import client_for
from tests.support.tables import read_tsv


@pytest.mark.parametrize("name", ["../x", "a/b", "", ".hidden", "v\ud800"])
def test_a_bad_release_name_is_refused_before_the_job_is_queued(workspace, name):
    with pytest.raises(UserError, match=r"Name the release|not valid"):
        start_job(Call.on(workspace), "release", {"name": name})
    assert list_jobs(workspace) == []


@pytest.fixture
def half_labelled(workspace):
    """A lead who has labelled the first of three pairs, and a colleague who has labelled all."""
    [lead] = add_people(workspace, "Lan", role="administrator")
    [an] = add_people(workspace, "An")
    ids = add_pairs(workspace, numbered_rows(3))
    round_on(workspace, ids, [lead, an])
    give_labels(workspace, an, dict.fromkeys(ids, 1))
    give_labels(workspace, lead, {ids[0]: 1})
    return lead, client_for(workspace, lead), ids


def test_a_lead_who_labels_exports_no_label_of_a_pair_still_to_come(workspace, half_labelled):
    lead, client, ids = half_labelled
    reply = client.get(f"{PREFIX}/export/labels", params={"unblind": True})
    assert set(read_tsv(BytesIO(reply.content)).id) == {ids[0]}
    assert reply.headers["Sanh-Left-Out"] == "2"
    assert pairs_of(workspace, take(workspace, lead, 5)) == ids[1:]


def test_fetching_someone_elses_export_keeps_its_pairs_from_the_fetcher(workspace, half_labelled):
    lead, client, _ids = half_labelled
    prepared = export(Call.on(workspace), {"content": "labels"})
    client.get(
        f"{PREFIX}/downloads/{prepared.download}", params={"unblind": True}
    ).raise_for_status()
    assert take(workspace, lead, 5) == []


def test_a_release_shows_no_label_of_an_unfinished_pair(workspace, half_labelled):
    lead, client, ids = half_labelled
    release(Call.on(workspace), {"name": "v1"})
    client.get(f"{PREFIX}/releases/v1", params={"unblind": True}).raise_for_status()
    assert set(read_tsv(workspace.home / "releases/v1/labels.tsv").id) == {ids[0]}
    assert pairs_of(workspace, take(workspace, lead, 5)) == ids[1:]
