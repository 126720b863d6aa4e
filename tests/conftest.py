import json
import os
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from annotator.cli.main import main
from corpus.workspace.opening import open_home
from tests.support.postgres import postgres_address, postgres_server  # noqa: F401
from tests.support.tables import read_jsonl, read_tsv, write_jsonl

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.once", "tests.support.tiers"]

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """Keep tests away from the developer's workspace, cluster, caches and downloaded models."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SANH_HOME", "SANH_DB", "SANH_DASK"):
            patch.delenv(name, raising=False)
        patch.setenv("SANH_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("SANH_CACHE", str(tmp_path_factory.mktemp("cache")))
        # Commands run inside pytest here, which is not for the watchdog to end.
        patch.setattr("annotator.jobs.watchdog.watched", nullcontext)
        # The variable is for child processes, since this one may have read it already.
        models = str(tmp_path_factory.mktemp("models"))
        patch.setenv("HF_HUB_CACHE", models)
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", models)
        # So retraining does without the Siamese model, unless a test gives it an encoder.
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        yield


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("SANH_TEST_DATA") or ROOT.parent / "shared" / "data")
    if not folder.is_dir():
        assert not os.environ.get("SANH_TEST_EVERYTHING"), f"the real data is not in {folder}"
        pytest.skip("the real data is absent; point SANH_TEST_DATA at it")
    return folder.resolve()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_kind", ["sqlite", "postgresql"])


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture
def workspace(home, database_kind, request, monkeypatch):
    """An empty workspace. Mark a test `both_databases` to run it on PostgreSQL too."""
    home.mkdir(exist_ok=True)
    if database_kind == "postgresql":
        monkeypatch.setenv("SANH_DB", request.getfixturevalue("postgres_copy"))
    opened = open_home(home, create=True)
    yield opened
    opened.close()


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def sanh(home, capsys):
    """Run the command line in this process, on the test's workspace."""

    def run(*arguments, fails=False):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main(["--home", str(home), *map(str, arguments)])
        outcome = Outcome(ended.value.code, *capsys.readouterr())
        assert bool(outcome.code) == fails, outcome
        return outcome

    return run


@pytest.fixture
def mine(sanh, tmp_path):
    """Import and mine these articles, and return all the candidates."""

    def run(articles):
        sanh("import", "articles", write_jsonl(tmp_path / "in.jsonl", articles))
        sanh("mine")
        sanh("export", "candidates", tmp_path / "candidates.tsv")
        return read_tsv(tmp_path / "candidates.tsv")

    return run


@pytest.fixture
def stored_articles(sanh, tmp_path):
    def export():
        sanh("export", "articles", tmp_path / "out.jsonl")
        return read_jsonl(tmp_path / "out.jsonl")

    return export
