import pytest

from corpus.labelling.blindness import note_seen, seen_in_round
from corpus.labelling.rounds import add_members
from corpus.upkeep.checks import check_workspace
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, send, take
from tests.support.serving import client_for

pytestmark = pytest.mark.both_databases


@pytest.fixture
def lead(workspace):
    yield add_people(workspace, "Lan", role="administrator")[0]
    assert [found for found in check_workspace(workspace) if found.examples] == []


@pytest.fixture
def ids(workspace):
    """Six pairs of an open round, of which An has labelled the first four."""
    ids = add_pairs(workspace, numbered_rows(6))
    round_on(workspace, ids)
    give_labels(workspace, *add_people(workspace, "An"), dict.fromkeys(ids[:4], 1))
    return ids


def test_a_history_read_before_joining_keeps_that_pair_from_the_reader(workspace, lead, ids):
    client = client_for(workspace, lead)
    assert len(client.get("/api/v1/pairs").json()["items"]) == 6
    for pair in (ids[0], ids[1], ids[5]):
        assert client.get(f"/api/v1/pairs/{pair}").status_code == 200
    assert seen_in_round(workspace, 1) == {lead.id: 2}
    add_members(workspace, 1, [lead.id])
    assert sorted(pairs_of(workspace, take(workspace, lead, 6))) == ids[2:]


def test_an_imported_label_in_the_list_counts_as_seen(workspace, lead):
    ids = add_pairs(workspace, numbered_rows(3, labelled=True))
    client_for(workspace, lead).get("/api/v1/pairs", params={"limit": 2})
    round_on(workspace, ids, [lead], labels_per_pair=1)
    assert pairs_of(workspace, take(workspace, lead, 3)) == ids[2:]


def test_a_pair_that_is_seen_while_held_is_taken_back_and_gets_no_vote(workspace, lead, ids):
    add_members(workspace, 1, [lead.id])
    [ticket] = take(workspace, lead)
    [pair] = pairs_of(workspace, [ticket])
    note_seen(workspace, lead.id, [pair])
    send(workspace, lead, ticket, 1)
    assert pairs_of(workspace, take(workspace, *add_people(workspace, "Bình"), 6)).count(pair) == 1


def test_a_pair_that_is_found_by_someones_relation_counts_as_seen(workspace, lead):
    ids = add_pairs(workspace, numbered_rows(2))
    round_on(workspace, ids)
    give_labels(workspace, *add_people(workspace, "An"), {ids[0]: "same", ids[1]: "different"})
    found = client_for(workspace, lead).get("/api/v1/pairs", params={"one_said": "same"})
    assert [pair["id"] for pair in found.json()["items"]] == ids[:1]
    add_members(workspace, 1, [lead.id])
    assert pairs_of(workspace, take(workspace, lead, 2)) == ids[1:]
