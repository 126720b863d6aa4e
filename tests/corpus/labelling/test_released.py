"""The first release's workspace, whose round is still open."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from corpus.accounts.people import find_person
from corpus.agreement.report import AgreementReport
from corpus.labelling.queue import take_pairs
from corpus.pairs.final_labels import labelled_pairs
from corpus.upkeep.checks import check_workspace
from corpus.workspace import DATABASE_FILE
from corpus.workspace.opening import open_home
from tests.conftest import ROOT
from tests.support.labelling import send
from tests.support.tables import read_tsv

FIXTURE = ROOT / "tests" / "released" / "0001"
# What that version stored when A answered, undid and then skipped a pair in the full view.
WITHDRAW = """
    UPDATE assignments SET answer = 'skip' WHERE pair_id = {pair} AND person_id = 1;
    UPDATE round_members SET labelled = labelled - 1 WHERE person_id = 1;
    INSERT INTO label_events
        (operation_id, person_id, pair_id, round_id, action, counts_as, at, swapped, hint_visible)
    VALUES ('skipped', 1, {pair}, 1, 'skip', 'vote', 2e9, 0, 0);
"""


@pytest.mark.slow
def test_its_labels_stay_but_for_a_withdrawn_one_and_its_round_goes_on(home):
    shutil.unpack_archive(FIXTURE / "workspace.zip", home)
    then = read_tsv(FIXTURE / "pairs.tsv")
    final = dict(zip(then.id, then.label, strict=True))
    withdrawn = then.id[then.label_source == "agreed"].iloc[0]
    with closing(sqlite3.connect(home / DATABASE_FILE)) as connection:
        connection.executescript(WITHDRAW.format(pair=withdrawn))
    del final[withdrawn]

    with closing(open_home(home)) as workspace:
        assert {pair.id: pair.label for pair in labelled_pairs(workspace)} == final
        report = AgreementReport(workspace)
        assert (report.labels, report.relations().n) == (len(read_tsv(FIXTURE / "labels.tsv")), 0)
        person = find_person(workspace, "B")
        [task] = take_pairs(workspace, person.id, count=1).pairs
        assert not task.asks_relation
        assert send(workspace, person, task.ticket, 1).status == "saved"
        assert [found for found in check_workspace(workspace) if found.examples] == []
