"""Write down the settings under which stored models were trained, before the settings existed."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

SIAMESE = {"synonyms": 1.0, "lexicon": "full", "gist": False}
HELD_THEN = {"siamese": SIAMESE, "encoder": SIAMESE, "phrase-match": {"synonyms": 1.0}}


def upgrade() -> None:
    models = sa.table("models", sa.column("id"), sa.column("name"), sa.column("settings", sa.JSON))
    connection = op.get_bind()
    for id_, name, settings in connection.execute(sa.select(models)).all():
        if name in HELD_THEN and "imported_from" not in settings:
            complete = HELD_THEN[name] | settings
            connection.execute(models.update().where(models.c.id == id_).values(settings=complete))
