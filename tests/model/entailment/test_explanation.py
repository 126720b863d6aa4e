from corpus.adjudication.cases import take_cases
from model.entailment.explanation import explain_pair
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, give_labels, round_on


def test_the_adjudicator_is_told_what_conflicts(workspace):
    [pair] = add_pairs(workspace, [("Có 5 người bị thương ở Huế.", "Có 6 người bị thương ở Vinh.")])
    round_on(workspace, [pair])
    for label, person in enumerate(add_people(workspace, "An", "Bình")):
        give_labels(workspace, person, {pair: label})
    [case] = take_cases(workspace, add_people(workspace, "Giang", role="adjudicator")[0].id).cases
    said = " ".join(explain_pair(workspace, case.pair))
    assert [word for word in ("5", "6", "Huế", "Vinh") if word not in said] == []
