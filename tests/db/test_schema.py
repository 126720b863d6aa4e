import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import CheckConstraint, delete, insert, inspect, update
from sqlalchemy.exc import IntegrityError

from corpus.accounts.people import add_person
from db import schema
from db.tables import metadata
from db.tables.labelling import label_events
from db.tables.pairs import pairs
from tests.support.builders import add_pairs

pytestmark = pytest.mark.both_databases


def test_migrations_and_tables_agree(workspace):
    with workspace.read() as connection:
        options = {"include_name": lambda name, *others: not schema.is_text_index(name or "")}
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )
        for table in metadata.tables.values():
            migrated = {
                check["name"] for check in inspect(connection).get_check_constraints(table.name)
            }
            assert migrated == {c.name for c in table.constraints if isinstance(c, CheckConstraint)}


@pytest.mark.parametrize("change", [delete(label_events), update(label_events).values(action="no")])
def test_labels_are_append_only(workspace, change):
    (pair,) = add_pairs(workspace, [("a", "b")])
    person = add_person(workspace, "An")
    with workspace.write() as connection:
        event = {"operation_id": "1", "action": "yes", "counts_as": "vote", "at": 1}
        connection.execute(insert(label_events).values(pair_id=pair, person_id=person.id, **event))
    with pytest.raises(IntegrityError, match="append-only"), workspace.write() as connection:
        connection.execute(change)


@pytest.mark.parametrize("key", [1 << 32 | 2, 2 << 32 | 1])
def test_a_pair_cannot_be_stored_the_other_way_round(workspace, key):
    add_pairs(workspace, [("a", "b")])
    twin = {
        "id": 2,
        "sentence1_id": 2,
        "sentence2_id": 1,
        "wor": 0,
        "origin": "mined",
        "group_id": 1,
    }
    with pytest.raises(IntegrityError), workspace.write() as connection:
        connection.execute(insert(pairs).values(key=key, **twin))
