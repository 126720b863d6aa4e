"""What a round holds when the lead changes no option."""

from collections import Counter
from itertools import combinations

import pytest
from sqlalchemy import select

from annotator.operations.base import Call
from annotator.operations.rounds import open_round
from corpus.labelling.rounds import close_round, get_round
from corpus.pairs.scores import activate_model, store_scores
from db.tables.labelling import round_items
from db.tables.pairs import pairs
from model.active_settings import ActiveSettings
from model.scorers import make_scorer
from model.selection.choose import choose_pairs
from model.training.store import store_model
from tests.model.corpora import add_read, catch_up, record_reading, with_overlap
from tests.support.builders import add_pairs
from tests.support.labelling import add_people, send, take


def chosen(workspace, count, **options):
    return {p.pair_id: p.strategy for p in choose_pairs(workspace, count, seed=0, **options)}


def queue(workspace):
    """Each pair of the rounds with its strategy, in the order in which people get them."""
    query = select(*round_items.c["pair_id", "strategy"]).order_by(round_items.c.position)
    with workspace.read() as connection:
        return dict(connection.execute(query).all())


@pytest.mark.both_databases
def test_the_finds_reach_the_round_and_the_refuted_and_copies_do_not(workspace):
    refuted = add_read(workspace, 150, 0.3, 0.03, "different")
    copies = add_read(workspace, 40, 0.92, 0.99, "same")
    add_read(workspace, 40, 0.5, 0.9, "same")
    contained = add_read(workspace, 40, 0.7, 0.01, "second_says_more", lengths=0.6)
    add_read(workspace, 40, 0.7, 0.05, "both_add")
    contradictions = add_read(workspace, 4, 0.75, 0.05, "contradiction")
    finds = add_read(workspace, 5, 0.3, 0.9, "same")
    finds |= add_read(workspace, 12, 0.25, 0.9, "same", split="test")
    picks = chosen(workspace, 60)
    assert finds | contradictions <= picks.keys()
    assert not any(picks.get(pair) == "hard-paraphrase" for pair in refuted)
    assert {picks.get(pair, "random") for pair in contained} == {"random"}
    assert sum(picks.get(pair, "random") != "random" for pair in copies) <= 1


def test_a_pair_that_differs_in_a_few_letters_is_a_near_copy_unless_it_contradicts(workspace):
    def respelt(size, meaning, relation):
        firsts = [with_overlap(0.5)[0] for _ in range(size)]
        rows = [(first, first.replace(" ", "s ", 9)) for first in firsts]
        ids = add_pairs(workspace, rows, split="train", origin="mined")
        record_reading(workspace, ids, meaning, relation)
        return set(ids)

    for wor in (0.3, 0.5, 0.7):
        add_read(workspace, 30, wor, 0.8, "same")
    copies, contradictions = respelt(30, 0.95, "same"), respelt(5, 0.05, "contradiction")
    picks = chosen(workspace, 60)
    assert contradictions <= picks.keys()
    assert sum(picks.get(pair, "random") != "random" for pair in copies) <= 1


def test_guesses_are_spread_over_each_band(workspace):
    step_of = {
        pair: step for step in range(16, 84, 4) for pair in add_read(workspace, 25, step / 100)
    }
    steps = Counter(step_of[pair] for pair in chosen(workspace, 100))
    assert len(steps) >= 15
    assert max(steps.values()) <= 14


def test_variants_count_as_one_sentence_and_a_pair_s_twins_wait_in_later_rounds(workspace):
    add_read(workspace, 100, 0.5)
    first, second = with_overlap(0.3)
    twins = [(f"{first} a{n}", f"{second} b{n}") for n in range(6)]
    hub = with_overlap(0.3)[0]
    spokes = [(f"{hub} c{n}", f"{hub[:100]} {with_overlap(0.3)[0][100:]}") for n in range(6)]
    twins, spokes = (
        add_pairs(workspace, r, split="train", origin="mined") for r in (twins, spokes)
    )
    record_reading(workspace, twins + spokes, 0.9, "same")
    ActiveSettings(random_share=0.01).save(workspace)
    open_round(Call.on(workspace), {"size": 30, "seed": 0})
    assert [len(queue(workspace).keys() & ids) for ids in (twins, spokes)] == [1, 3]
    assert chosen(workspace, 30).keys().isdisjoint(twins)


def test_other_wordings_of_one_statement_are_variants_too(workspace):
    add_read(workspace, 100, 0.5)
    wordings = [with_overlap(0.3)[0] for _ in range(5)]
    ids = add_pairs(workspace, combinations(wordings, 2), split="train", origin="mined")
    record_reading(workspace, ids, 0.9, "same")
    ActiveSettings(random_share=0.01).save(workspace)
    assert len(chosen(workspace, 30).keys() & ids) == 1


