from dataclasses import asdict

import pytest

from corpus.adjudication.cases import take_cases
from corpus.adjudication.piles import waiting_pairs
from corpus.labelling.blindness import note_seen
from corpus.labelling.queue import take_pairs
from corpus.labelling.rounds import get_round
from corpus.pairs.final_labels import labelled_pairs
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, pairs_of, round_on, rule, send, take
from tests.support.tables import write_tsv


@pytest.fixture
def lead(workspace):
    return add_people(workspace, "Lan", role="administrator")[0]


@pytest.fixture
def agreed(workspace):
    """Twelve pairs that two annotators have called paraphrases."""
    ids, people = add_pairs(workspace, numbered_rows(12)), add_people(workspace, "An", "Bình")
    round_on(workspace, ids, people)
    for person in people:
        give_labels(workspace, person, dict.fromkeys(ids, 1))
    return ids


def labels(workspace):
    return {pair.id: pair.label for pair in labelled_pairs(workspace)}


@pytest.mark.both_databases
def test_a_recheck_gives_the_share_overturned_and_sends_differences_to_adjudication(
    sanh, workspace, lead, agreed
):
    note_seen(workspace, lead.id, agreed[10:])
    before = sanh("agreement", "--json").json
    opened = sanh("round", "open", "--recheck", "--json").json
    assert opened["size"] == 10
    assert "recheck" not in str(asdict(take_pairs(workspace, lead.id))).lower()
    tickets = give_labels(workspace, lead, {id_: int(id_ > agreed[2]) for id_ in agreed[:10]})
    send(workspace, lead, tickets[agreed[2]], 1)  # a slip, put right
    assert get_round(workspace, opened["id"]).done == 10

    after = sanh("agreement", "--json").json
    assert after["overall"] == before["overall"]
    found = [after["recheck"][key] for key in ("n", "overturned", "low", "high")]
    assert found == pytest.approx([10, 0.2, 0.0567, 0.5098], abs=1e-4)
    assert set(labels(workspace).values()) == {1}

    cases = take_cases(workspace, lead.id).cases
    assert [(case.pair, case.reason) for case in cases] == [
        (id_, "rechecked") for id_ in agreed[:2]
    ]
    assert [one.answer for one in cases[0].opinions] == ["yes", "yes", "no"]
    send(workspace, lead, tickets[agreed[0]], 1)  # no longer blind
    rule(workspace, lead, agreed[0], 0)
    rule(workspace, lead, agreed[1], 1)
    assert waiting_pairs(workspace, lead.id, "unsettled") == {}
    assert sanh("agreement", "--json").json["recheck"] == after["recheck"] | {"changed": 1}
    assert "No final label is left" in sanh("round", "open", "--recheck", fails=True).stderr
    sanh("check")


def test_nobody_rechecks_their_own_label_and_a_pair_is_rechecked_once(sanh, workspace, agreed):
    assert sanh("round", "open", "--recheck", "--person", "An", fails=True)
    chi, dung = add_people(workspace, "Chi", "Dũng")
    sanh("round", "open", "--recheck", "--size", 6)
    first, second = (pairs_of(workspace, take(workspace, one, 4)) for one in (chi, dung))
    assert (len(first), len(second), len({*first, *second})) == (4, 2, 6)


@pytest.mark.slow
def test_a_recheck_of_a_base_corpus_changes_nothing(sanh, workspace, lead, tmp_path):
    published = write_tsv(tmp_path / "a.tsv", numbered_rows(8, labelled=True))
    sanh("import", "pairs", published, "--base", "VNPC")
    before = labels(workspace)
    sanh("round", "open", "--recheck", "--corpus", "vnpc")
    give_labels(workspace, lead, dict.fromkeys(before, 1))
    assert "agreed with 50.0%" in sanh("agreement").stdout
    assert waiting_pairs(workspace, lead.id, "unsettled") == {}
    assert rule(workspace, lead, 1, 0).status == "refused"
    assert labels(workspace) == before
    sanh("release", "v1")
    assert "agreed with 50.0%" in (workspace.home / "releases/v1/README.md").read_text("utf-8")
