from contextlib import closing
from random import Random
from shutil import rmtree

import numpy as np
import pytest

from corpus.forecast import hardness
from corpus.reports.shortcuts import find_shortcuts, no_cosines
from corpus.workspace.opening import open_home
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, round_on


@pytest.fixture
def measured(monkeypatch):
    """The number of pairs in each measurement that is made."""
    sizes = []

    def measure(pairs, cosines):
        sizes.append(len(pairs))
        return find_shortcuts(pairs, cosines)

    monkeypatch.setattr(hardness, "find_shortcuts", measure)
    return sizes


def start_labelling(workspace, rows):
    add_pairs(workspace, rows)
    waiting = add_pairs(workspace, [("Trời mưa to.", "Mưa rất to.")])
    round_on(workspace, waiting, add_people(workspace, "An", "Bình"))


def test_a_workspace_made_anew_in_the_same_folder_gets_its_own_figure(home):
    rows, chance, found = list(numbered_rows(80, labelled=True)), Random(0), []
    for labelled in (rows, [(*row[:2], chance.randrange(2)) for row in rows]):
        with closing(open_home(home, create=True)) as workspace:
            start_labelling(workspace, labelled)
            found.append(hardness.measure_hardness(workspace, no_cosines).auc)
        rmtree(home)
    assert found[0] == 1 and found[1] < 0.7


def test_it_is_measured_again_after_fifty_pairs_or_once_the_cosine_can_be_tried(
    workspace, measured
):
    rows = list(numbered_rows(80, labelled=True))
    start_labelling(workspace, rows[:30])
    for more in ([], rows[30:79], rows[79:]):
        add_pairs(workspace, more)
        hardness.measure_hardness(workspace, no_cosines)
    assert measured == [30, 80]
    for _time in range(2):
        hardness.measure_hardness(workspace, lambda pairs: np.linspace(0, 1, len(pairs)))
    assert measured == [30, 80, 80]
