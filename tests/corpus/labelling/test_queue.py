from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from threading import Barrier

import pytest
from sqlalchemy import delete, select, update
from sqlalchemy.exc import DBAPIError

from corpus.adjudication.cases import take_cases
from corpus.adjudication.piles import waiting_pairs
from corpus.agreement.report import AgreementReport
from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.imports.changes import Comparison
from corpus.imports.incoming import read_import
from corpus.imports.storing import store_import
from corpus.labelling import queue
from corpus.labelling.blindness import open_full_view
from corpus.labelling.gold import gold_accuracy
from corpus.labelling.queue import take_pairs
from corpus.labelling.rounds import RoundOptions, close_round, open_round
from corpus.labelling.tasks import own_history
from corpus.pairs.final_labels import labelled_pairs
from corpus.upkeep.checks import check_workspace
from db.tables.labelling import assignments, label_events, pairings, round_items, round_members
from model.selection.filling import start_round
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, rule, send, take
from tests.support.tables import write_tsv
from tests.support.waiting import wait_until

pytestmark = pytest.mark.both_databases


@pytest.fixture
def team(workspace):
    yield add_people(workspace, "An", "Bình", "Chi", "Dũng")
    assert [found for found in check_workspace(workspace) if found.examples] == []


@pytest.fixture
def judge(workspace):
    return add_people(workspace, "Giang", role="adjudicator")[0]


@pytest.fixture
def pair(workspace, team):
    """The only pair of an open round."""
    [pair_id] = add_pairs(workspace, numbered_rows(1))
    round_on(workspace, [pair_id])
    return pair_id


def final(workspace):
    return {one.id: one.label for one in labelled_pairs(workspace)}


def events(workspace):
    with workspace.read() as connection:
        query = select(*label_events.c["action", "counts_as"]).order_by(label_events.c.id)
        return [tuple(row) for row in connection.execute(query)]


def let_leases_expire(workspace):
    with workspace.write() as connection:
        connection.execute(
            update(assignments).where(assignments.c.expires_at > 0).values(expires_at=1)
        )


def test_four_people_race_for_the_last_pair_and_it_gets_two_labels(workspace, team):
    ids = add_pairs(workspace, numbered_rows(8))
    start = Barrier(4)

    def race(person):
        start.wait()
        return [send(workspace, person, ticket, 1).status for ticket in take(workspace, person)]

    for pair_id in ids:
        round_on(workspace, [pair_id])
        with ThreadPoolExecutor(4) as pool:
            assert sorted(pool.map(race, team)) == [[], [], ["saved"], ["saved"]]
    assert events(workspace) == [("yes", "vote")] * 16


def test_an_abandoned_pair_returns_and_the_late_label_is_a_surplus(workspace, team, pair):
    an, binh, chi, _dung = team
    [stale] = take(workspace, an)
    give_labels(workspace, binh, {pair: 1})
    assert take(workspace, chi) == []
    let_leases_expire(workspace)
    give_labels(workspace, chi, {pair: 1})
    before = AgreementReport(workspace).as_json()["pairs"]

    assert send(workspace, an, stale, 0).status == "saved"

    assert events(workspace)[-1] == ("no", "surplus")
    assert final(workspace) == {pair: 1}
    assert AgreementReport(workspace).as_json()["pairs"] == before


def test_a_late_label_counts_if_nobody_took_its_place(workspace, team, pair):
    [ticket] = take(workspace, team[0])
    let_leases_expire(workspace)
    give_labels(workspace, team[1], {pair: 0})
    send(workspace, team[0], ticket, 0)
    assert final(workspace) == {pair: 0}


@pytest.mark.parametrize("people", [2, 4])
def test_a_pair_that_everyone_skips_reaches_the_lead(workspace, team, judge, people):
    [pair] = add_pairs(workspace, numbered_rows(1))
    round_on(workspace, [pair], team[:people])
    for person in team:
        for ticket in take(workspace, person):
            send(workspace, person, ticket, "skip")
    assert waiting_pairs(workspace, judge.id, "unsettled") == {pair: "skipped"}
    assert final(workspace) == {}


def test_a_flag_takes_the_pair_to_the_adjudicator_with_its_note(workspace, team, judge, pair):
    give_labels(workspace, team[0], {pair: "broken"}, note="cụt câu", tags=["name"])
    assert take(workspace, team[1]) == []
    [case] = take_cases(workspace, judge.id).cases
    assert (case.reason, case.opinions[0].note, case.opinions[0].tags) == (
        "flagged",
        "cụt câu",
        ["name"],
    )
    rule(workspace, judge, pair, "discard")
    assert waiting_pairs(workspace, judge.id, "unsettled") == final(workspace) == {}


