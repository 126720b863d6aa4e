"""The piles, the leases, and that no decision replaces one that its author did not see."""

from uuid import uuid4

import pytest

from corpus.accounts.people import set_active
from corpus.adjudication import leases
from corpus.adjudication.cases import take_cases
from corpus.adjudication.piles import count_waiting, waiting_pairs
from corpus.labelling.blindness import note_seen
from corpus.labelling.guidelines import publish_guideline
from corpus.pairs.final_labels import labelled_pairs
from db.tables.labelling import rulings
from db.tables.pairs import pairs
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, rule
from tests.support.serving import client_for


@pytest.fixture
def team(workspace):
    return add_people(workspace, "An", "Bình")


@pytest.fixture
def judges(workspace):
    return add_people(workspace, "Giang", "Hà", role="adjudicator")


@pytest.fixture
def disputed(workspace, team):
    ids = add_pairs(workspace, numbered_rows(6))
    round_on(workspace, ids, relations=False)
    for person, answer in zip(team, (1, 0), strict=True):
        give_labels(workspace, person, dict.fromkeys(ids, answer))
    return ids


def taken(workspace, person, **options):
    return [case.pair for case in take_cases(workspace, person.id, **options).cases]


def final(workspace):
    return {pair.id: pair.label for pair in labelled_pairs(workspace)}


@pytest.mark.both_databases
def test_two_adjudicators_share_a_pile_until_a_lease_ends(workspace, judges, disputed, monkeypatch):
    giang, ha = judges
    assert taken(workspace, giang, count=4) == disputed[:4]
    rest = take_cases(workspace, ha.id)
    assert ([c.pair for c in rest.cases], rest.waiting, rest.elsewhere) == (disputed[4:], 6, 4)

    assert taken(workspace, giang, have=disputed[1:4], release=disputed[:1]) == []
    assert taken(workspace, ha, have=disputed[4:]) == disputed[:1]

    monkeypatch.setattr(leases, "LEASE_SECONDS", -1)
    taken(workspace, giang, count=0, have=disputed[1:3])
    monkeypatch.undo()
    assert taken(workspace, ha, have=[disputed[0], *disputed[4:]]) == disputed[1:3]
    assert take_cases(workspace, giang.id, have=disputed[1:4]).gone == disputed[1:3]

    set_active(workspace, giang.id, False)
    assert taken(workspace, ha) == disputed


@pytest.mark.both_databases
def test_a_decision_replaces_only_one_that_was_seen(workspace, judges, disputed):
    giang, ha = judges
    pair = disputed[0]
    assert taken(workspace, ha, count=1) == [pair]
    assert rule(workspace, giang, pair, 1, replaces="none").status == "saved"

    # Another's screen, a program that took the case, and the same person's other tab.
    for person, more in [(ha, {"replaces": "none"}), (ha, {}), (giang, {"replaces": "none"})]:
        assert rule(workspace, person, pair, 0, **more).status == "refused"
    assert rule(workspace, giang, pair, "undo", replaces="no").status == "refused"
    assert final(workspace) == {pair: 1}

    [case] = take_cases(workspace, ha.id, pair=pair).cases
    assert (case.reason, case.decision) == ("chosen", "yes")
    assert rule(workspace, ha, pair, 0).status == "saved"
    assert final(workspace) == {pair: 0}
    # A released program may decide a pair that it never took, and change its own mind.
    for answer in (1, 0, 1):
        assert rule(workspace, giang, pair, answer).status == "saved"
    assert final(workspace) == {pair: 1}


@pytest.mark.both_databases
def test_differing_relations_keep_their_label_and_wait_in_a_pile_of_their_own(
    workspace, team, judges, disputed
):
    agreed, differing = add_pairs(workspace, list(numbered_rows(8))[6:])
    second = round_on(workspace, [agreed, differing], relations=True)
    for person, relation in zip(team, ("both_add", "different"), strict=True):
        give_labels(workspace, person, {agreed: "same", differing: relation})
    assert final(workspace) == {agreed: 1, differing: 0}
    counts = [count_waiting(workspace, pile, second.id) for pile in ("unsettled", "relations")]
    assert (counts, count_waiting(workspace, "unsettled")) == ([0, 1], 6)

    client = client_for(workspace, judges[0])
    assert not client.post("/api/v1/cases").json()["pairs"][0]["asks_relation"]
    [case] = client.post("/api/v1/cases", json={"pile": "relations"}).json()["pairs"]
    assert (case["pair"], case["asks_relation"]) == (differing, True)
    assert [one["relation"] for one in case["opinions"]] == ["both_add", "different"]

    publish_guideline(workspace, {"vi": "Mới", "en": ""}, note="a", author=judges[0], based_on=1)
    ruling = {
        "op_id": uuid4().hex,
        "pair": differing,
        "relation": "second_says_more",
        "guideline": 1,
    }
    for answer, status in [("yes", 422), ("no", 200)]:
        reply = client.post("/api/v1/rulings", json={"answers": [ruling | {"answer": answer}]})
        assert reply.status_code == status
    with workspace.read() as connection:
        stored = connection.execute(rulings.select()).one()
    assert (stored.label, stored.relation, stored.guideline_id) == (0, "second_says_more", 1)
    assert count_waiting(workspace, "relations") == 0


@pytest.mark.both_databases
def test_a_pair_that_the_last_member_has_seen_goes_to_the_adjudicator(workspace, team, judges):
    (an, _binh), (giang, ha) = team, judges
    seen, unseen = add_pairs(workspace, numbered_rows(2))
    round_on(workspace, [seen, unseen], [an, giang])
    give_labels(workspace, an, {seen: 1, unseen: 1})
    assert taken(workspace, giang, pair=seen) == []  # theirs to label
    assert waiting_pairs(workspace, ha.id, "unsettled") == {}
    note_seen(workspace, giang.id, [seen])
    assert waiting_pairs(workspace, ha.id, "unsettled") == {seen: "stranded"}


def test_nobody_decides_a_pair_that_they_wrote(workspace, judges, disputed):
    giang, own = judges[0], disputed[0]
    with workspace.write() as connection:
        connection.execute(pairs.update().where(pairs.c.id == own).values(author_id=giang.id))
    assert taken(workspace, giang) == disputed[1:]
    assert taken(workspace, giang, pair=own) == []
    assert "You wrote pair" in rule(workspace, giang, own, 1).detail
    assert final(workspace) == {}
