"""A square: one fact changed in both sentences of a paraphrase."""

from collections import Counter
from pathlib import Path

import pytest
from sqlalchemy import select

from corpus.errors import UserError
from corpus.forecast.writing_plan import writing_plan
from corpus.labelling.rounds import RoundOptions, close_round
from corpus.pairs.final_labels import labelled_pairs, select_pairs
from corpus.pairs.squares import whole_squares
from corpus.records import Pair
from db.tables.labelling import round_items
from db.tables.pairs import pairs
from model.selection.filling import start_round
from tests.model.corpora import with_overlap
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, give_labels, round_on, rule, take
from tests.support.tables import read_tsv, write_tsv
from tests.support.writing import PLACES, take_tasks, write, writing_round
from vietnamese.changes import edit_of_both
from vietnamese.spelling import word_overlap

A, B = "Chợ Huế phải đóng cửa 12 ngày.", "Trong 12 ngày, chợ Huế ngừng buôn bán."
A2, B2 = A.replace("12", "20"), B.replace("12", "20")


@pytest.fixture
def team(workspace):
    return add_people(workspace, "An", "Bình", "Chi")


def made(workspace):
    query = select_pairs(*pairs.c["aim", "parent_id"]).where(pairs.c.kind == "square")
    with workspace.read() as connection:
        rows = connection.execute(query.where(pairs.c.withheld.is_(None)))
        return {(row.sentence1, row.sentence2): row for row in rows}


def first_task(workspace, writer, **more):
    [parent] = add_pairs(workspace, [(A, B, 1)], **more)
    add_pairs(workspace, [(*with_overlap(0.3), 0), with_overlap(0.3)])
    assert writing_round(workspace, "square", 5, [writer]).size == 1
    return parent, *take_tasks(workspace, writer)


@pytest.mark.both_databases
def test_two_edits_make_three_pairs_in_the_parents_split(workspace, team):
    parent, task = first_task(workspace, team[0], split="test")
    assert (task.kind, task.sentence1, task.sentence2) == ("square", A, B)
    for first, second in ((A, B2), (A2, B), (B, A2)):
        assert "both sentences" in write(workspace, team[0], task, second, first=first).detail
    assert write(workspace, team[0], task, B2, first=A2).status == "saved"
    found = {both: (r.aim, r.parent_id, r.split) for both, r in made(workspace).items()}
    aims = {(A2, B2): 1, (A, B2): 0, (A2, B): 0}
    assert found == {both: (aim, parent, "test") for both, aim in aims.items()}
    with pytest.raises(UserError, match="none is free"):
        writing_round(workspace, "square", 5)


def test_a_square_is_revised_and_withdrawn_whole_until_any_of_it_is_handed_out(workspace, team):
    _parent, task = first_task(workspace, team[0])
    other = "Trong 20 hôm, chợ Huế ngừng buôn bán."
    for second in (B2, other, B2, B2.upper()):
        assert write(workspace, team[0], task, second, first=A2).status == "saved"
        assert made(workspace).keys() == {(A2, second), (A, second), (A2, B)}
    write(workspace, team[0], task, skip=True)
    assert made(workspace) == {}
    write(workspace, team[0], task, B2, first=A2)
    round_on(workspace, [made(workspace)[A2, B].id])
    assert take(workspace, team[0]) == [] != take(workspace, team[1])
    assert "cannot change" in write(workspace, team[0], task, other, first=A2).detail
    assert made(workspace).keys() == {(A2, B2), (A, B2), (A2, B)}