def test_a_resend_changes_nothing_even_after_a_revision(workspace, team, pair):
    [ticket] = take(workspace, team[0])
    for answer, op_id in [(1, "a"), (1, "a"), (0, "b"), (1, "a")]:
        assert send(workspace, team[0], ticket, answer, op_id=op_id).status == "saved"
    assert events(workspace) == [("yes", "vote"), ("no", "vote")]
    assert [task.answer for task in own_history(workspace, team[0].id)[0]] == ["no"]


def test_nobody_can_answer_with_another_persons_ticket(workspace, team, pair):
    [ticket] = take(workspace, team[0])
    assert send(workspace, team[1], ticket, 1).status == "refused"
    assert events(workspace) == []


def test_undo_withdraws_the_label_and_keeps_the_pair(workspace, team, pair):
    give_labels(workspace, team[1], {pair: 1})
    ticket = give_labels(workspace, team[0], {pair: 1})[pair]
    send(workspace, team[0], ticket, "undo")
    assert final(workspace) == {}
    assert take(workspace, team[2]) == []
    assert take(workspace, team[0]) == [ticket]


@pytest.mark.parametrize("change", [delete(label_events), update(label_events).values(action="no")])
def test_the_database_refuses_to_change_an_event(workspace, team, pair, change):
    give_labels(workspace, team[0], {pair: 1})
    with pytest.raises(DBAPIError), workspace.write() as connection:
        connection.execute(change)


def test_adjudication_decides_the_label_and_never_raises_kappa(workspace, team, judge, pair):
    give_labels(workspace, team[0], {pair: 1})
    ticket = give_labels(workspace, team[1], {pair: 0})[pair]
    assert final(workspace) == {}
    rule(workspace, judge, pair, 1)
    send(workspace, team[1], ticket, 1)
    assert final(workspace) == {pair: 1}
    assert AgreementReport(workspace).overall().table == [[0, 0], [1, 0]]


@pytest.mark.parametrize(
    ("given", "expected"), [([], 1), ([1], 1), ([0], None), ([0, 1], None), ([0, 0], 0)]
)
def test_an_imported_label_stands_until_someone_disputes_it(workspace, team, given, expected):
    [pair] = add_pairs(workspace, numbered_rows(1, labelled=True))
    round_on(workspace, [pair])
    for person, label in zip(team, given, strict=False):
        give_labels(workspace, person, {pair: label})
    assert final(workspace).get(pair) == expected


def test_a_closed_round_takes_no_change_and_the_next_finishes_its_pairs(workspace, team, pair):
    ticket = give_labels(workspace, team[0], {pair: 1})[pair]
    close_round(workspace, 1)
    assert send(workspace, team[0], ticket, 0).status == "late"
    start_round(workspace, RoundOptions())
    assert take(workspace, team[0]) == []
    give_labels(workspace, team[1], {pair: 1})
    assert final(workspace) == {pair: 1}


def test_four_people_are_paired_evenly(workspace, team):
    round_on(workspace, add_pairs(workspace, numbered_rows(120)), team)
    holders, idle = {}, 0
    for person in cycle(team):
        tickets = take(workspace, person, 4)
        idle = 0 if tickets else idle + 1
        if idle == len(team):
            break
        for ticket, pair_id in zip(tickets, pairs_of(workspace, tickets), strict=True):
            send(workspace, person, ticket, 1)
            holders.setdefault(pair_id, set()).add(person.name)
    shared = Counter(map(frozenset, holders.values()))
    assert {len(two) for two in shared} == {2}
    assert len(shared) == 6
    assert max(shared.values()) - min(shared.values()) <= 8


def test_practice_gives_feedback_and_stays_out_of_kappa(workspace, team):
    ids = add_pairs(workspace, numbered_rows(4, labelled=True))
    open_round(workspace, options=RoundOptions(practice=True, size=4))
    for person in team[:2]:
        tickets = take(workspace, person, 4)
        feedback = [send(workspace, person, ticket, 1).feedback.answer for ticket in tickets]
        assert feedback == [["yes", "no"][ids.index(p) % 2] for p in pairs_of(workspace, tickets)]
    assert AgreementReport(workspace).labels == 0
    assert list(final(workspace).values()) == [1, 0, 1, 0]


def test_gold_pairs_look_like_the_others_and_give_each_persons_accuracy(workspace, team):
    rows = list(numbered_rows(60, labelled=True))
    gold = add_pairs(workspace, rows[:20])
    round_on(workspace, add_pairs(workspace, [row[:2] for row in rows[20:]]), gold_share=0.5)
    tasks = take_pairs(workspace, team[0].id, count=50).pairs
    assert {(t.practice, t.hint, t.answer, t.round) for t in tasks} == {
        (False, None, None, "Round 1")
    }
    tickets = [task.ticket for task in tasks]
    assert {send(workspace, team[0], ticket, 1).feedback for ticket in tickets} == {None}
    met = [gold.index(p) for p in pairs_of(workspace, tickets) if p in gold]
    assert gold_accuracy(workspace)[team[0].id] == (sum(n % 2 == 0 for n in met), len(met))
    assert AgreementReport(workspace).labels == 50 - len(met)


