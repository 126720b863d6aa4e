"""Work that cannot happen is never waited for, or given a date."""

import time

import pytest
from sqlalchemy import update

from annotator.operations.base import Call
from annotator.operations.people import change_account
from corpus.errors import UserError
from corpus.forecast.round_wording import round_outlook
from corpus.labelling.rounds import get_round
from corpus.labelling.tasks import own_sources
from corpus.labelling.work_left import DAY, Need, pace_of, time_to_finish
from db.tables.labelling import rounds
from model.selection.filling import top_up_rounds
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, take


@pytest.mark.both_databases
def test_a_round_waits_for_its_slowest_and_has_no_end_without_them(workspace):
    an, binh = add_people(workspace, "An", "Bình")
    ids = add_pairs(workspace, numbered_rows(30))
    opened = round_on(workspace, ids)
    give_labels(workspace, an, dict.fromkeys(ids, 1))
    assert "waiting for Bình" in round_outlook(opened, pace := pace_of(workspace, opened))
    assert pace.likely_end is None
    give_labels(workspace, binh, dict.fromkeys(ids[:2], 1))
    pace = pace_of(workspace, opened)
    assert (pace.waiting_for, round((pace.likely_end - time.time()) / DAY)) == (["Bình"], 14)

    change_account(Call.on(workspace), {"name": "Bình", "active": False})
    pace = pace_of(workspace, opened)
    assert (pace.likely_end, pace.people_lacking, pace.labels_left) == (None, 1, 28)


@pytest.mark.parametrize(
    ("rates", "days", "slow"),
    [((100, 10), 30, (1,)), ((100, 10, 20), 10, (1, 2)), ((20, 20, 20), 10, (0, 1, 2))],
)
def test_a_quick_person_cannot_give_a_slow_ones_labels(rates, days, slow):
    finish = time_to_finish({Need(2, frozenset(range(len(rates)))): 300}, dict(enumerate(rates)))
    assert (finish.days, finish.people) == (days, slow)


def test_a_round_cannot_ask_for_more_labels_than_it_has_people(workspace):
    add_people(workspace, *"ABCDE")
    with pytest.raises(UserError, match="at least 9 people"):
        round_on(workspace, add_pairs(workspace, numbered_rows(1)), labels_per_pair=9)


def test_a_round_that_cannot_be_filled_asks_only_for_the_pairs_that_it_has(workspace):
    team = add_people(workspace, "An", "Bình")
    ids = add_pairs(workspace, numbered_rows(3))
    opened = round_on(workspace, ids[:2], size=300)
    for person in team:
        give_labels(workspace, person, dict.fromkeys(ids[:2], 1))
    with workspace.write() as connection:
        connection.execute(update(rounds).values(strategy="random"))
    top_up_rounds(workspace)
    opened = get_round(workspace, opened.id)
    assert (opened.expected, pace_of(workspace, opened).labels_left) == (3, 2)


def test_no_pair_shows_its_source_where_imported_gold_has_none(workspace):
    [an] = add_people(workspace, "An")
    add_pairs(workspace, list(numbered_rows(9, labelled=True))[4:])
    opened = round_on(
        workspace, add_pairs(workspace, numbered_rows(4), origin="mined"), gold_share=0.5
    )
    assert not opened.sources
    assert {own_sources(workspace, an.id, ticket) for ticket in take(workspace, an, 9)} == {None}