@pytest.mark.parametrize("crossed", [0, 1])
def test_a_square_is_whole_only_if_its_labels_are_as_aimed(
    sanh, workspace, team, tmp_path, crossed
):
    parent, task = first_task(workspace, team[0])
    write(workspace, team[0], task, B2, first=A2)
    ids = {both: row.id for both, row in made(workspace).items()}
    answers = {ids[A2, B2]: 1, ids[A, B2]: 0, ids[A2, B]: crossed}
    round_on(workspace, answers)
    for person in team[1:]:
        give_labels(workspace, person, answers)
    assert len(whole_squares(labelled_pairs(workspace))) == 1 - crossed
    sanh("export", "pairs", tmp_path / "a.tsv")
    rows = read_tsv(tmp_path / "a.tsv")
    own = rows[rows.square.astype(str) == str(parent)]
    assert dict(zip(own.id, own.label, strict=True)) == answers | {parent: 1}
    assert list(rows.square).count("") == 1


def test_a_release_has_the_whole_squares_of_test_as_a_subset(sanh, workspace, team):
    add_pairs(workspace, [(*with_overlap(0.3), 1) for _ in range(2)], split="test")
    writing_round(workspace, "square", 2)
    for task in take_tasks(workspace, team[0], 2):
        write(workspace, team[0], task, f"{task.sentence2} nữa", first=f"{task.sentence1} nữa")
    *rows, spoilt = made(workspace).values()
    answers = {row.id: row.aim for row in rows} | {spoilt.id: 1 - spoilt.aim}
    round_on(workspace, answers)
    for person in team[1:]:
        give_labels(workspace, person, answers)
    folder = Path(sanh("release", "v1", "--json").json["path"])
    subset = read_tsv(folder / "subsets" / "test_squares.tsv")
    assert sorted(subset.label) == [0, 0, 1, 1] and spoilt.parent_id not in set(subset.square)
    assert len(read_tsv(folder / "tsv" / "test.tsv")) == 8
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert "1 whole square from test" in card and "not true news" in card


def test_with_two_annotators_each_pair_has_its_own_aim(workspace):
    an, binh = add_people(workspace, "An", "Bình")
    [lead] = add_people(workspace, "Lan", role="administrator")
    write(workspace, an, first_task(workspace, an)[1], B2, first=A2)
    ids = {both: row.id for both, row in made(workspace).items()}
    round_on(workspace, ids.values())
    give_labels(workspace, binh, {ids[A2, B2]: 1, ids[A, B2]: 0, ids[A2, B]: 1})
    assert ids[A2, B] not in {pair.id for pair in labelled_pairs(workspace)}
    rule(workspace, lead, ids[A2, B], 0)
    assert len(whole_squares(labelled_pairs(workspace))) == 1


def test_the_pairs_of_a_square_lie_far_apart_in_the_queue(workspace, team):
    add_pairs(workspace, [(*with_overlap(0.3), 1) for _ in range(20)])
    opened = writing_round(workspace, "square", 20)
    for task in take_tasks(workspace, team[0], 20):
        write(workspace, team[0], task, f"{task.sentence2} nữa", first=f"{task.sentence1} nữa")
    close_round(workspace, opened.id)
    start_round(workspace, RoundOptions(size=60))
    query = select(pairs.c.parent_id).join(round_items).order_by(round_items.c.position)
    with workspace.read() as connection:
        order = connection.scalars(query).all()
    assert len(order) == 60
    assert all(parent not in order[place + 1 : place + 20] for place, parent in enumerate(order))


def test_parents_come_from_every_band_and_split_and_changes_are_spread(workspace, team):
    for wor in (0.2, 0.5, 0.7):
        for split, size in (("train", 30), ("test", 2)):
            rows = [(*with_overlap(wor), 1) for _ in range(size)]
            add_pairs(workspace, rows, split=split)
    test = {pair.sentence1 for pair in labelled_pairs(workspace) if pair.split == "test"}
    first = writing_round(workspace, "square", 24)
    tasks = take_tasks(workspace, team[0], 24)
    bands = Counter(round(word_overlap(task.sentence1, task.sentence2), 1) for task in tasks)
    assert bands == {0.2: 12, 0.5: 8, 0.7: 4}
    assert test <= {task.sentence1 for task in tasks}
    close_round(workspace, first.id)


