"""Whatever people do in whatever order, what was acknowledged is what is exported.

For a long run, set SANH_TEST_STEPS, and SANH_TEST_SEED for other histories.
"""

import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from corpus.workspace.opening import open_home
from tests.histories.machine import STEPS_BETWEEN_CHECKS, Histories, respelt
from tests.histories.world import ARTICLES, World

STEPS = int(os.environ.get("SANH_TEST_STEPS", "600"))


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """One for all tests, since each history begins by resetting it."""
    workspace = open_home(tmp_path_factory.mktemp("histories"), create=True)
    with closing(workspace), closing(World(workspace)) as started:
        yield started


def test_random_histories(world):
    length, goal = 3 * STEPS_BETWEEN_CHECKS, Histories.seen["steps"] + STEPS
    batch = settings(
        max_examples=max(4, min(20, STEPS // length)),
        stateful_step_count=length,
        phases=[Phase.generate],  # every step bears on the later ones, so shrinking gains little
        suppress_health_check=list(HealthCheck),
    )
    number = int(os.environ.get("SANH_TEST_SEED", "0"))
    while Histories.seen["steps"] < goal:
        run_state_machine_as_test(seed(number)(lambda: Histories(world)), settings=batch)
        number += 1
        print(number, dict(sorted(Histories.seen.items())), flush=True)


def first_screen(history):
    return history.take(min(history.rounds[-1].team))[0]


def written_pair(history):
    history.open_writing("twist")
    [draft] = history.take_writing("An", 1)
    history.send_pair(draft, [draft.task["sentence1"], "Chín xe hàng hoá đã về."])
    return draft


def relation_after_a_pass_or_a_lapsed_lease(history):
    screen = first_screen(history)
    for passing in ("skip", "broken"):
        history.label((screen, passing, ""), (screen, "same", ""))
    history.label((screen, "undo", ""))
    history.lapse()
    history.label((screen, "contradiction", ""))


def revision_of_spelling_alone(history):
    draft = written_pair(history)
    for second in ("Chín xe hàng hóa đã về.", "CHÍN xe hàng hóa đã về."):
        history.send_pair(draft, [draft.task["sentence1"], second])
        history.check()


def correction_of_capitals(history):
    for everywhere in (False, True, False, True):
        history.correct(history.pairs[-1], respell=True, everywhere=everywhere)
        history.check()


def revision_after_a_ruling(history):
    draft = written_pair(history)
    history.take_case(draft.current)
    history.decide("contradiction")
    history.send_pair(draft, [draft.task["sentence1"], "Mười xe đã về."])


def revision_after_and_before_an_import(history):
    draft = written_pair(history)
    history.send_pair(draft, [draft.task["sentence1"], "Mười xe đã về."])
    for version in draft.versions:
        history.import_pair(version)
    history.send_pair(draft, None)


def correction_while_on_screen(history):
    screen = first_screen(history)
    history.take_case(screen.assignment.pair)
    history.correct(screen.assignment.pair, respell=False)
    history.ask_what_is_withdrawn()
    history.label((screen, "same", ""))
    history.decide("same")
    history.label((first_screen(history), "contradiction", ""))


def correction_beside_an_erased_sentence(history):
    history.remove_source(history.articles[0], for_good=True)
    for _side in range(4):
        history.correct(history.pairs[-2], everywhere=True)


def second_device_and_undo_under_a_new_guideline(history):
    one, other = first_screen(history), first_screen(history)
    history.label((one, "same", "số liệu khớp"), (other, "same", ""))
    history.publish()
    history.undo_revision(one.assignment.person)


def writing_from_an_import_that_shares_a_removed_sentence(history):
    shared = next(iter(ARTICLES.values()))[0]
    pair = history.import_pair(first=respelt(shared, history.chance))
    history.remove_source(history.articles[4], for_good=True)
    history.remove_source(history.articles[2], for_good=True)
    history.open_writing("twist")
    drafts = history.take_writing("An", 4)
    history.remove_source(history.articles[0], for_good=True)
    assert pair in [draft.parent for draft in drafts]
    for number, draft in enumerate(drafts):
        history.send_pair(draft, [draft.task["sentence1"], f"Không có xe số {number}."])


def open_tab_after_an_undo_and_an_exclusion(history):
    pair = history.import_pair(first="Một câu không có trong bài báo nào.")
    history.next_round()
    for person in history.rounds[-1].team:
        history.take(person)
    history.undo_import(pair)
    history.remove_source(history.articles[2], for_good=False)
    for _tab in range(6):
        history.ask_what_is_withdrawn()


@pytest.mark.parametrize(
    "story",
    [
        relation_after_a_pass_or_a_lapsed_lease,
        revision_of_spelling_alone,
        correction_of_capitals,
        revision_after_a_ruling,
        revision_after_and_before_an_import,
        correction_while_on_screen,
        correction_beside_an_erased_sentence,
        second_device_and_undo_under_a_new_guideline,
        writing_from_an_import_that_shares_a_removed_sentence,
        open_tab_after_an_undo_and_an_exclusion,
    ],
)
def test_histories_that_once_went_wrong(world, story):
    history = Histories(world)
    story(history)
    history.check()
