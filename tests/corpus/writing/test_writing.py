import time
from collections import Counter

import pytest
from sqlalchemy import update

from corpus.errors import UserError
from corpus.labelling.rounds import close_round, get_round
from corpus.labelling.tasks import own_sources
from corpus.labelling.work_left import Pace, pace_of
from corpus.pairs.final_labels import select_pairs
from corpus.upkeep.checks import check_workspace
from corpus.writing.clauses import suggest_cut, unmatched_clauses
from corpus.writing.kinds import CHANGES
from corpus.writing.report import writer_records
from corpus.writing.tasks import revisable_tasks
from crawler.mining.demo import load_demo
from db.tables.pairs import pairs
from db.tables.writing import writing_tasks
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, take
from tests.support.writing import near_misses, take_tasks, write, writing_round
from vietnamese.numbers import quantities
from vietnamese.tokens import tokenize

REWORDED = "Lũ về, người mua kẻ bán đành nghỉ mấy bữa."


def written(workspace):
    query = select_pairs(*pairs.c["parent_id", "author_id", "kind", "withheld"])
    with workspace.read() as connection:
        return connection.execute(
            query.where(pairs.c.origin == "written").order_by(pairs.c.id)
        ).all()


@pytest.fixture
def team(workspace):
    return add_people(workspace, "An", "Bình", "Chi")


@pytest.mark.both_databases
def test_a_written_pair_stays_with_its_parent_and_only_others_label_it(workspace, team):
    an, binh, chi = team
    [parent] = add_pairs(workspace, near_misses(1), split="test")
    opened = writing_round(workspace, "equalise", 5, near_misses=[parent])
    assert (opened.size, take(workspace, an)) == (1, [])
    [task] = take_tasks(workspace, an, 5)
    assert take_tasks(workspace, binh) == []
    first = "Nhiều sạp hàng nghỉ bán vì ngập."
    assert write(workspace, an, task, REWORDED, first=first, seconds=40).status == "saved"
    [pair] = written(workspace)
    assert (pair.parent_id, pair.author_id, pair.kind, pair.split) == (
        parent,
        an.id,
        "equalise",
        "test",
    )
    assert get_round(workspace, opened.id).done == 1
    assert pace_of(workspace, get_round(workspace, opened.id)) == Pace(0, 1, None)

    round_on(workspace, [pair.id, parent])
    assert take(workspace, an, 5) == []  # An wrote the one, and was told that the other says more
    for person in (binh, chi):
        give_labels(workspace, person, {pair.id: "same"})
    [record] = writer_records(workspace)
    assert (record.name, record.seconds, record.labelled, record.confirmed, record.hard) == (
        "An",
        40,
        1,
        1,
        1,
    )
    assert [found for found in check_workspace(workspace) if found.examples] == []


def test_an_empty_unchanged_or_repeated_pair_is_refused_and_leaves_nothing(workspace, team):
    rows = list(near_misses(2))
    add_pairs(workspace, rows[:1], split="train")
    writing_round(workspace, "reword", 1)
    add_pairs(workspace, rows[1:], split="test")
    [task] = take_tasks(workspace, team[0])
    refusals = {
        " … ": "empty",
        task.sentence2.upper().replace(",", ""): "No word has changed",
        "a " * 20_000: "at most",
        rows[0][1]: "has this pair already",
        rows[1][1]: "has this sentence elsewhere",
    }
    for text, cause in refusals.items():
        receipt = write(workspace, team[0], task, text)
        assert (receipt.status, cause in receipt.detail) == ("refused", True)
    assert "never given to you" in write(workspace, team[1], task, REWORDED).detail
    assert written(workspace) == []
    assert take_tasks(workspace, team[0]) == [task]


@pytest.mark.both_databases
def test_a_pair_can_be_revised_until_it_is_handed_out_and_a_resend_changes_nothing(workspace, team):
    an, binh, _chi = team
    add_pairs(workspace, near_misses(1))
    opened = writing_round(workspace, "reword", 1)
    [task] = take_tasks(workspace, an)
    write(workspace, an, task, "Bản nháp đầu tiên.", op_id="draft")
    write(workspace, an, task, "Bản nháp thứ hai.")
    assert write(workspace, an, task, "Bản nháp đầu tiên.", op_id="draft").status == "saved"
    assert [(p.sentence2, p.withheld) for p in written(workspace)] == [
        ("Bản nháp đầu tiên.", "revised"),
        ("Bản nháp thứ hai.", None),
    ]
    assert write(workspace, an, task, "Bản nháp đầu tiên.").status == "saved"
    [own] = revisable_tasks(workspace, an.id, limit=9)
    assert (own.written[1], get_round(workspace, opened.id).done) == ("Bản nháp đầu tiên.", 1)

    round_on(workspace, [pair.id for pair in written(workspace)])
    assert pairs_of(workspace, take(workspace, binh, 5)) == [written(workspace)[0].id]
    assert "cannot change" in write(workspace, an, task, REWORDED).detail
    assert "cannot change" in write(workspace, an, task, skip=True).detail
    assert [pair.withheld for pair in written(workspace)] == [None, "revised"]
    assert revisable_tasks(workspace, an.id, limit=9) == []


