"""Work that each test would repeat, done once for all: migrating, and compiling SQL."""

import gc
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from sqlalchemy import create_engine
from sqlalchemy.util import LRUCache

from corpus.workspace import DATABASE_FILE, opening
from corpus.workspace.opening import open_home
from tests.support.postgres import new_database


@pytest.fixture(scope="session", autouse=True)
def _migrated_once(tmp_path_factory, _own_environment):
    """Start each new SQLite workspace as a copy of the first, since migrating takes a second."""
    first, migrate = tmp_path_factory.mktemp("empty"), opening.upgrade_schema
    open_home(first, create=True).close()

    def copy_or_migrate(workspace):
        if not workspace.database.file or opening.has_schema(workspace):
            return migrate(workspace)
        with (
            closing(sqlite3.connect(first / DATABASE_FILE)) as source,
            closing(sqlite3.connect(workspace.database.file)) as target,
        ):
            return source.backup(target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening, "upgrade_schema", copy_or_migrate)
        yield


class _CompiledStatements(LRUCache):
    """A cache that engines can share. SQLAlchemy's own keys begin with one engine's dialect."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


@pytest.fixture(scope="session", autouse=True)
def _compiled_once():
    """Compile each SQL statement once, and not again for each test's workspace."""
    shared = {"compiled_cache": _CompiledStatements(3000)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("db.engine.create_engine", partial(create_engine, execution_options=shared))
        yield


def pytest_collection_finish():
    """Spare the garbage collector from searching the imported libraries again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def postgres_template(postgres_server, tmp_path_factory):
    """The name of a migrated database, which is quicker to copy than another is to migrate."""
    with new_database(postgres_server) as address:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SANH_DB", address)
            open_home(tmp_path_factory.mktemp("template"), create=True).close()
        yield address.rpartition("/")[2]


@pytest.fixture
def postgres_copy(postgres_server, postgres_template):
    with new_database(postgres_server, postgres_template) as address:
        yield address
