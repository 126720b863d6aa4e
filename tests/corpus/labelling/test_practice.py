"""Practice and gold: the pairs whose answer is known."""

import pytest
from sqlalchemy import func, select

from annotator.operations.base import Call
from annotator.operations.people import change_account
from corpus.labelling.gold import gold_accuracy, gold_warnings
from corpus.labelling.practice import Score, shipped_pairs
from corpus.labelling.progress import own_progress
from corpus.labelling.queue import take_pairs
from corpus.labelling.rounds import RoundOptions, close_round, get_round, open_round
from corpus.labelling.tasks import own_sources
from corpus.labelling.work_left import pace_of
from corpus.language import speaking
from corpus.relations import RELATIONS
from corpus.upkeep.checks import check_workspace
from db.tables.labelling import label_events
from db.tables.pairs import pairs, sentences
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, rule, send, take


@pytest.fixture
def team(workspace):
    yield add_people(workspace, "An", "Bình")
    assert [found for found in check_workspace(workspace) if found.examples] == []


@pytest.mark.both_databases
def test_a_new_team_practises_on_the_shipped_set_and_the_corpus_stays_empty(workspace, team):
    key = {row["sentence1"]: row for row in shipped_pairs()}
    assert open_round(workspace, options=RoundOptions(practice=True)).size == len(key) == 40
    an = team[0]
    first, *rest = take_pairs(workspace, an.id, count=50).pairs
    assert own_sources(workspace, an.id, first.ticket) == [None, None]
    assert send(workspace, team[1], first.ticket, 1).status == "refused"
    known = key[first.sentence1]
    wrong = "different" if known["relation"].endswith("same") else "same"
    with speaking("vi"):
        feedback = send(workspace, an, first.ticket, wrong).feedback
    assert (feedback.relation, feedback.note) == (known["relation"], known["explanation_vi"])
    send(workspace, an, first.ticket, known["relation"])
    for task in rest[:9]:
        send(workspace, an, task.ticket, key[task.sentence1]["relation"])

    [progress] = own_progress(workspace, an.id)
    assert (progress.labelled, progress.score) == (10, Score(9, 10, 9, 10))
    assert len(take(workspace, an, 50)) == 30
    with workspace.read() as connection:
        for table in (pairs, sentences, label_events):
            assert connection.scalar(select(func.count()).select_from(table)) == 0


def test_a_short_practice_has_every_relation():
    assert sorted(row["relation"] for row in shipped_pairs(7)) == sorted(RELATIONS)


@pytest.mark.parametrize("practice_set", ["shipped", "settled"])
def test_practice_comes_before_the_pairs_that_a_screen_already_holds(workspace, team, practice_set):
    rows = list(numbered_rows(20, labelled=True))
    add_pairs(workspace, rows[:6])
    round_on(workspace, add_pairs(workspace, [row[:2] for row in rows[6:]]))
    an = team[0]
    held = take(workspace, an, 4)
    open_round(workspace, options=RoundOptions(practice=True, practice_set=practice_set, size=6))

    assert take_pairs(workspace, an.id, count=0, have=held).gone == held
    tasks = take_pairs(workspace, an.id, count=4).pairs
    tasks += take_pairs(workspace, an.id, count=4, have=[task.ticket for task in tasks]).pairs
    assert [task.practice for task in tasks] == [True] * 6 + [False] * 2
    assert take_pairs(workspace, an.id, have=[task.ticket for task in tasks]).gone == []
    right = send(workspace, an, tasks[0].ticket, 1).feedback.answer == "yes"
    send(workspace, an, tasks[0].ticket, 0)
    assert own_progress(workspace, an.id)[0].score == Score(right, 1)


@pytest.mark.both_databases
def test_gold_is_what_each_person_has_not_seen_and_too_little_is_said(workspace, team):
    rows = list(numbered_rows(100, labelled=True))
    mined = add_pairs(workspace, [row[:2] for row in rows[:80]], origin="mined")
    first = round_on(workspace, mined[:12])
    for person in team:
        give_labels(workspace, person, {pair: pair % 2 for pair in mined[:12]})
    close_round(workspace, first.id)
    bare = round_on(workspace, mined[12:32], gold_share=0.3)
    [warning] = gold_warnings(workspace, bare.id)
    assert "An (0), Bình (0)" in warning
    close_round(workspace, bare.id)

    unseen = add_pairs(workspace, rows[80:])
    second = round_on(workspace, mined[40:], gold_share=0.5)
    [warning] = gold_warnings(workspace, second.id)
    assert "no source paragraphs" in warning
    for person in team:
        tickets = take(workspace, person, 40)
        assert set(pairs_of(workspace, tickets)) <= {*unseen, *mined[40:]}
        for ticket in tickets:
            send(workspace, person, ticket, 1)
        assert gold_accuracy(workspace, second.id)[person.id][1] > 0


def test_a_deactivated_persons_pairs_go_to_the_others_at_once(workspace, team):
    round_on(workspace, add_pairs(workspace, numbered_rows(3)), labels_per_pair=1)
    take(workspace, team[0], 3)
    assert take(workspace, team[1]) == []
    change_account(Call.on(workspace), {"name": "An", "active": False})
    assert len(take(workspace, team[1], 3)) == 3


def test_a_round_has_a_pace_and_ends_when_its_flags_are_settled(workspace, team):
    ids = add_pairs(workspace, numbered_rows(4))
    opened = round_on(workspace, ids)
    assert pace_of(workspace, opened).likely_end is None
    give_labels(workspace, team[0], dict.fromkeys(ids[:3], 1) | {ids[3]: "broken"})
    pace = pace_of(workspace, opened)
    assert (pace.labels_left, pace.labels_per_day, pace.likely_end) == (3, 3, None)
    give_labels(workspace, team[1], {ids[0]: 1})
    ends_in = pace_of(workspace, opened).likely_end - opened.opened_at
    assert ends_in == pytest.approx(2 * 24 * 3600, abs=600)
    give_labels(workspace, team[1], dict.fromkeys(ids[1:3], 1))
    assert get_round(workspace, opened.id).done == 3
    rule(workspace, *add_people(workspace, "Giang", role="adjudicator"), ids[3], "discard")
    assert get_round(workspace, opened.id).done == 4
