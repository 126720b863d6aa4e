import pytest
from sqlalchemy import select, update
from sqlalchemy.exc import IntegrityError

from corpus.labelling.guidelines import publish_guideline
from corpus.labelling.tasks import own_history
from corpus.pairs.final_labels import verdicts
from corpus.relations import flipped, label_of
from db.tables.labelling import assignments, label_events, votes
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, rule, send, take
from tests.support.serving import client_for


@pytest.fixture
def team(workspace):
    return add_people(workspace, "An", "Bình")


@pytest.fixture
def pair(workspace):
    [pair_id] = add_pairs(workspace, numbered_rows(1))
    round_on(workspace, [pair_id])
    return pair_id


def verdict(workspace, definition="standard"):
    with workspace.read() as connection:
        return connection.execute(select(verdicts(definition=definition))).one()


def stored(workspace, column):
    with workspace.read() as connection:
        return connection.scalars(select(column)).all()


@pytest.mark.both_databases
def test_a_direction_is_stored_in_the_pairs_order_and_shown_in_each_persons(workspace, team, pair):
    for person, swapped in zip(team, (False, True), strict=True):
        [ticket] = take(workspace, person)
        with workspace.write() as connection:
            own = update(assignments).where(assignments.c.ticket == ticket)
            connection.execute(own.values(swapped=swapped))
        shown = flipped("first_says_more", swapped)
        answer = {"op_id": "a", "ticket": ticket, "answer": "no", "relation": shown}
        client = client_for(workspace, person)
        assert client.post("/api/v1/labels", json={"answers": [answer]}).status_code == 200
        [task] = client.get("/api/v1/labels").json()["items"]
        assert (task["relation"], task["asks_relation"]) == (shown, True)
    assert stored(workspace, label_events.c.relation) == ["first_says_more"] * 2
    assert (verdict(workspace).label, verdict(workspace).relation) == (0, "first_says_more")
    assert verdict(workspace, definition="lenient").label == 1
    with pytest.raises(IntegrityError), workspace.write() as connection:
        connection.execute(update(votes).values(label=1))


@pytest.mark.parametrize(
    ("given", "state", "relation", "differ", "labels"),
    [
        (("same", "same"), "agreed", "same", False, (1, 1, 1)),
        (("nearly_same", 1), "agreed", "nearly_same", False, (0, 1, 1)),
        ((1, 1), "agreed", None, False, (1, 1, 1)),
        (("same", "nearly_same"), "agreed", None, True, (None, 1, 1)),
        (("both_add", "different"), "agreed", None, True, (0, 0, 0)),
        (("same", "different"), "disputed", None, False, (None, None, None)),
        (("same",), "open", None, False, (None, None, None)),
    ],
)
def test_the_final_relation(workspace, team, pair, given, state, relation, differ, labels):
    for person, answer in zip(team, given, strict=False):
        give_labels(workspace, person, {pair: answer})
    found = verdict(workspace)
    assert (found.state, found.relation, found.relations_differ) == (state, relation, differ)
    definitions = ("strict", "standard", "lenient")
    assert tuple(verdict(workspace, definition=one).label for one in definitions) == labels


def test_a_bare_ruling_keeps_a_relation_only_if_it_bears_the_label_out(workspace, team, pair):
    [judge] = add_people(workspace, "Giang", role="adjudicator")
    for person in team:
        give_labels(workspace, person, {pair: "same"})
    for label, relation in ((1, "same"), (0, None)):
        rule(workspace, judge, pair, label)
        assert verdict(workspace).relation == relation


@pytest.mark.parametrize("answer", ["no", "skip", "undo"])
def test_a_relation_that_contradicts_its_answer_is_refused(workspace, team, pair, answer):
    [ticket] = take(workspace, team[0])
    sent = {"op_id": "a", "ticket": ticket, "answer": answer, "relation": "same"}
    reply = client_for(workspace, team[0]).post("/api/v1/labels", json={"answers": [sent]})
    assert reply.status_code == 422
    assert "goes with the answer yes" in reply.json()["detail"]
    assert stored(workspace, label_events.c.id) == []


def test_a_label_keeps_the_guideline_that_was_on_the_screen(workspace, team, pair):
    tickets = [take(workspace, person)[0] for person in team]
    texts = {"vi": "Mới", "en": "New"}
    publish_guideline(workspace, texts, note="mới", author=team[0], based_on=1)
    send(workspace, team[0], tickets[0], 1, guideline=1)
    send(workspace, team[1], tickets[1], 1)
    assert stored(workspace, votes.c.guideline_id) == [1, 2]


def test_a_second_device_replaces_only_an_answer_that_it_has_seen(workspace, team, pair):
    an = team[0]
    [ticket] = take(workspace, an)

    def answer(relation, **more):
        status = send(workspace, an, ticket, label_of(relation), relation=relation, **more).status
        return status, own_history(workspace, an.id)[0][0].relation

    assert answer("first_says_more", replaces="none") == ("saved", "first_says_more")
    assert answer("same", replaces="none") == ("refused", "first_says_more")
    assert send(workspace, an, ticket, "undo", replaces="same").status == "refused"
    assert answer("same", replaces="first_says_more") == ("saved", "same")
    assert answer("different") == ("saved", "different")
