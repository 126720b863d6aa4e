import pytest

from annotator.operations.base import Call
from annotator.operations.contrasts import contrast, show_contrasts
from corpus.records import Pair
from corpus.text.tagging import Tagged
from crawler.mining.demo import DEMO_FILE
from model.contrast.pairs import MEANING_KEPT, contrast_pairs, edited_by_rule
from model.contrast.sending import send_contrasts
from model.contrast.word_boundaries import WordBoundaries
from model.datasets import workspace_dataset
from model.evaluation.cross_validation import plan_folds
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, send, take
from tests.support.tables import read_jsonl, read_tsv
from vietnamese.edits import RULES, Change
from vietnamese.sentences import split_sentences
from vietnamese.spelling import sentence_key

# Finding words loads underthesea.
pytestmark = pytest.mark.slow


def edits(rule, sentence):
    return {
        edit for seed in range(8) for _same, edit in edited_by_rule(rule, [sentence], seed=seed)
    }


@pytest.mark.parametrize(
    ("rule", "sentence", "expected"),
    [
        ("number", "Vụ va chạm làm 12 người bị thương.", "Vụ va chạm làm 8 người bị thương."),
        ("name", "Sáng qua, bà Xuân đã nộp đơn kiện.", "Sáng qua, bà Mai đã nộp đơn kiện."),
        ("antonym", "Giá cà phê tuần này đã tăng 5%.", "Giá cà phê tuần này đã giảm 5%."),
        ("role", "Ông Tư đã cho bà Xuân vay tiền.", "Bà Xuân đã cho ông Tư vay tiền."),
        ("small-edit", "Tuy nhiên, giá vé đã tăng 5 %.", "Tuy vậy, giá vé đã tăng 5 phần trăm."),
    ],
)
def test_each_rule_makes_its_edit(rule, sentence, expected):
    assert expected in edits(rule, sentence)


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        # Syllables that look like a word of the lists, but belong to other words.
        ("Nơi đây sẽ trở thành công trình tiêu biểu của tỉnh.", "trở thành công trình"),
        ("Khó khăn này đã tồn tại suốt mùa mưa lũ.", "tồn tại"),
        ("Kinh tế của tỉnh gia tăng 5% trong quý này.", "gia tăng"),
        # A synonym that does not fit its neighbours.
        ("Nhà máy được xây dựng vào những năm 1990.", "vào những năm"),
        ("Nạn nhân được xác định là chết ngay tại chỗ.", "tại chỗ"),
        # Figures and directions that depend on each other.
        ("Ngân hàng giảm sở hữu từ 10,39% xuống 4,91%.", "giảm sở hữu từ 10,39% xuống 4,91%"),
        ("Lượng khách năm nay tăng 5% lên 21 triệu lượt.", "tăng 5% lên 21"),
        ("Có 12 người bị nạn, gồm 8 nam và 4 nữ.", "12 người bị nạn, gồm 8 nam và 4 nữ"),
        ("Cuộc họp bắt đầu lúc 20g30 ngày 30/5 ở xã.", "20g30 ngày 30"),
        ("Cảnh sát 113 đã đến ngay hiện trường vụ cháy.", "113"),
    ],
)
def test_no_rule_breaks_a_word_or_a_statement(sentence, kept):
    made = {edit for rule in RULES for edit in edits(rule, sentence)}
    assert [edit for edit in made if kept not in edit.replace(" phần trăm", "%")] == []


def test_a_change_must_start_and_end_with_a_word_however_the_tagger_respells_it():
    sentence = "Hoà bình trở thành công trình (lớn)"
    said = ("Hòa bình", "trở thành", "công trình", "(", "lớn", ")")
    words = WordBoundaries(sentence, Tagged(said, ("N", "V", "N", "CH", "A", "CH")))
    allowed = {
        text
        for text in ("Hoà", "Hoà bình", "thành công", "trở thành công", "công trình", "lớn")
        if words.allow(Change(at := sentence.index(text), at + len(text), "x"))
    }
    assert allowed == {"Hoà bình", "công trình", "lớn"}


def test_the_examples_are_those_that_would_be_sent_and_their_job_keeps_no_text(sanh, workspace):
    add_pairs(workspace, numbered_rows(20), split="train")
    call = Call.on(workspace)
    named = contrast(call, {"count": 6})
    assert "cà phê" not in str(named)
    shown = [pair.sentence2 for pair, _rule in show_contrasts(call, named)]
    assert shown == [
        one["sentence2"] for one in sanh("contrast", "--count", 6, "--json").json["pairs"]
    ]
    assert len(shown) == 6


def test_contrast_pairs_are_marked_and_stay_with_their_sentence():
    texts = [one for article in read_jsonl(DEMO_FILE) for one in split_sentences(article["text"])]
    pairs = [
        Pair(a, b, 0, group=str(n), split="train")
        for n, (a, b) in enumerate(zip(texts[::2], texts[1::2], strict=True))
    ]
    made = contrast_pairs(pairs, 60)
    assert made == contrast_pairs(pairs, 60)
    assert {kind for _pair, kind in made} >= {"number", "antonym", MEANING_KEPT}
    for pair, kind in made:
        source = pairs[int(pair.group)]
        assert (pair.origin, pair.label) == ("rule", int(kind == MEANING_KEPT))
        assert {pair.sentence1, pair.sentence2} & {source.sentence1, source.sentence2}
        assert sentence_key(pair.sentence1) != sentence_key(pair.sentence2)


def test_pairs_made_by_rule_need_people_and_never_reach_a_test_fold(sanh, workspace, tmp_path):
    add_pairs(workspace, numbered_rows(60, labelled=True))
    team = add_people(workspace, "An", "Bình")
    # An edit that turns out to be a sentence of another split is withheld.
    assert 5 <= send_contrasts(workspace, 10).queued <= 10
    assert sanh("status", "--json").json["labelled"] == 60
    for person in team:
        for ticket in take(workspace, person, 10):
            send(workspace, person, ticket, 0)
    sanh("export", "folds", tmp_path / "folds")
    for path in (tmp_path / "folds").rglob("*.tsv"):
        assert ("rule" in set(read_tsv(path).origin)) == (path.stem == "train")
    assert {pair.origin for pair in plan_folds(workspace_dataset(workspace)).tested} == {"imported"}
