import pytest

from annotator.web.guideline_html import guideline_html
from corpus.agreement.report import AgreementReport
from corpus.errors import UserError
from corpus.labelling.guidelines import list_guidelines, publish_guideline
from tests.builders import add_pairs, numbered_rows
from tests.labelling import add_people, give_labels, round_on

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
    assert "Containment" in list_guidelines(workspace)[1].text("en")
    assert list_guidelines(workspace)[0].text("en") == "Bản mới"


def test_an_edit_of_an_older_version_replaces_nothing_unseen(workspace):
    [lead] = add_people(workspace, "Lan", role="administrator")
    publish_guideline(workspace, TEXTS, note="một", author=lead, based_on=1)
    with pytest.raises(UserError, match="while you were editing"):
        publish_guideline(workspace, TEXTS | {"en": "New"}, note="hai", author=lead, based_on=1)


def test_a_guideline_holds_no_markup_or_picture_of_its_own():
    html = guideline_html("**đậm** <script>x</script> ![x](https://a.example/x.png)")
    assert ("<strong>" in html, "<script" in html, "<img" in html) == (True, False, False)
