from collections import Counter

import pytest

from corpus.labelling.rounds import RoundOptions, get_round
from corpus.reports.browsing import Search, search_pairs
from model.active_settings import ActiveSettings
from model.selection.choose import choose_pairs
from model.selection.filling import start_round
from model.selection.strategies import STRATEGIES
from model.selection.yields import strategy_yields
from tests.model.corpora import catch_up
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, send, take
from tests.support.tables import write_tsv


@pytest.mark.both_databases
def test_every_strategy_keeps_a_random_share_and_leaves_test_pairs_to_their_own_selector(workspace):
    rows = list(numbered_rows(400))
    add_pairs(workspace, rows[:300], split="train")
    reserved = set(add_pairs(workspace, rows[300:], split="test"))
    for strategy in STRATEGIES:
        picks = choose_pairs(workspace, 50, strategy=strategy, seed=1)
        assert picks == choose_pairs(workspace, 50, strategy=strategy, seed=1)
        assert len({pick.pair_id for pick in picks}) == 50
        assert sum(pick.strategy == "random" for pick in picks) >= 10
        assert {pick.strategy for pick in picks if pick.pair_id in reserved} <= {
            "random",
            "held-out",
        }


@pytest.mark.parametrize(
    ("strategy", "similar"),
    [("likely-paraphrase", True), ("hard-negative", True), ("hard-paraphrase", False)],
)
def test_strategies_look_in_their_band_and_the_order_gives_nothing_away(
    workspace, strategy, similar
):
    add_pairs(workspace, numbered_rows(300), split="train")
    picks = choose_pairs(workspace, 50, strategy=strategy, seed=1)
    assert {pick.pair_id % 2 for pick in picks if pick.strategy == strategy} == {similar}
    assert all(any(pick.strategy == "random" for pick in half) for half in (picks[:25], picks[25:]))


def test_caps_stop_one_story_or_sentence_from_flooding_a_round(sanh, workspace):
    sanh("demo")
    ActiveSettings(max_per_sentence=1, max_per_topic=3).save(workspace)
    found = {pair.id: pair for pair in search_pairs(workspace, 0, Search(), limit=999).pairs}
    chosen = [found[pick.pair_id] for pick in choose_pairs(workspace, 30, seed=0)]
    assert len(chosen) == 30
    assert max(Counter(pair.group for pair in chosen).values()) == 3
    assert len({text for pair in chosen for text in (pair.sentence1, pair.sentence2)}) == 60


def test_a_round_is_filled_as_people_work(workspace):
    add_pairs(workspace, numbered_rows(350))
    team = add_people(workspace, "An", "Bình")
    ActiveSettings(retrain_every=0).save(workspace)
    assert start_round(workspace, RoundOptions(size=300)).queued == 200
    assert "top_up" not in catch_up(workspace)
    for person in team * 3:
        for ticket in take(workspace, person, 40):
            send(workspace, person, ticket, 1)
    assert catch_up(workspace)["top_up"].result == {"added": 100}
    assert get_round(workspace, 1).queued == 300
    assert sum(one.labelled for one in strategy_yields(workspace)) == 120


def test_the_simulation_reports_every_seed(sanh, tmp_path):
    data = write_tsv(tmp_path / "a.tsv", numbered_rows(100, labelled=True))
    options = [
        "--labels",
        40,
        "--seeds",
        2,
        "--positives",
        0.3,
        "--contrasts",
        0.1,
        "--plot",
        tmp_path / "a.png",
    ]
    result = sanh("simulate", data, "--json", *options).json
    assert result["labels"] == [20, 40]
    assert {name: len(curve["seeds"]) for name, curve in result["strategies"].items()} == {
        "mix": 2,
        "uncertainty": 2,
        "random": 2,
    }
    assert (tmp_path / "a.png").stat().st_size
