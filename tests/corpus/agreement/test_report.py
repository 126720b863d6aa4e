import random
from itertools import product

import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from corpus.agreement.coarse import STEP_PAIRS, coarsen
from corpus.agreement.report import AgreementReport
from corpus.labelling.rounds import close_round
from corpus.relations import RELATIONS
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, rule, send


def test_each_two_annotators_are_compared_on_the_pairs_that_both_labelled(sanh, tmp_path):
    rng = random.Random(1)
    given = {name: {} for name in ("An", "Bình", "Chi")}
    lines = ["sentence1\tsentence2\tannotator\tlabel"]
    for n, (first, second) in enumerate(numbered_rows(90)):
        for name in rng.sample(sorted(given), 2):
            given[name][n] = n % 2 ^ (rng.random() < 0.15)
            lines.append(f"{first}\t{second}\t{name}\t{given[name][n]}")
    (tmp_path / "labels.tsv").write_text("\n".join(lines), encoding="utf-8")
    assert sanh("import", "labels", tmp_path / "labels.tsv", "--json").json["stored"] == 180

    report = sanh("agreement", "--json").json

    assert len(report["pairs"]) == 3
    for two in report["pairs"]:
        first, second = (given[name] for name in two["annotators"])
        both = sorted(first.keys() & second.keys())
        assert two["n"] == len(both)
        assert two["kappa"] == pytest.approx(
            cohen_kappa_score([first[n] for n in both], [second[n] for n in both])
        )
        assert -1 <= two["low"] < two["kappa"] < two["high"] <= 1
    assert 0.2 < report["alpha"] < 0.8
    assert "An & Bình" in sanh("agreement").stdout or "Bình & An" in sanh("agreement").stdout


def test_undefined_kappa_is_null_and_says_why(sanh, workspace):
    assert sanh("agreement", "--json").json["alpha"] is None
    assert "two people yet" in sanh("agreement").stdout
    ids = add_pairs(workspace, numbered_rows(3))
    round_on(workspace, ids)
    for person in add_people(workspace, "An", "Bình"):
        give_labels(workspace, person, dict.fromkeys(ids, 1))
    [two] = sanh("agreement", "--json").json["pairs"]
    assert (two["n"], two["kappa"], two["low"]) == (3, None, None)
    assert "both answers" in sanh("agreement").stdout


@pytest.mark.both_databases
def test_breakdowns_follow_the_labels_as_they_change(workspace):
    an, binh = add_people(workspace, "An", "Bình")
    ids = add_pairs(workspace, numbered_rows(8))
    round_on(workspace, ids[:4], name="một")
    second = round_on(workspace, ids[4:], name="hai", strategy="uncertainty")
    give_labels(workspace, an, {p: p % 2 for p in ids}, seconds=4)
    tickets = give_labels(workspace, binh, {p: p % 2 for p in ids}, seconds=9)
    assert AgreementReport(workspace).overall().kappa == 1
    send(workspace, binh, tickets[ids[-1]], 1 - ids[-1] % 2)

    report = AgreementReport(workspace)

    assert {name: one.kappa for name, one in report.by_round().items()} == {"một": 1, "hai": 0.5}
    assert {name: one.kappa for name, one in report.by_selection().items()} == {
        "random": 1,
        "model": 0.5,
    }
    assert AgreementReport(workspace, second.id).overall().n == 4
    for breakdown in (report.by_day(), report.by_overlap(), report.by_guideline()):
        assert sum(one.n for one in breakdown.values()) == 8
    assert [(one.name, one.yes_rate, one.median_seconds) for one in report.labellers()] == [
        ("An", 0.5, 4),
        ("Bình", 0.625, 9),
    ]


def test_the_annotators_kappa_moves_only_by_whole_steps():
    answers = [(n % 2, n % 2 ^ (n % 7 == 0)) for n in range(3 * STEP_PAIRS)]
    readings = [coarsen(answers[:n]) for n in range(len(answers) + 1)]
    moved = [n for n in range(1, len(readings)) if readings[n] != readings[n - 1]]
    assert moved == [STEP_PAIRS, 2 * STEP_PAIRS, 3 * STEP_PAIRS]


