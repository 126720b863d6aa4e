"""Two annotators write for each other, and the author's aim stands in for the second label."""

import pytest

from annotator.operations.base import Call
from annotator.operations.people import change_account
from corpus.adjudication.piles import count_waiting, waiting_pairs
from corpus.agreement.report import AgreementReport
from corpus.exports.selection import Selection
from corpus.exports.tables import labelled_table
from corpus.labelling.progress import own_progress
from corpus.labelling.rounds import close_round, get_round
from corpus.labelling.work_left import pace_of
from corpus.releases.omissions import left_out
from corpus.reports.tally import tally
from corpus.upkeep.checks import check_workspace
from corpus.writing.tasks import has_writing
from tests.corpus.writing.test_writing import written
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, rule, take
from tests.support.writing import near_misses, take_tasks, write, writing_round


@pytest.fixture
def team(workspace):
    add_pairs(workspace, near_misses(8))
    return [
        *add_people(workspace, "An", "Bình"),
        *add_people(workspace, "Lan", role="administrator"),
    ]


def write_one(workspace, person):
    [task] = take_tasks(workspace, person)
    assert write(workspace, person, task, f"Không phải {task.sentence2}").status == "saved"
    return written(workspace)[-1].id


def exported(workspace):
    return {row[0]: (row[3], row[5]) for row in labelled_table(workspace, Selection()).rows}


@pytest.mark.both_databases
def test_the_other_annotator_confirms_a_pair_or_the_lead_settles_it(workspace, team):
    an, binh, lan = team
    writing_round(workspace, "twist", 2)
    by_an, by_binh = write_one(workspace, an), write_one(workspace, binh)
    opened = round_on(workspace, [by_an, by_binh])
    assert pace_of(workspace, opened).labels_left == 2
    assert own_progress(workspace, an.id)[0].share == 1
    give_labels(workspace, binh, {by_an: "contradiction"})
    give_labels(workspace, an, {by_binh: "same"})

    assert get_round(workspace, opened.id).done == 2
    assert exported(workspace) == {by_an: (0, "confirmed")}
    assert waiting_pairs(workspace, lan.id, "unsettled") == {by_binh: "disputed"}
    rule(workspace, lan, by_binh, 1)
    assert exported(workspace)[by_binh] == (1, "adjudicated")
    assert AgreementReport(workspace).overall().n == 0
    assert [found for found in check_workspace(workspace) if found.examples] == []


@pytest.mark.both_databases
def test_a_third_annotator_is_waited_for_until_they_are_deactivated(workspace, team):
    an, binh, _lan = team
    add_people(workspace, "Chi")
    writing_round(workspace, "twist", 1)
    pair = write_one(workspace, an)
    opened = round_on(workspace, [pair])
    give_labels(workspace, binh, {pair: 0})
    assert (tally(workspace).labelled, pace_of(workspace, opened).waiting_for) == (0, ["Chi"])
    change_account(Call.on(workspace), {"name": "Chi", "active": False})
    assert (tally(workspace).labelled, exported(workspace)) == (1, {pair: (0, "confirmed")})


def test_nobody_labels_what_they_were_asked_to_write(workspace, team):
    an, binh, _lan = team
    writing_round(workspace, "twist", 2)
    [skipped] = take_tasks(workspace, an)
    write(workspace, an, skipped, skip=True)
    # With only An to label it, the task cannot pass to Bình.
    assert skipped.sentence1 not in [task.sentence1 for task in take_tasks(workspace, binh, 2)]

    [chi] = add_people(workspace, "Chi")
    assert take_tasks(workspace, chi)[0].sentence1 == skipped.sentence1
    pair = write_one(workspace, chi)
    round_on(workspace, [pair])
    assert (take(workspace, an), pairs_of(workspace, take(workspace, binh))) == ([], [pair])
    give_labels(workspace, binh, {pair: 0})
    assert exported(workspace) == {pair: (0, "confirmed")}


def test_a_pair_that_nobody_may_settle_leaves_with_a_reason_until_somebody_may(workspace, team):
    an, binh, lan = team
    writing_round(workspace, "twist", 1, [lan])
    pair = write_one(workspace, lan)
    opened = round_on(workspace, [pair])
    give_labels(workspace, an, {pair: 0})
    give_labels(workspace, binh, {pair: 1})
    close_round(workspace, opened.id)
    assert count_waiting(workspace, "unsettled") == 0
    assert left_out(workspace, Selection(), 0) == {"nobody_may_settle": 1}
    add_people(workspace, "Minh", role="adjudicator")
    assert count_waiting(workspace, "unsettled") == 1


def test_an_absent_writer_holds_nobody_up_and_a_round_without_prompts_is_over(workspace, team):
    an, binh, _lan = team
    opened = writing_round(workspace, "twist", 2)
    held = take_tasks(workspace, an, 3)
    write_one(workspace, binh)
    for task in [*held, *take_tasks(workspace, binh, 3)]:
        assert pace_of(workspace, get_round(workspace, opened.id)).labels_left == 1
        write(workspace, an if task in held else binh, task, skip=True)
    assert pace_of(workspace, get_round(workspace, opened.id)).labels_left == 0
    assert not has_writing(workspace, an.id)