def test_scores_and_highlights_are_sent_only_if_the_round_says_so(workspace, team):
    first, second = add_pairs(workspace, numbered_rows(2))
    round_on(workspace, [first], team[:2])
    round_on(workspace, [second], team[2:], hints=True, highlight=False)
    [plain], [hinted] = (take_pairs(workspace, person.id).pairs for person in (team[0], team[2]))
    assert (plain.hint, hinted.differences) == (None, None)
    assert plain.differences
    assert 0 < hinted.hint < 1


def test_an_adjudicator_who_labels_never_sees_a_pair_both_ways(workspace, team, judge):
    [pair] = add_pairs(workspace, numbered_rows(1))
    round_on(workspace, [pair], [team[0], judge])
    [ticket] = take(workspace, judge)
    give_labels(workspace, team[0], {pair: "broken"})
    assert take_cases(workspace, judge.id).cases == []
    send(workspace, judge, ticket, 1)
    assert [case.pair for case in take_cases(workspace, judge.id).cases] == [pair]


def test_a_round_needs_as_many_people_as_labels(workspace, team):
    with pytest.raises(UserError, match="at least 2 people"):
        round_on(workspace, add_pairs(workspace, numbered_rows(1)), team[:1])


def test_a_label_does_not_wait_until_another_has_all_their_pairs(workspace, team, monkeypatch):
    round_on(workspace, add_pairs(workspace, numbered_rows(20)))
    [ticket] = take(workspace, team[0])
    leased, labels_stored, slot_changed = [], [], queue.slot_changed

    def send_during_the_first_lease(connection, *more):
        if not leased:
            leased.append(pool.submit(send, workspace, team[0], ticket, 1))
            wait_until(lambda: workspace.database.writers.waiting)
        labels_stored.append(len(events(workspace)))
        slot_changed(connection, *more)

    monkeypatch.setattr(queue, "slot_changed", send_during_the_first_lease)
    with ThreadPoolExecutor(1) as pool:
        assert len(set(take(workspace, team[1], 4))) == 4
    assert labels_stored == [0, 1, 1, 1]


def test_a_pair_is_given_out_again_when_an_import_of_its_labels_fails(
    workspace, team, pair, tmp_path, monkeypatch
):
    [row] = numbered_rows(1)
    file = write_tsv(tmp_path / "labels.tsv", [(*row, 1, 1)], ("sentence1", "sentence2", "X", "Y"))
    incoming = read_import(file, ReadOptions(), as_votes=True)

    def fail_at_the_end(_comparison):
        assert take(workspace, team[0]) == []
        raise OSError

    monkeypatch.setattr(Comparison, "result", fail_at_the_end)
    with pytest.raises(OSError):
        store_import(workspace, incoming)
    assert len(take(workspace, team[0])) == 1


def test_a_label_withdrawn_in_the_full_view_stays_in_kappa_but_is_never_final(
    workspace, team, pair
):
    an, binh, chi, _dung = team
    give_labels(workspace, an, {pair: 1})
    open_full_view(workspace, binh, place="/export")
    ticket = give_labels(workspace, binh, {pair: 1})[pair]
    send(workspace, binh, ticket, "undo")
    assert final(workspace) == {}
    send(workspace, binh, ticket, 0)
    assert [task.answer for task in own_history(workspace, binh.id)[0]] == ["no"]
    for answer in ("undo", "skip"):
        send(workspace, binh, ticket, answer)
    assert final(workspace) == {}
    assert AgreementReport(workspace).overall().table == [[0, 0], [0, 1]]
    give_labels(workspace, chi, {pair: 1})
    assert final(workspace) == {pair: 1}


@pytest.mark.parametrize(
    "column",
    [round_items.c.labels, round_items.c.free, round_members.c.labelled, pairings.c.shared],
    ids=str,
)
def test_the_check_finds_a_count_that_has_drifted(workspace, column):
    [pair] = add_pairs(workspace, numbered_rows(1))
    round_on(workspace, [pair])
    give_labels(workspace, *add_people(workspace, "An"), {pair: 1})
    with workspace.write() as connection:
        connection.execute(update(column.table).values({column: column + 1}))
    [found] = (found for found in check_workspace(workspace) if found.examples)
    assert found.examples[0].startswith(column.table.name)
