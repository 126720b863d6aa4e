import unicodedata

import pytest
from sqlalchemy import func, select

from corpus.pairs.final_labels import is_candidate, labelled_pairs, select_pairs
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.storing import NewPair, pair_writer
from corpus.reports.status import corpus_status
from corpus.workspace.batches import batch
from db.tables import metadata
from db.tables.pairs import pairs
from tests.support.builders import add_pairs, numbered_rows

pytestmark = pytest.mark.both_databases


def stored(workspace):
    with workspace.read() as connection:
        return connection.execute(select_pairs(pairs.c.withheld).order_by(pairs.c.id)).all()


def row_counts(workspace):
    with workspace.read() as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(table))
            for name, table in metadata.tables.items()
            if name != "batches"
        }


def test_a_pair_is_stored_once_in_its_first_spelling_and_order(workspace):
    first = add_pairs(workspace, [("Đội hoà  1-1.", "Trận đấu kết thúc.")])
    again = add_pairs(
        workspace, [("TRẬN đấu kết thúc .", unicodedata.normalize("NFD", "Ðội hòa 1 - 1."))]
    )
    assert first == again
    assert [(row.sentence1, row.sentence2) for row in stored(workspace)] == [
        ("Đội hoà 1-1.", "Trận đấu kết thúc.")
    ]


def test_a_tenth_is_reserved_for_test_and_a_tenth_for_dev(workspace):
    add_pairs(workspace, numbered_rows(200, labelled=True))
    splits = [pair.split for pair in labelled_pairs(workspace)]
    sizes = [splits.count(split) for split in ("train", "dev", "test")]
    assert sizes == [160, 20, 20]


def test_a_giant_group_is_not_reserved(workspace):
    add_pairs(workspace, [*(("chung", f"câu {n}") for n in range(60)), *numbered_rows(40)])
    assert {row.split for row in stored(workspace) if row.sentence1 == "chung"} == {"train"}


def test_a_later_pair_joins_groups_of_one_split(workspace):
    add_pairs(workspace, [("a", "b"), ("c", "d"), ("e", "f")], split="test")
    add_pairs(workspace, [("x", "y"), ("f", "c"), ("y", "d")])
    add_pairs(workspace, [("e", "b")])
    assert {(row.group, row.split) for row in stored(workspace)} == {(1, "test")}


def test_a_pair_that_would_join_two_splits_is_withheld(workspace):
    add_pairs(workspace, [("a", "b")], split="test")
    add_pairs(workspace, [("c", "d")], split="train")
    add_pairs(workspace, [("x", "a", 1), ("x", "c", 1)])
    assert [(row.split, row.withheld) for row in stored(workspace)[2:]] == [
        ("test", None),
        (None, "joins_two_splits"),
    ]
    assert [pair.sentence2 for pair in labelled_pairs(workspace)] == ["a"]


def test_candidates_are_the_pairs_without_a_final_label(workspace):
    ids = add_pairs(workspace, [("a", "b", 1), ("c", "d"), ("e", "f", 1), ("f", "e", 0)])
    with workspace.read() as connection:
        assert set(connection.scalars(select(pairs.c.id).where(is_candidate()))) == {ids[1], ids[2]}
    status = corpus_status(workspace)
    assert (status.labelled, status.candidates, status.disputed) == (1, 2, 1)


@pytest.mark.parametrize("ending", [ValueError, KeyboardInterrupt])
def test_an_unfinished_batch_is_never_seen_and_leaves_nothing(workspace, ending):
    add_pairs(workspace, [("a", "b"), ("c", "d")], split="train")
    before = stored(workspace), row_counts(workspace)
    with pytest.raises(ending), batch(workspace, "test") as current:
        with pair_writer(current, "imported") as writer:
            a, c, x, y = add_sentences(current, map(Sentence.of, "acxy"))
            writer.add([NewPair(a, c, 0), NewPair(x, y, 0)])
        assert stored(workspace) == before[0]
        raise ending
    assert stored(workspace) == before[0]
    add_pairs(workspace, [])
    assert row_counts(workspace) == before[1]
