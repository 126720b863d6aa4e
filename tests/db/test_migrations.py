import shutil
from contextlib import closing

import pytest
from sqlalchemy import inspect

from corpus.errors import UserError
from corpus.workspace.opening import open_home, upgrade_schema
from db import schema
from tests.conftest import ROOT
from tests.support.contents import contents

pytestmark = pytest.mark.both_databases

# SQLite can add a constraint only by rebuilding the table.
REBUILD_ALL = """
    for table in op.get_bind().dialect.get_table_names(op.get_bind()):
        if holds_data(table):
            with op.batch_alter_table(table) as batch:
                batch.create_check_constraint("added", "1 = 1")
"""


@pytest.fixture
def filled(sanh, home, database_kind, request, monkeypatch):
    if database_kind == "postgresql":
        monkeypatch.setenv("SANH_DB", request.getfixturevalue("postgres_address"))
    sanh("restore", ROOT / "tests/released/0001/workspace.zip")
    with closing(open_home(home)) as workspace:
        yield workspace


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(body, header=""):
        last = schema.known_revisions()[-1]
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / last)
        monkeypatch.setattr(schema, "MIGRATIONS", folder)
        (folder / "versions" / f"{int(last) + 1:04}_trial.py").write_text(
            "from alembic import op\nfrom db.schema import holds_data\n"
            f"revision, down_revision = '{int(last) + 1:04}', '{last}'\n{header}\n"
            f"def upgrade():\n    {body.strip()}\n"
        )

    return add


def structure(workspace):
    """Describe each table's columns, keys, checks, indexes and options, and name the triggers."""
    with workspace.read() as connection:
        found = {"inventory": schema.inventory(connection)}
        inspector = inspect(connection)
        for table in filter(schema.holds_data, inspector.get_table_names()):
            checks = inspector.get_check_constraints(table)
            parts = [
                *inspector.get_columns(table),
                inspector.get_pk_constraint(table),
                *inspector.get_foreign_keys(table),
                *inspector.get_unique_constraints(table),
                *(check for check in checks if not check["name"].endswith("added")),
            ]
            found[table] = sorted(map(str, parts))
        if connection.dialect.name == "sqlite":
            stored = connection.exec_driver_sql("SELECT name, type, sql FROM sqlite_master").all()
            found["sql"] = {
                (name, "WITHOUT ROWID" in sql if kind == "table" else sql)
                for name, kind, sql in stored
                if sql
            }
    return found


@pytest.mark.filterwarnings("ignore:Skipped unsupported reflection")
def test_every_table_of_a_filled_workspace_can_be_rebuilt(filled, add_migration, sanh):
    with filled.write() as connection:
        connection.exec_driver_sql("CREATE INDEX ix_lower ON people (lower(name))")
    before = contents(filled), structure(filled)
    assert {"occurrences", "label_events", "votes", "scores"} <= before[0].keys()
    add_migration(REBUILD_ALL)
    with closing(open_home(filled.home)) as rebuilt:
        assert (contents(rebuilt), structure(rebuilt)) == before
        with rebuilt.write() as connection:
            assert "added" in str(inspect(connection).get_check_constraints("label_events"))
            if rebuilt.database.file:
                assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
    assert sanh("check", "--json").json["ok"]


def test_a_migration_that_loses_something_is_not_committed(filled, add_migration, monkeypatch):
    on_sqlite = filled.database.file
    losses = {
        "occurrences": "DELETE FROM occurrences WHERE position = 0",
        "labels_kept": "DROP TRIGGER labels_kept" + ("" if on_sqlite else " ON label_events"),
    }
    if on_sqlite:
        losses["foreign keys"] = "UPDATE occurrences SET sentence_id = -1"
    before, migrations = (contents(filled), structure(filled)), schema.MIGRATIONS
    for lost, statement in losses.items():
        add_migration(f"op.execute({statement!r})")
        with pytest.raises(UserError, match=f"would have damaged: {lost}"):
            upgrade_schema(filled)
        shutil.rmtree(schema.MIGRATIONS)
        monkeypatch.setattr(schema, "MIGRATIONS", migrations)
    assert (contents(filled), structure(filled)) == before
    add_migration("op.execute('DELETE FROM occurrences')", "removes = ['occurrences']")
    with closing(open_home(filled.home)) as upgraded:
        assert "occurrences" not in contents(upgraded)