def test_train_and_dev_take_the_pairs_that_a_shortcut_gets_wrong_and_test_does_not(workspace):
    ActiveSettings(random_share=0.01, target_yes=(0, 0, 0), target_no=(0, 1, 0)).save(workspace)
    near, far = (
        {
            split: add_read(workspace, 60, wor, 0.05, "both_add", split=split)
            for split in ("train", "dev", "test")
        }
        for wor in (0.4, 0.56)
    )
    before = chosen(workspace, 60).keys()
    # The labels say that paraphrases have the lower of the two overlaps.
    add_read(workspace, 150, 0.4, 0.9, "same", label=1)
    add_read(workspace, 150, 0.56, 0.05, "both_add", label=0)
    after = chosen(workspace, 60).keys()
    assert len(before & far["train"]) > 15
    assert not after & (far["train"] | far["dev"])
    assert len(after & near["train"]) > 25 and len(after & near["dev"]) >= 6
    assert len(after & far["test"]) >= 3 <= len(after & near["test"])


def test_dev_and_test_get_their_share_of_both_classes_whatever_the_labels_taught(workspace):
    kinds = {}
    for split, size in (("train", 60), ("dev", 12), ("test", 12)):
        for wor in (0.3, 0.5, 0.7):
            for label, reading in enumerate([(0.05, "both_add"), (0.9, "same")]):
                ids = add_read(workspace, size, wor, *reading, split=split)
                kinds |= dict.fromkeys(ids, (split, label))
    picks = choose_pairs(workspace, 100, seed=0)
    counts = Counter(kinds[pick.pair_id] for pick in picks)
    for split in ("dev", "test"):
        assert counts[split, 0] + counts[split, 1] == 10
        assert min(counts[split, 0], counts[split, 1]) >= 3
    held_out = {pick for pick in picks if kinds[pick.pair_id][0] != "train"}
    assert {pick.strategy for pick in held_out} == {"random", "held-out"}

    model = store_model(workspace, "overlap", make_scorer("overlap"), data_hash="x", metrics={})
    store_scores(workspace, model.id, ((pair, pair % 7 / 7) for pair in kinds))
    activate_model(workspace, model.id)
    after = choose_pairs(workspace, 100, seed=0)
    assert {pick.pair_id for pick in after} != {pick.pair_id for pick in picks}
    assert {pick for pick in after if kinds[pick.pair_id][0] != "train"} == held_out


@pytest.mark.both_databases
def test_a_round_opened_before_the_search_says_so_and_is_chosen_again(sanh, workspace):
    low = sorted(add_read(workspace, 150, 0.3))
    add_read(workspace, 60, 0.5)
    [person, _other] = add_people(workspace, "An", "Bình")
    opened = sanh("round", "open", "--size", 40, "--json")
    assert "sanh funnel" in opened.stderr
    assert len(opened.json["warnings"]) == 1
    tickets, before = take(workspace, person, 5), queue(workspace)
    assert "top_up" not in catch_up(workspace)

    finds = [pair for pair in low if pair not in before][:10]
    record_reading(workspace, low, 0.02, "different")
    record_reading(workspace, finds, 0.9, "same")
    assert catch_up(workspace)["top_up"].result == {"added": 0, "chosen_again": 35}
    assert {*finds, *list(before)[:5]} <= queue(workspace).keys()
    assert len(queue(workspace)) == get_round(workspace, 1).queued == 40
    for ticket in tickets:
        send(workspace, person, ticket, 1)
    assert len(take(workspace, person, 40)) == 35
    close_round(workspace, 1)
    assert sanh("round", "open", "--size", 50, "--json").json["warnings"] == []


def test_written_pairs_go_first_into_new_and_open_rounds_among_mined_ones(workspace):
    [parent, *_others] = add_read(workspace, 260, 0.5)

    def write(count):
        rows = [with_overlap(0.3) for _ in range(count)]
        ids = add_pairs(workspace, rows, split="train", origin="written")
        with workspace.write() as connection:
            connection.execute(pairs.update().where(pairs.c.id.in_(ids)).values(parent_id=parent))
        return set(ids)

    early = write(10)
    open_round(Call.on(workspace), {"size": 10})
    assert Counter(queue(workspace).values())["written"] == 8
    open_round(Call.on(workspace), {"size": 250})
    assert early <= queue(workspace).keys()
    late = write(20)
    assert catch_up(workspace)["top_up"].result == {"added": 20}
    assert late <= queue(workspace).keys()
    assert late & set(list(queue(workspace))[:150])
