"""Everything that Sánh relies on in Streamlit, Alembic and torch beyond what they document.

After upgrading one of them, a failure here names the file to look at.
"""

import inspect
import platform
import re
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
import streamlit

from annotator.server import run
from tests.conftest import ROOT

STREAMLIT = Path(streamlit.__file__).parent
# The file that relies on it, and the name with the first parameters that it must keep.
PYTHON_NAMES = [
    ("annotator/server/run.py", "streamlit.web.bootstrap:load_config_options", ["flag_options"]),
    ("annotator/web/shell.py", "streamlit.navigation.page:Page", []),
    (
        "annotator/web/widgets/uploads.py",
        "streamlit.runtime.uploaded_file_manager:UploadedFile",
        [],
    ),
    ("db/migrations/rebuilding.py", "alembic.operations.batch:ApplyBatchImpl", []),
    (
        "db/migrations/rebuilding.py",
        "alembic.ddl.sqlite:SQLiteImpl.prep_table_for_batch",
        ["self", "batch_impl", "table"],
    ),
    ("db/migrations/rebuilding.py", "alembic.ddl.sqlite:SQLiteImpl.rename_table", []),
]
# These use names from Streamlit's page, which `IN_THE_PAGE` finds, and its server's addresses.
IN_THE_PAGE = re.compile(
    r"(?<=data-testid=)\w+|(?<=data-testid=\")\w+|\bst[A-Z]\w+|st-key-|data-test-script-state"
    r"|notRunning|blockErrorDialogs|useExternalAuthToken"
)
ADDRESS = re.compile(r"(?<=_stcore/)[\w-]+")
USERS = [
    "annotator/server/dialogs.py",
    "annotator/server/guard.py",
    "annotator/web/second_press.js",
    "annotator/web/shell.css",
    "annotator/web/shell.py",
    "annotator/web/text/streamlit_words.py",
]


@cache
def streamlits(pattern):
    return "".join(path.read_text(encoding="utf-8") for path in STREAMLIT.glob(pattern))


@pytest.mark.parametrize(("user", "name", "parameters"), PYTHON_NAMES)
def test_an_undocumented_name_is_still_there(user, name, parameters):
    module, _, path = name.partition(":")
    found = import_module(module)
    for part in path.split("."):
        found = getattr(found, part)
    assert part in (ROOT / user).read_text(encoding="utf-8")
    assert list(inspect.signature(found).parameters)[: len(parameters)] == parameters


def test_streamlit_has_the_options_that_the_server_sets():
    assert run._STREAMLIT_OPTIONS.keys() - streamlit.config.get_config_options().keys() == set()


@pytest.mark.parametrize("user", USERS)
def test_streamlits_page_and_server_have_the_names_that_a_file_uses(user):
    text = (ROOT / user).read_text(encoding="utf-8")
    page, server = streamlits("static/static/js/*.js"), streamlits("web/server/**/*.py")
    assert [name for name in IN_THE_PAGE.findall(text) if name not in page] == []
    assert [address for address in ADDRESS.findall(text) if address not in server] == []


def test_no_other_file_uses_such_names():
    files = (p for kind in ("py", "js", "css") for p in (ROOT / "annotator").rglob(f"*.{kind}"))
    texts = {p.relative_to(ROOT).as_posix(): p.read_text(encoding="utf-8") for p in files}
    users = [
        name for name, text in texts.items() if IN_THE_PAGE.search(text) or ADDRESS.search(text)
    ]
    assert sorted(users) == USERS


def test_alembic_takes_the_last_class_that_names_a_dialect():
    from alembic.ddl.impl import DefaultImpl
    from sqlalchemy.dialects import sqlite

    from db.migrations.rebuilding import RebuildingSQLite

    assert DefaultImpl.get_by_dialect(sqlite.dialect()) is RebuildingSQLite


@pytest.mark.slow
@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="only on x86")
def test_torch_has_the_onednn_operations_of_the_eight_bit_layers():
    """Without them, model/neural/eight_bits.py falls back in silence to half the speed."""
    from model.neural.eight_bits import eight_bits_work

    assert eight_bits_work()