def test_a_skipped_or_abandoned_task_goes_to_someone_else(workspace, team):
    an, binh, chi = team
    add_pairs(workspace, near_misses(4))
    writing_round(workspace, "twist", 1)
    [first] = take_tasks(workspace, an, 5)
    write(workspace, an, first, skip=True)
    [again] = take_tasks(workspace, binh)
    assert again.sentence1 == first.sentence1
    write(workspace, binh, again, skip=True)
    [spare] = take_tasks(workspace, chi)
    assert (spare.sentence1 != first.sentence1, take_tasks(workspace, an)) == (True, [])
    with workspace.write() as connection:
        held = update(writing_tasks).where(writing_tasks.c.ticket == spare.ticket)
        connection.execute(held.values(expires_at=time.time() - 1))
    assert take_tasks(workspace, an)[0].sentence1 == spare.sentence1
    assert write(workspace, chi, spare, REWORDED).status == "saved"  # late work is kept


def test_equalising_starts_from_labels_but_never_from_those_of_an_open_round(workspace, team):
    ids = add_pairs(workspace, near_misses(3))
    first_round = round_on(workspace, ids)
    for person in team[:2]:
        give_labels(
            workspace, person, dict(zip(ids, ["same", "both_add", "both_add"], strict=True))
        )
    with pytest.raises(UserError, match="Nothing is left to rewrite"):
        writing_round(workspace, "equalise", 5)
    close_round(workspace, first_round.id)
    assert writing_round(workspace, "equalise", 5).size == 2
    with pytest.raises(UserError, match="Nothing is left to rewrite"):
        writing_round(workspace, "equalise", 5)  # the second press finds them taken


def test_twists_are_spread_and_a_written_pair_has_two_source_paragraphs(workspace, team):
    load_demo(workspace)
    writing_round(workspace, "twist", 21, seed=0)
    tasks = take_tasks(workspace, team[0], 21)
    asked = Counter(task.twist for task in tasks)
    assert (asked.keys(), max(asked.values()) <= 6) == (CHANGES.keys(), True)
    assert all(quantities(tokenize(t.sentence1)) for t in tasks if t.twist == "number")

    write(workspace, team[0], tasks[0], REWORDED)
    round_on(workspace, [written(workspace)[0].id])
    sources = own_sources(workspace, team[1].id, take(workspace, team[1])[0])
    assert {source.sentence for source in sources} == {tasks[0].sentence1, REWORDED}
    assert len({(source.outlet, source.title) for source in sources}) == 2


def test_the_clause_without_a_counterpart_is_marked_and_cut():
    [(longer, shorter)] = near_misses(1)
    [span], none = unmatched_clauses(longer, shorter)
    assert (longer[span.start : span.end], none) == ("khiến tiểu thương lo lắng.", [])
    cut = "Chợ Huế đã phải đóng cửa 2 ngày vì nước sông dâng cao."
    assert suggest_cut(shorter, longer) == (shorter, cut)
    assert suggest_cut(cut, shorter) is None
    assert (
        suggest_cut(f"Theo báo cáo (số 5, trang 9), {cut[0].lower()}{cut[1:]}", shorter)[0] == cut
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Vụ cháy chợ Huế ở ven sông Hương tối qua khiến tiểu thương mất trắng nhiều tỷ đồng.",
        "Vụ cháy chợ Huế ở ven sông Hương tối qua, theo giới chức, đã thiêu rụi nhiều tỷ đồng.",
        "Việc chợ Huế ở ven sông Hương bị cháy tối qua khiến tiểu thương mất trắng nhiều tỷ đồng.",
        "Giới chức họp khẩn, sau khi chợ Huế ở ven sông Hương bị cháy tối qua.",
        "Giới chức họp khẩn, đã dập được vụ cháy chợ Huế ở ven sông Hương tối qua.",
    ],
)
def test_no_cut_is_suggested_that_loses_the_subject_or_the_main_verb(sentence):
    assert suggest_cut(sentence, "Tối qua có một vụ cháy ở chợ Huế ven sông Hương.") is None