def test_no_reading_of_the_annotators_kappa_fixes_another_persons_label():
    own = [1] * 15 + [0] * 15
    possible = {}
    for misses in product(range(16), repeat=2):
        other = [int(n >= misses[0]) for n in range(15)] + [int(n < misses[1]) for n in range(15)]
        seen = possible.setdefault(coarsen(zip(own, other, strict=True)), set())
        seen.update(zip(own, other, strict=True))
    assert len(possible) == 10
    assert all(len(seen) == 4 for seen in possible.values())


def test_two_people_are_named_only_while_they_are_the_only_two(workspace):
    an, binh, chi = add_people(workspace, "An", "Bình", "Chi")
    named = []
    for pair, two in zip(
        add_pairs(workspace, numbered_rows(2)), [(an, binh), (an, chi)], strict=True
    ):
        round_on(workspace, [pair], two)
        for person in two:
            give_labels(workspace, person, {pair: 1})
            named.append(AgreementReport(workspace).only_two())
    assert named == [None, ("An", "Bình"), ("An", "Bình"), None]


def test_agreement_on_relations_matches_other_libraries(sanh, workspace):
    rng = random.Random(2)
    undirected = [name for name in RELATIONS if "says_more" not in name]
    ids = add_pairs(workspace, numbered_rows(41))
    round_on(workspace, ids)
    first = rng.choices(undirected, k=40)
    second = [name if rng.random() < 0.6 else rng.choice(undirected) for name in first]
    for person, given in zip(add_people(workspace, "An", "Bình"), (first, second), strict=True):
        give_labels(workspace, person, dict(zip(ids, [*given, 1], strict=True)))

    report = sanh("agreement", "--json").json

    relations = report["relations"]
    assert (report["overall"]["n"], relations["n"]) == (41, 40)
    assert relations["kappa"] == pytest.approx(cohen_kappa_score(first, second))
    task = AnnotationTask(
        [(who, *one) for who in (0, 1) for one in enumerate((first, second)[who])]
    )
    assert relations["alpha"] == pytest.approx(task.alpha())
    assert relations["table"] == confusion_matrix(first, second, labels=RELATIONS).tolist()
    top = relations["confusions"][0]
    assert top["count"] == len(top["pairs"]) > 1
    assert all({first[p - 1], second[p - 1]} == set(top["relations"]) for p in top["pairs"])
    assert f"#{top['pairs'][0]}" in sanh("agreement").stdout


@pytest.mark.both_databases
def test_everyone_has_a_row_and_adjudicating_leaves_their_pace_alone(workspace):
    an, _binh = add_people(workspace, "An", "Bình")
    ids = add_pairs(workspace, numbered_rows(3))
    round_on(workspace, ids)
    give_labels(workspace, an, dict(zip(ids, [1, "skip", "broken"], strict=True)), seconds=4)
    rule(workspace, an, ids[0], 1, seconds=300)
    busy, idle = AgreementReport(workspace).labellers()
    assert (busy.labels, busy.skips, busy.flags, busy.median_seconds) == (1, 1, 1, 4)
    assert busy.last_active > 0
    assert (idle.name, idle.labels, idle.last_active) == ("Bình", 0, None)


def test_a_pair_that_is_finished_in_the_next_round_is_in_that_rounds_kappa(workspace):
    an, binh, lan = (
        *add_people(workspace, "An", "Bình"),
        *add_people(workspace, "Lan", role="adjudicator"),
    )
    ids = add_pairs(workspace, numbered_rows(4))
    first = round_on(workspace, ids)
    give_labels(workspace, an, dict(zip(ids, [1, 0, 1, 0], strict=True)))
    close_round(workspace, first.id)
    second = round_on(workspace, ids)
    give_labels(workspace, binh, dict(zip(ids, [1, 0, 0, 1], strict=True)))
    rule(workspace, lan, ids[2], 1)
    rule(workspace, lan, ids[3], 0)

    assert [AgreementReport(workspace, one.id).overall().n for one in (first, second)] == [0, 4]
    report = AgreementReport(workspace)
    assert {name: found.n for name, found in report.by_round().items()} == {"Round 2": 4}
    people = [(one.overruled, one.adjudicated, one.labels_a_day) for one in report.labellers()]
    assert people == [(0, 2, 4), (2, 2, 4)]
