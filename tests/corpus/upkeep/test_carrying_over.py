"""A restore makes nobody blind again, and lets no excluded outlet back in."""

from contextlib import closing

import pytest
from pydantic import BaseModel

from corpus.labelling.blindness import has_full_view, list_full_views, note_seen, open_full_view
from corpus.upkeep.restoring import restore
from corpus.workspace import DATABASE_FILE
from corpus.workspace.backups import back_up
from corpus.workspace.journal import Journal
from corpus.workspace.opening import open_home
from tests.crawler.conftest import DEMO
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, pairs_of, round_on, take

OUTLET = "bai-mau-a.example"


def restored(workspace, backup, is_lost=False):
    workspace.close()
    for part in workspace.home.glob(f"{DATABASE_FILE}*") if is_lost else ():
        part.unlink()
    restore(workspace.home, backup)
    return closing(open_home(workspace.home))


@pytest.mark.parametrize(
    ("database_kind", "is_lost"), [("sqlite", False), ("sqlite", True), ("postgresql", False)]
)
def test_whoever_has_seen_a_pairs_labels_is_still_never_given_it(sanh, workspace, is_lost):
    ids = add_pairs(workspace, numbered_rows(4))
    lead, an = add_people(workspace, "Lan", "An")
    round_on(workspace, ids)
    [held] = pairs_of(workspace, take(workspace, lead))
    seen = {held, max(set(ids) - {held})}
    backup = back_up(workspace)
    later = add_pairs(workspace, [("Một câu mới.", "Một câu khác.")])
    open_full_view(workspace, lead, place="/export")
    note_seen(workspace, lead.id, [*seen, *later])
    views = list_full_views(workspace)
    with restored(workspace, backup, is_lost) as again:
        assert set(pairs_of(again, take(again, lead, 4))) == set(ids) - seen
        assert len(take(again, an, 4)) == 4
        assert (list_full_views(again), has_full_view(again, lead)) == (views, False)
    sanh("check")


@pytest.mark.parametrize("is_lost", [False, True])
def test_an_excluded_outlet_stays_out(sanh, workspace, mine, stored_articles, is_lost):
    everything = mine(DEMO[:3])
    backup = back_up(workspace)
    sanh("exclude", OUTLET)
    left = mine(DEMO[:3]), stored_articles()
    with restored(workspace, backup, is_lost):
        sanh("check")
        assert (len(mine(DEMO[:3])), stored_articles()) == (len(left[0]), left[1])
        assert len(left[0]) < len(everything)
        sanh("exclude", OUTLET, "--undo")
        assert len(mine(DEMO[:3])) == len(everything)


def test_an_exclusion_that_was_taken_back_is_not_repeated(sanh, workspace, mine, stored_articles):
    mine(DEMO[:3])
    backup = back_up(workspace)
    sanh("exclude", OUTLET)
    sanh("exclude", OUTLET, "--undo")
    with restored(workspace, backup):
        assert len(stored_articles()) == 3


def test_an_exclusion_can_be_taken_back_after_a_restore_from_before_its_articles(
    sanh, workspace, mine, stored_articles
):
    backup = back_up(workspace)
    mine(DEMO[:3])
    sanh("exclude", OUTLET)
    with restored(workspace, backup):
        sanh("exclude", OUTLET, "--undo")
        mine(DEMO[:3])
        assert len(stored_articles()) == 3


def test_a_journal_goes_on_after_a_line_that_was_cut_short(workspace, tmp_path):
    class Entry(BaseModel):
        number: int

    journal, folder = Journal("trial.json", Entry), workspace.home / "backups"
    folder.mkdir()
    (folder / "trial.json").write_text('{"number": 1}\n{"numb')
    journal.append(workspace, Entry(number=2))
    assert [entry.number for entry in journal.read([folder, tmp_path])] == [1, 2]