def test_short_sentences_are_squared_last(workspace, team):
    lasting = " trong khi các cơ quan chức năng của thành phố sửa lại mái nhà."
    long = [
        (f"Chợ {name} đóng cửa{lasting}", f"Chợ {name} nghỉ bán hẳn{lasting}") for name in PLACES
    ]
    short = [(f"Chợ {name} đóng cửa.", f"Chợ {name} nghỉ bán hẳn.") for name in PLACES]
    add_pairs(workspace, [(*both, 1) for both in short[:6] + long[:6]])
    writing_round(workspace, "square", 6)
    assert {(t.sentence1, t.sentence2) for t in take_tasks(workspace, team[0], 6)} == set(long[:6])


def test_changes_are_spread_evenly_and_as_many_negations_go_as_come(workspace, team):
    rows = [
        (
            f"Hôm qua, các đội của {place} {verb} thắng Lào với {n} bàn.",
            f"Với {n} bàn, hôm qua các đội {place} {verb} hơn Lào.",
            1,
        )
        for n, place in enumerate(PLACES * 6, 11)
        for verb in ["đã không" if n % 3 == 0 else "đã"]
    ]
    add_pairs(workspace, rows)
    writing_round(workspace, "square", 48, seed=0)
    asked = Counter(task.twist for task in take_tasks(workspace, team[0], 48))
    added, removed = asked.pop("negation"), asked.pop("affirmation")
    assert added <= removed + 1
    assert len(asked) == 7 and max(asked.values()) - min(*asked.values(), added + removed) <= 2


@pytest.mark.parametrize(
    ("first", "second", "kind", "old"),
    [
        (A, B, "number", "12"),
        ("Bão đã vào Nghệ An.", "Tại Nghệ An, bão đã đổ bộ.", "name", "Nghệ An"),
        ("Giá gạo tăng 5% trong tuần.", "Tuần này gạo tăng giá 5%.", "opposite", "tăng"),
        ("Giá gạo tăng 5% trong tuần.", "Tuần này gạo đắt thêm 5%.", "opposite", None),
        (A, B, "scope", None),
    ],
)
def test_a_rule_suggests_an_edit_only_where_it_fits_both(first, second, kind, old):
    found = edit_of_both(first, second, kind)
    assert (found is None) == (old is None)
    if found:
        before, after = first.split(old)
        new = found[0].removeprefix(before).removesuffix(after)
        assert new != old and found == (first.replace(old, new), second.replace(old, new))


def square(number):
    a, b = with_overlap(0.3 + number / 100)
    return [(a, b, 1), (f"{a} nữa", f"{b} nữa", 1), (f"{b} nữa", a, 0), (f"{a} nữa", b, 0)]


def test_evaluation_counts_the_squares_with_all_four_right(sanh, tmp_path):
    rows = [row for number in range(10) for row in square(number)]
    assert whole_squares([Pair(*row) for row in rows[:7]]) == [(0, 1, 2, 3)]
    path = write_tsv(tmp_path / "a.tsv", rows)
    found = sanh("evaluate", path, "--model", "overlap", "--json").json["squares"]
    assert found["n"] == 10 and found["all_four"] <= 0.2 and 0.4 <= found["accuracy"] <= 0.65


@pytest.mark.parametrize(("overlap", "suggested"), [(0.7, True), (0.95, False)])
def test_twists_are_suggested_only_where_they_have_made_the_corpus_harder(
    workspace, overlap, suggested
):
    for wor, label, size in ((0.3, 0, 40), (0.3, 1, 15), (0.7, 1, 40), (0.7, 0, 15)):
        add_pairs(workspace, [(*with_overlap(wor), label) for _ in range(size)])
    assert writing_plan(workspace, 300) == {"square": 69, "equalise": 30}
    twists = add_pairs(workspace, [(*with_overlap(overlap), 0) for _ in range(40)])
    with workspace.write() as connection:
        connection.execute(pairs.update().where(pairs.c.id.in_(twists)).values(kind="twist"))
    assert ("twist" in writing_plan(workspace, 300)) == suggested
