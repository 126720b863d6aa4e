import random
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from corpus.records import Pair
from corpus.releases.facts import Models
from corpus.releases.freezing import ReleaseOptions, make_release
from corpus.reports.audit import audit_pairs
from corpus.reports.audit_report import findings
from tests.support.builders import add_pairs, numbered_rows
from tests.support.tables import write_tsv
from vietnamese.spelling import word_overlap


def traceless_pairs(count=400):
    """Nothing about these pairs tells their label."""
    chance = random.Random(0)
    for n in range(count):
        words = [f"từ{k}" for k in chance.sample(range(300), 30)]
        start = chance.randint(3, 10)
        yield " ".join(words[:12]), " ".join(words[start : start + chance.randint(8, 16)]), n % 2


def test_the_audit_counts_what_is_wrong_with_a_corpus(sanh, tmp_path):
    rows = [(*row, "train") for row in numbered_rows(20, labelled=True)]
    rows += [(rows[0][1], rows[0][0], 0, "test"), ("Mưa to.", "Trời đổ nước ào ào.", 1, "test")]
    path = write_tsv(tmp_path / "a.tsv", rows, ("sentence1", "sentence2", "label", "split"))
    audit = sanh("audit", path, "--json").json
    expected = {
        "n": 22,
        "repeats": 1,
        "conflicts": 1,
        "leaked_sentences": 2,
        "hard_paraphrases": 1,
        "hard_negatives": 1,
    }
    assert {key: audit[key] for key in expected} == expected
    assert audit["overlap_accuracy"] == pytest.approx(20 / 22)
    overlaps = [word_overlap(*row[:2]) for row in rows]
    assert audit["overlap_auc"] == pytest.approx(roc_auc_score([r[2] for r in rows], overlaps))
    assert audit["by_overlap"]["low"] == {"paraphrases": 1, "others": 10, "unlabelled": 0}


def test_the_report_gives_every_count_even_when_it_is_zero(sanh, tmp_path):
    rows = list(traceless_pairs(300))
    clean = sanh("audit", write_tsv(tmp_path / "a.tsv", rows)).stdout
    for name in ("Near-copies", "Repeats", "Conflicts", "Leaks"):
        assert re.search(rf"^{name}.*  0  ", clean, re.MULTILINE), name
    assert "None of these checks found a fault." in clean
    repeated = sanh("audit", write_tsv(tmp_path / "b.tsv", rows + rows[:100])).stdout
    assert re.search(r"^Repeats.*  100 +25.0%", repeated, re.MULTILINE)


def test_each_trace_of_editing_is_found_and_no_other():
    def audit(edit, origin="imported"):
        return audit_pairs(
            [
                Pair(a, b, 1) if yes else Pair(a, edit(b), 0, origin=origin)
                for a, b, yes in traceless_pairs()
            ]
        )

    plain = audit(str)
    assert max(plain.length_auc, plain.one_sentence_accuracy, plain.origin_auc) < 0.6
    negated = audit(lambda text: f"không {text.partition(' ')[2]}")
    assert negated.one_sentence_accuracy > 0.95 > 0.6 > negated.length_auc
    assert "One sentence alone" in " ".join(findings(negated))
    assert audit(lambda text: f"{text} {text}").length_auc > 0.9
    by_rule = audit(str, "rule")
    assert by_rule.by_origin["rule"] == {"paraphrases": 0, "others": 200, "unlabelled": 0}
    assert "was not tried" in findings(by_rule)[0]
    assert findings(by_rule)[1:] == [
        "A pair's origin hints at its label, since the origins differ in their classes."
    ]


def planted(kind):
    """Pairs whose labels only this kind of clue gives away, and the cosines of their vectors."""
    chance, pairs = random.Random(1), []
    for n in range(300):
        yes = n % 2
        words = [f"từ{k}" for k in chance.sample(range(400), 60)]
        size = chance.choice([12, 30] if yes else [20]) if kind == "lengths" else 20
        shared = size // 2 + chance.randint(-1, 1)
        if kind == "overlap":  # Non-paraphrases lie at both ends, where a plain AUC sees nothing.
            shared = 10 if yes else chance.choice([3, 17])
        first, second = words[:size], words[size - shared : 2 * size - shared]
        if kind == "strings" and not yes:
            chance.shuffle(second)
        if kind == "one_sentence":
            first[-1] = second[0] = "có" if yes else "không"
        if kind == "differing_words":  # Either sentence has it as often in both classes.
            one = chance.random() < 0.5
            first[0] = "chưa" if one else first[0]
            second[-1] = "chưa" if one == yes else second[-1]
        pairs.append(Pair(" ".join(first), " ".join(second), yes))
    clue = {p: p.label * (kind == "cosine") + chance.random() for p in pairs}
    return pairs, lambda some: np.array([clue[pair] for pair in some])


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("overlap", "share of words"),
        ("lengths", "lengths of two"),
        ("strings", "several of them together"),
        ("one_sentence", "One sentence alone"),
        ("differing_words", "Certain words"),
        ("cosine", "small encoder"),
    ],
)
def test_a_planted_shortcut_is_found_and_named(kind, words):
    pairs, cosines = planted(kind)
    audit = audit_pairs(pairs, cosines=cosines)
    found = {one.name: one for one in audit.shortcuts}
    assert audit.shortcut_auc >= found[kind].auc > 0.9
    assert found[kind].low <= found[kind].auc <= found[kind].high
    assert words in " ".join(findings(audit)) and "is easy" in findings(audit)[0]
    assert 0.4 < audit.overlap_auc < 0.6
    unrelated = "one_sentence" if kind == "cosine" else "cosine"
    assert found[unrelated].auc < 0.62


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_have_no_shortcut(seed):
    pairs, cosines = planted("overlap")
    labels = random.Random(seed).sample([pair.label for pair in pairs], len(pairs))
    shuffled = [replace(pair, label=label) for pair, label in zip(pairs, labels, strict=True)]
    audit = audit_pairs(shuffled, cosines=lambda _some: cosines(pairs))
    assert len(audit.shortcuts) == 7 and audit.shortcut_auc < 0.62
    assert findings(audit)[0].endswith("is hard.")


