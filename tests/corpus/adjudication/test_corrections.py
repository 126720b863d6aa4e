import pytest

from annotator.operations.base import Call
from annotator.operations.corrections import correct_sentence
from annotator.operations.reports import pair_history
from corpus.errors import UserError
from corpus.pairs.final_labels import select_pairs
from db.tables.pairs import pairs
from tests.crawler.conftest import DEMO
from tests.support.builders import add_pairs
from tests.support.labelling import add_people
from tests.support.tables import read_tsv
from vietnamese.spelling import word_overlap

TYPO, RIGHT = "Giá xăng tăgn từ chiều nay.", "Giá xăng tăng từ chiều nay."
OTHERS = ["Chiều nay, xăng lên giá.", "Giá dầu giảm từ chiều nay.", "Xăng đắt hơn từ hôm nay."]


def stored(workspace):
    with workspace.read() as connection:
        return connection.execute(select_pairs().order_by(pairs.c.id)).all()


@pytest.mark.both_databases
def test_a_corrected_sentence_keeps_its_pairs_labels_split_and_history(workspace, sanh, tmp_path):
    add_pairs(workspace, [(TYPO, OTHERS[0], 1), (OTHERS[1], TYPO, 0)], split="test")
    call = Call.on(workspace, add_people(workspace, "Lan", role="adjudicator")[0])
    change = {"pair": 1, "sentence": 1, "text": RIGHT, "replaces": TYPO}
    assert correct_sentence(call, change).pairs == [1, 2]
    with pytest.raises(UserError, match="meanwhile"):
        correct_sentence(call, change | {"text": "Giá xăng tăng."})
    sanh("correct", 2, 2, RIGHT.upper())

    sanh("export", "pairs", tmp_path / "out.tsv")
    table = read_tsv(tmp_path / "out.tsv")
    assert (table.sentence1[0], table.sentence2[1]) == (RIGHT.upper(), RIGHT.upper())
    assert list(table.label) == [1, 0]
    assert stored(workspace)[0].wor == word_overlap(RIGHT, OTHERS[0])
    history = pair_history(call, {"pair": 2}).corrections
    assert [(one.person, one.before) for one in history] == [("Lan", TYPO), (None, RIGHT)]

    # The misspelt sentence may come again, and must not slip into another split.
    add_pairs(workspace, [(TYPO, OTHERS[2])])
    assert {row.split for row in stored(workspace)} == {"test"}
    sanh("check")


def test_a_correction_never_repeats_a_pair_or_links_two_splits(workspace, sanh):
    add_pairs(workspace, [(TYPO, OTHERS[0]), (TYPO, OTHERS[1]), (RIGHT, OTHERS[1])], split="train")
    add_pairs(workspace, [(OTHERS[2], "Xăng tăng giá.")], split="test")
    add_pairs(workspace, [("Dầu giảm giá.", "Dầu rẻ hơn.")], split="train")
    before = stored(workspace)
    for text, cause in [
        (OTHERS[2], "another split"),
        (OTHERS[0], "repeat"),
        (TYPO, "unchanged"),
        ("…", "Write"),
    ]:
        assert cause in sanh("correct", 1, 1, text, fails=True).stderr
    assert stored(workspace) == before
    assert sanh("correct", 1, 1, RIGHT, "--json").json == {"pairs": [1], "left": [2]}
    assert sanh("correct", 2, 2, "Dầu giảm giá.", "--only-here", "--json").json["pairs"] == [2]
    assert [row.split for row in stored(workspace)] == [row.split for row in before]
    sanh("check")


def test_a_corrected_sentence_leaves_with_its_article(workspace, mine, sanh):
    mine(DEMO[:3])
    pair = stored(workspace)[0]
    assert pair.sentence1 in DEMO[0]["text"]
    sanh("correct", pair.id, 1, shorter := pair.sentence1.partition(", ")[2].capitalize())
    assert shorter in set(mine(DEMO[:3]).sentence1)
    sanh("takedown", DEMO[0]["url"])
    assert shorter not in set(mine(DEMO[:3]).sentence1)
    assert stored(workspace)[0].sentence1 == ""
    sanh("check")
