from collections import Counter
from datetime import date

import pytest
from statsmodels.stats.proportion import proportion_confint

from annotator.api.app import PREFIX
from corpus.forecast.counts import Counts, Outcomes, Supply
from corpus.forecast.estimate import estimate
from corpus.forecast.target import Target
from corpus.forecast.team import Team
from corpus.forecast.wording import outlook_lines
from corpus.labelling.work_left import Need
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on, rule
from tests.support.serving import client_for

TODAY = date(2027, 3, 1)


def team_of(*rates, begun=()):
    names = {n: f"A{n}" for n in range(len(rates))}
    return Team(names, min(2, len(rates)), dict(enumerate(rates)), sum(rates), Counter(begun))


def test_the_slowest_part_of_the_target_decides_what_remains():
    so_far = Outcomes(settled=200, labelled=190, paraphrases=80, hard=20)
    supply = Supply(100, 5000, 80, 4800, 100, promising_tried=98, promising_confirmed=39)
    counts = Counts(so_far, so_far, supply, team_of(500, begun={Need(0, frozenset()): 100}))
    target = Target(size=1000, paraphrase_share=0.5, hard_share=0.3, date="11/3/2027")

    found = estimate(target, counts, today=TODAY)

    # 280 more hard pairs at one in ten are 2,800 pairs, of which 100 need no more labels.
    assert (found.labels_needed, found.days, found.days_left, found.on_time) == (
        2700,
        6,
        10,
        True,
    )
    low, high = proportion_confint(20, 200, method="wilson")
    assert found.labels_interval == pytest.approx((280 / high - 100, 280 / low - 100), abs=3)
    # 420 paraphrases are lacking and 40 in stock, and 100 articles have given 120.
    assert found.articles_needed == 317


def test_labels_that_a_quick_annotator_gave_ahead_spare_the_slow_one_nothing():
    so_far = Outcomes(20, 20, 10, 10)
    team = team_of(300, 20, begun={Need(1, frozenset({1})): 500})
    found = estimate(Target(size=300), Counts(so_far, so_far, Supply(), team), today=TODAY)
    assert (found.labels_needed, found.days, found.waiting_for) == (280, 14, ["A1"])


def test_writing_is_counted_where_the_yield_comes_of_it_or_the_news_yields_too_little():
    def forecast(so_far, written):
        counts = Counts(so_far, so_far, Supply(), team_of(100, 100), written)
        return estimate(Target(size=1000), counts, today=TODAY)

    plenty = Outcomes(200, 200, 100, 100)
    mined, half_written = forecast(plenty, Outcomes()), forecast(plenty, Outcomes(100, 100, 50, 50))
    assert (mined.written_needed, mined.labels_needed, mined.days) == (0, 1600, 8)
    assert half_written.written_needed == pytest.approx(400, abs=5)
    assert half_written.days > mined.days
    # Without writing, 296 more hard pairs at 2% would be 14,800 pairs.
    barren = forecast(Outcomes(200, 200, 100, 4), Outcomes())
    assert 0 < barren.written_needed < barren.pairs_needed < 1200


def test_a_forecast_stays_finite_without_labels_and_without_any_yield():
    nothing = estimate(Target(size=100), Counts(Outcomes(), Outcomes(), Supply()), today=TODAY)
    assert (nothing.labels_needed, nothing.articles_needed, nothing.days) == (200, 40, None)
    easy = Outcomes(50, 50, 0, 0)
    barren = estimate(Target(size=100), Counts(easy, easy, Supply()), today=TODAY)
    assert 100 < barren.labels_interval[0] < barren.labels_needed == barren.labels_interval[1]


@pytest.mark.parametrize(("kappa", "warns"), [(None, False), (0.55, True), (0.7, False)])
def test_a_low_kappa_is_pointed_out(kappa, warns):
    counts = Counts(Outcomes(), Outcomes(), Supply(), kappa=kappa)
    lines = outlook_lines(estimate(Target(), counts, today=TODAY))
    assert ("That is low" in lines[-1]) == warns


@pytest.mark.both_databases
def test_the_command_and_the_route_follow_the_labels_and_the_target(sanh, workspace):
    ids = add_pairs(workspace, numbered_rows(30))
    [lead] = add_people(workspace, "Lan", role="administrator")
    round_on(workspace, ids[:10])
    for n, person in enumerate(add_people(workspace, "An", "Bình")):
        give_labels(workspace, person, {pair: int(pair <= 3 + n) for pair in ids[:10]})
    sanh("target", "--size", 20, "--paraphrase-share", "50%", "--date", "30/6/2099")
    client = client_for(workspace, lead)
    saved = client.post(f"{PREFIX}/target", json={"hard_share": 0}).json()
    assert saved == {"size": 20, "paraphrase_share": 0.5, "hard_share": 0, "date": "2099-06-30"}

    found = sanh("forecast", "--json").json

    assert found == client.get(f"{PREFIX}/forecast").json()
    # Seven more paraphrases at one in three are 21 pairs, and the disputed one has its two labels.
    assert (found["labels_needed"], found["days"], found["on_time"]) == (40, 2, True)
    assert found["next"]["step"] == "adjudicate"
    assert "Paraphrases: 3 of 10" in sanh("forecast").stdout
    assert sanh("target", "--date", "", "--json").json["date"] is None


@pytest.mark.parametrize(
    "bad", ["--size 0", "--hard-share 30", "--hard-share x%", "--date 31/2/2027"]
)
def test_a_bad_target_is_refused_and_creates_nothing(sanh, home, bad):
    assert ": give a" in sanh("target", *bad.split(), fails=True).stderr
    assert not home.exists()


def test_the_corpus_is_released_only_while_a_release_holds_all_its_labels_as_they_are(
    sanh, workspace
):
    rows = [("Trời mưa to.", "Trời mưa rất to.", 1), ("Giá vàng tăng.", "Xe buýt đổi tuyến.", 0)]
    first, _second = add_pairs(workspace, rows)
    sanh("target", "--size", 2, "--hard-share", 0)

    def step():
        return sanh("forecast", "--json").json["next"]["step"]

    sanh("release", "part", "--min-wor", 0.5)
    assert step() == "release"
    sanh("release", "whole")
    sanh("release", "part-again", "--min-wor", 0.5)
    (workspace.home / "releases" / "part" / "manifest.json").write_text("{")
    assert step() == "done"
    [lead] = add_people(workspace, "Lan", role="administrator")
    sanh("target", "--paraphrase-share", 0)
    rule(workspace, lead, first, 0)
    assert step() == "release"
    rule(workspace, lead, first, "undo")
    assert step() == "done"
