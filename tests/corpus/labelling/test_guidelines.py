import pytest

from annotator.operations.base import Call
from annotator.operations.guidelines import adopt_shipped_guideline
from annotator.web.text.guideline_html import guideline_html
from corpus.agreement.report import AgreementReport
from corpus.errors import UserError
from corpus.labelling.guidelines import list_guidelines, offers_new_guideline, publish_guideline
from corpus.workspace import Workspace
from corpus.workspace.opening import open_home
from db import schema
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, give_labels, round_on

TEXTS = {"vi": "Bản mới", "en": ""}


@pytest.mark.both_databases
def test_labels_keep_the_version_that_was_in_force(workspace):
    team, ids = add_people(workspace, "An", "Bình"), add_pairs(workspace, numbered_rows(3))
    round_on(workspace, ids)
    for person in team:
        give_labels(workspace, person, {ids[0]: 1})
    assert publish_guideline(workspace, TEXTS, note="gọn hơn", author=team[0], based_on=1) == 2
    for person in team:
        give_labels(workspace, person, dict.fromkeys(ids[1:], 0))
    assert [one.n for one in AgreementReport(workspace).by_guideline().values()] == [1, 2]
    assert "Nearly the same" in list_guidelines(workspace)[1].text("en")
    assert list_guidelines(workspace)[0].text("en") == "Bản mới"


def test_an_edit_of_an_older_version_replaces_nothing_unseen(workspace):
    [lead] = add_people(workspace, "Lan", role="administrator")
    publish_guideline(workspace, TEXTS, note="một", author=lead, based_on=1)
    with pytest.raises(UserError, match="while you were editing"):
        publish_guideline(workspace, TEXTS | {"en": "New"}, note="hai", author=lead, based_on=1)


def test_a_guideline_holds_no_markup_or_picture_of_its_own():
    html = guideline_html("**đậm** <script>x</script> ![x](https://a.example/x.png)")
    assert ("<strong>" in html, "<script" in html, "<img" in html) == (True, False, False)


@pytest.mark.parametrize("had_a_round", [True, False])
def test_an_upgrade_keeps_the_guideline_of_a_round_and_offers_the_new_one(tmp_path, had_a_round):
    released = Workspace.at(tmp_path)
    with released.write() as connection:
        schema.upgrade(connection, "0001")
        if had_a_round:
            connection.exec_driver_sql(
                "INSERT INTO rounds (name, kind, labels_per_pair, opened_at) VALUES ('1', 'regular', 2, 0)"
            )
    released.close()
    workspace = open_home(tmp_path)
    [first] = list_guidelines(workspace)
    assert ("Nearly the same" not in first.text("en")) == had_a_round
    assert offers_new_guideline(workspace) == had_a_round
    if had_a_round:
        [lead] = add_people(workspace, "Lan", role="administrator")
        assert adopt_shipped_guideline(Call.on(workspace, lead)) == 2
        assert list_guidelines(workspace)[1] == first
        assert not offers_new_guideline(workspace)
    workspace.close()
