import ast
from pathlib import Path

import pytest

import annotator
from annotator.operations.base import Call
from annotator.operations.lookups.labelling import list_rounds, tally
from annotator.web.navigation import PAGES
from corpus.errors import Forbidden
from tests.support.builders import add_pairs, numbered_rows
from tests.support.labelling import add_people, round_on

WEB = Path(annotator.__file__).with_name("web")
# These find out who is logged in, before there is a call.
DOORS = {"shell.py", "visit.py"}
OF_THE_WORKSPACE = {"workspace", "existing_workspace", "created_workspace", "home"}


def test_no_page_takes_the_workspace_out_of_its_call():
    """import-linter keeps pages from opening a workspace, and this closes the only other way."""
    found = [
        f"{path.name}:{node.lineno}"
        for path in WEB.rglob("*.py")
        if path.name not in DOORS
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and node.attr in OF_THE_WORKSPACE
        and ast.unparse(node.value).endswith("call")
    ]
    assert found == []


def test_only_pages_without_labels_are_open_to_someone_who_labels():
    ungated = {name: entry.role for name, entry in PAGES.items() if not entry.reveals_labels}
    leads = ["start", "collect", "topics", "people", "rounds", "jobs"]
    everyones = ["guideline", "label", "write", "account"]
    assert ungated == dict.fromkeys(leads, "administrator") | dict.fromkeys(everyones, "annotator")


def test_a_lookup_checks_the_role_and_blindness(workspace):
    [student] = add_people(workspace, "An")
    [judge] = add_people(workspace, "Lan", role="adjudicator")
    assert tally(Call.on(workspace, judge))
    round_on(workspace, add_pairs(workspace, numbered_rows(3)), [student, judge])
    assert len(list_rounds(Call.on(workspace, judge))) == 1
    with pytest.raises(Forbidden, match="open round"):
        tally(Call.on(workspace, judge))
    with pytest.raises(Forbidden):
        list_rounds(Call.on(workspace, student))
