import csv
import json
from collections import Counter
from itertools import product

import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score

from benchmarks.kappa_coverage import coverage
from corpus.agreement.statistics import krippendorffs_alpha, measure


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def patterns_of(ratings):
    classes = sorted({label for item in ratings for label in item if label})
    return Counter(tuple(item.count(label) for label in classes) for item in ratings)


@pytest.fixture
def folder(real_data):
    return real_data / "agreement"


@pytest.fixture
def published(folder):
    return json.loads((folder / "published_values.json").read_text(encoding="utf-8"))


def test_figures_worked_out_on_paper():
    # Chance agreement is 0.5 * 0.4 + 0.5 * 0.6 for kappa and 2 * 0.55 * 0.45 for AC1.
    result = measure([[15, 10], [5, 20]])
    assert (result.n, result.raw_agreement, result.prevalence) == (50, 0.7, 0.55)
    assert result.kappa == pytest.approx(0.2 / 0.5)
    assert result.ac1 == pytest.approx(0.205 / 0.505)


def test_the_sas_printout(published):
    result = measure(published[0]["table"])
    assert result.kappa == pytest.approx(published[0]["cohen_kappa"], abs=5e-5)


def alpha_of(patterns):
    rows = list(Counter(patterns).elements())
    return krippendorffs_alpha(np.array(rows) if rows else np.zeros((0, 2)))


def test_gwets_abstractors(folder, published):
    expected = published[1]
    result = measure([[int(n) for n in row[1:]] for row in rows_of(folder / expected["file"])])
    assert result.kappa == pytest.approx(expected["cohen_kappa"], abs=1e-7)
    assert result.ac1 == pytest.approx(expected["gwet_ac1"], abs=1e-7)
    assert result.high - result.low == pytest.approx(2 * 1.96 * expected["se"], abs=0.02)
    ratings = [
        [a, b]
        for (i, a), (j, b) in product(enumerate("abc"), repeat=2)
        for _ in range(result.table[i][j])
    ]
    assert alpha_of(patterns_of(ratings)) == pytest.approx(expected["krippendorff_alpha"], abs=1e-7)


def test_alpha_of_six_raters_and_of_missing_ratings(folder, published):
    six = Counter(tuple(map(int, row[1:])) for row in rows_of(folder / published[2]["file"]))
    assert alpha_of(six) == pytest.approx(published[2]["krippendorff_alpha"], abs=1e-7)
    gaps = patterns_of([row[1:] for row in rows_of(folder / published[3]["file"])])
    assert alpha_of(gaps) == pytest.approx(published[3]["krippendorff_alpha"], abs=1e-5)


@pytest.mark.parametrize("layer", ["grouping", "macro", "connectivity", "rst"])
def test_alpha_gives_back_the_fleiss_kappa_of_ai2d(folder, published, layer):
    ratings = rows_of(folder / "ai2d_rst" / f"{layer}.csv")
    labels = 5 * len(ratings)
    fleiss = 1 - (1 - alpha_of(patterns_of(ratings))) * labels / (labels - 1)
    assert fleiss == pytest.approx(published[4]["fleiss_kappa"][layer], abs=1e-3)


def test_kappa_and_alpha_match_other_libraries():
    first, second = np.random.default_rng(1).choice(["no", "yes"], (2, 60), p=[0.7, 0.3]).tolist()
    both = list(zip(first, second, strict=True))
    table = [[both.count((a, b)) for b in ("no", "yes")] for a in ("no", "yes")]
    assert measure(table).kappa == pytest.approx(cohen_kappa_score(first, second))
    task = AnnotationTask([(who, i, item[who]) for i, item in enumerate(both) for who in (0, 1)])
    assert alpha_of(patterns_of(both)) == pytest.approx(task.alpha())


@pytest.mark.parametrize(
    ("table", "why"),
    [
        ([[0, 0], [0, 0]], "no_shared_pairs"),
        ([[7, 0], [0, 0]], "one_class"),
        ([[0, 0], [0, 1]], "one_class"),
    ],
)
def test_an_undefined_kappa_says_why(table, why):
    result = measure(table)
    assert (result.kappa, result.low, result.high, result.undefined) == (None, None, None, why)
    assert result.why_undefined()


@pytest.mark.parametrize("patterns", [{}, {(1, 0): 3, (0, 1): 2}, {(0, 2): 5, (1, 0): 1}])
def test_alpha_is_undefined_without_two_classes_on_shared_items(patterns):
    assert alpha_of(patterns) is None


@pytest.mark.filterwarnings("error")
def test_every_interval_is_open_within_bounds_and_holds_its_kappa():
    for cells in product([0, 1, 19], repeat=4):
        result = measure(np.reshape(cells, (2, 2)))
        if not result.undefined:
            assert -1 <= result.low <= result.kappa <= result.high <= 1
            assert result.high - result.low > 0.05


def test_perfect_agreement_keeps_a_width_that_shrinks_with_n():
    few, some, many = (measure([[n, 0], [0, n]]) for n in (1, 10, 500))
    assert few.high == some.high == many.high == 1
    assert few.low < 0 < 0.6 < some.low < 0.8 < 0.99 < many.low < 1


def test_the_order_of_raters_changes_no_digit():
    one, other = measure([[30, 2], [9, 14]]), measure([[30, 9], [2, 14]])
    assert (one.low, one.high) == (other.low, other.high)


def test_items_counted_three_times_do_not_narrow_the_interval():
    once, thrice = measure([[20, 3], [4, 13]]), measure([[60, 9], [12, 39]], items=40)
    assert (thrice.n, thrice.low, thrice.high) == (40, once.low, once.high)


@pytest.mark.parametrize(
    ("n", "prevalence", "kappa"), [(20, 0.5, 0.9), (40, 0.1, 0.6), (100, 0.5, 0.8)]
)
def test_the_interval_covers_the_true_kappa(n, prevalence, kappa):
    result = coverage(n, prevalence, kappa, samples=250)
    assert 0.91 <= result.posterior <= 0.99
    assert result.posterior > result.wald
