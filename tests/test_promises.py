"""Whatever the first release offered to programs is still there."""

import json
import shutil

import pytest

from annotator.api.app import create_api
from annotator.cli.main import load_commands
from annotator.operations.jobs import job_kinds, job_operation
from annotator.operations.settings import all_sections
from annotator.web.navigation import PAGES
from tests.conftest import ROOT
from tests.support.surface import COMMANDS, declared, key_words

FIRST = ROOT / "tests" / "released" / "0001"


def lost(file, now):
    then = json.loads((FIRST / file).read_text(encoding="utf-8"))
    assert then.keys() <= now.keys()
    return [(name, word) for name in then for word in then[name] if word not in now[name]]


def test_every_option_route_field_setting_and_page_is_still_there(workspace):
    now = declared(
        cli=load_commands(),
        api=create_api(workspace).openapi(),
        sections=all_sections(),
        jobs={
            name: (job_operation(name).params, job.api_fields)
            for name, job in job_kinds().items()
            if job.api_fields is not None
        },
        pages=PAGES,
    )
    # Changed on purpose. A workspace that names svm keeps it.
    assert lost("declared.json", now) == [("[active]", ".retrain_model=svm")]


@pytest.mark.slow
def test_commands_print_every_key_and_write_every_column_in_its_place(
    sanh, home, tmp_path, monkeypatch
):
    shutil.unpack_archive(FIRST / "workspace.zip", home)
    monkeypatch.chdir(tmp_path)
    now = {line: list(key_words(sanh(*line.split(), "--json").json)) for line in COMMANDS}
    assert lost("printed.json", now) == []
    for name in ("pairs.tsv", "labels.tsv", "candidates.tsv"):
        before, after = (
            (folder / name).read_text(encoding="utf-8").partition("\n")[0]
            for folder in (FIRST, tmp_path)
        )
        assert after.startswith(before)