def test_no_corpus_is_called_hard_until_the_cosine_was_tried(sanh, workspace):
    pairs, _cosines = planted("cosine")
    add_pairs(workspace, [(pair.sentence1, pair.sentence2, pair.label) for pair in pairs])
    forecast = sanh("forecast", "--json").json
    assert forecast["shortcut_auc"] < 0.68 and not forecast["cosine_tried"]
    models = Models(lambda _train, _tests: {}, lambda _pairs: None, "", "", {})
    make_release(workspace, ReleaseOptions(name="v1"), models)
    card = (workspace.home / "releases/v1/README.md").read_text("utf-8")
    for said in (sanh("audit").stdout, sanh("forecast").stdout, card):
        assert "does not yet show that this corpus is hard" in " ".join(said.split())
        assert "So this corpus" not in said


def test_learners_are_judged_on_groups_that_they_have_not_seen():
    rows = list(traceless_pairs(60))
    variants = [Pair(f"{a} {n}", f"{b} {n}", yes, group=a) for a, b, yes in rows for n in range(6)]
    assert audit_pairs(variants).shortcut_auc < 0.75
    assert audit_pairs([replace(pair, group=None) for pair in variants]).shortcut_auc > 0.95


def test_a_base_corpus_has_no_say_in_the_verdict_and_its_spacing_is_noticed():
    base = [
        Pair(f"{p.sentence1} .", f"{p.sentence2} .", p.label, corpus="vnPara")
        for p in planted("overlap")[0]
    ]
    new = [Pair(f"{a}.", f"{b}.", yes) for a, b, yes in traceless_pairs(300)]
    audit = audit_pairs(base + new)
    assert audit.shortcut_auc == audit_pairs(new).shortcut_auc < 0.62
    assert "50% of the sentences have a space" in " ".join(findings(audit))
    assert "have a space" not in " ".join(findings(audit_pairs(base)))


def test_twists_alone_are_a_trace_even_where_most_pairs_are_non_paraphrases():
    rows = [*traceless_pairs()]
    yes, no = ([row for row in rows if row[2] == label] for label in (1, 0))
    mined = [Pair(*row, origin="mined") for row in yes[:80] + no[:100]]
    audit = audit_pairs(mined + [Pair(*row, origin="written") for row in no[100:]])
    assert audit.origin_auc == 0.75
    assert "origin hints at its label" in " ".join(findings(audit))


def test_a_look_alike_with_another_meaning_is_no_copy():
    audit = audit_pairs(
        [
            Pair("An gọi Bình.", "Bình gọi An.", 0),
            Pair("Trời mưa to.", "Trời mưa to!", 1),
            Pair("Gió mạnh.", "Gió, mạnh.", None),
            Pair("Nắng lên.", "Mặt trời ló dạng.", 1),
        ]
    )
    assert (audit.copies, audit.copy_share, audit.hard_negatives) == (2, 0.5, 1)
    assert audit.overlap_accuracy is audit.one_sentence_accuracy is None


def test_a_corpus_without_labels_can_be_audited(sanh, tmp_path):
    path = write_tsv(tmp_path / "a.tsv", numbered_rows(4), ("sentence1", "sentence2"))
    assert sanh("audit", path, "--json").json["overlap_auc"] is None
    assert "No pair has a label" in sanh("audit", path).stdout


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_zip_of_folds_leaks_as_its_folder_does(sanh, tmp_path, wrapped):
    rows, folder = list(numbered_rows(20, labelled=True)), tmp_path / "folds"
    for fold, tested in (("fold1", rows[:10]), ("fold2", rows[10:])):
        (folder / fold).mkdir(parents=True)
        write_tsv(folder / fold / "train.tsv", rows)
        write_tsv(folder / fold / "test.tsv", tested)
    inside = (tmp_path, "folds") if wrapped else (folder,)
    archive = shutil.make_archive(tmp_path / "packed", "zip", *inside)
    leaks = [sanh("audit", path, "--json").json["leaked_sentences"] for path in (folder, archive)]
    assert leaks == [40, 40]
