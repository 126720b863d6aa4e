from corpus.adjudication.cases import take_cases
from corpus.records import Pair
from corpus.text.spelling import sentence_key
from crawler.mining.demo import DEMO_FILE
from crawler.text.sentences import split_sentences
from model.contrast.pairs import MEANING_KEPT, contrast_pairs
from model.contrast.sending import send_contrasts
from model.datasets import workspace_dataset
from model.entailment.explanation import explain_pair
from model.evaluation.cross_validation import plan_folds
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, send, take
from tests.support.tables import read_jsonl, read_tsv


def test_contrast_pairs_are_marked_and_stay_with_their_sentence():
    texts = [one for article in read_jsonl(DEMO_FILE) for one in split_sentences(article["text"])]
    pairs = [
        Pair(a, b, 0, group=str(n), split="train")
        for n, (a, b) in enumerate(zip(texts[::2], texts[1::2], strict=True))
    ]
    made = contrast_pairs(pairs, 60)
    assert made == contrast_pairs(pairs, 60)
    assert {kind for _pair, kind in made} >= {"number", "name", "negation", "antonym", MEANING_KEPT}
    for pair, kind in made:
        source = pairs[int(pair.group)]
        assert (pair.origin, pair.label) == ("rule", int(kind == MEANING_KEPT))
        assert {pair.sentence1, pair.sentence2} & {source.sentence1, source.sentence2}
        assert sentence_key(pair.sentence1) != sentence_key(pair.sentence2)


def test_pairs_made_by_rule_need_people_and_never_reach_a_test_fold(sanh, workspace, tmp_path):
    add_pairs(workspace, numbered_rows(60, labelled=True))
    team = add_people(workspace, "An", "Bình")
    assert send_contrasts(workspace, 10).queued == 10
    assert sanh("status", "--json").json["labelled"] == 60
    for person in team:
        for ticket in take(workspace, person, 10):
            send(workspace, person, ticket, 0)
    sanh("export", "folds", tmp_path / "folds")
    for path in (tmp_path / "folds").rglob("*.tsv"):
        assert ("rule" in set(read_tsv(path).origin)) == (path.stem == "train")
    assert {pair.origin for pair in plan_folds(workspace_dataset(workspace)).tested} == {"imported"}


def test_the_adjudicator_is_told_what_conflicts(workspace):
    [pair] = add_pairs(workspace, [("Có 5 người bị thương ở Huế.", "Có 6 người bị thương ở Vinh.")])
    round_on(workspace, [pair])
    for label, person in enumerate(add_people(workspace, "An", "Bình")):
        give_labels(workspace, person, {pair: label})
    [case] = take_cases(workspace, add_people(workspace, "Giang", role="adjudicator")[0].id).cases
    said = " ".join(explain_pair(workspace, case.pair))
    assert [word for word in ("5", "6", "Huế", "Vinh") if word not in said] == []
