"""The record of what was taken down, which holds no text and outlasts a restore."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, insert, select

from corpus.errors import UserError
from corpus.pairs.erasing import (
    blank_sentence,
    erase_articles,
    erase_sentences,
    erased_wordings,
    in_standing_articles,
)
from corpus.pairs.withholding import review_pairs
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from corpus.workspace.backup_contents import BACKUP_FOLDER
from corpus.workspace.spares import spare_folder
from db.bulk import next_id, select_in
from db.tables.news import KEY_BYTES, articles
from db.tables.pairs import sentences

# It lies beside the backups, for a restore when the database is damaged or gone.
_FILE = "takedowns.json"


class Takedowns(BaseModel):
    # The articles' keys in hexadecimal, and the wordings of the erased sentences.
    articles: set[str] = set()
    wordings: set[int] = set()


def taken_down_articles(connection: Connection) -> set[str]:
    keys = select(articles.c.key).where(articles.c.taken_down_at.is_not(None))
    return {key[:KEY_BYTES].hex() for key in connection.scalars(keys)}


def note_takedowns(workspace: Workspace) -> None:
    """Write the record beside the workspace's backups and beside their copies."""
    with workspace.read() as connection:
        record = Takedowns(
            articles=taken_down_articles(connection), wordings=erased_wordings(connection)
        )
    for folder in (workspace.home / BACKUP_FOLDER, spare_folder(workspace.home)):
        if record.articles and folder and folder.parent.is_dir():
            with suppress(UserError), atomic_file(folder / _FILE) as draft:
                draft.write_text(record.model_dump_json(), encoding="utf-8")


def noted_takedowns(*folders: Path) -> Takedowns:
    """Return all that the records in these folders of backups say."""
    found = Takedowns()
    for folder in folders:
        with suppress(OSError, ValidationError):
            noted = Takedowns.model_validate_json((folder / _FILE).read_bytes())
            found.articles |= noted.articles
            found.wordings |= noted.wordings
    return found


def repeat_takedowns(connection: Connection, record: Takedowns) -> None:
    """Take down in an older database what has been taken down since, and keep it from coming."""
    if not record.articles:
        return
    for key in map(bytes.fromhex, sorted(record.articles - taken_down_articles(connection))):
        if not erase_articles(connection, [key]):
            blank = {"outlet": "", "title": "", "text": "", "stored_at": 0, "taken_down_at": 0}
            connection.execute(
                insert(articles).values(id=next_id(connection, articles), key=key, **blank)
            )
    stored = select(sentences.c.id, sentences.c.wording)
    found = dict(map(tuple, select_in(connection, stored, sentences.c.wording, record.wordings)))
    erase_sentences(connection, also=found.keys() - in_standing_articles(connection, found))
    for wording in sorted(record.wordings - set(found.values())):
        id_ = next_id(connection, sentences)
        connection.execute(insert(sentences).values(id=id_, wording=wording, **blank_sentence(id_)))
    review_pairs(connection)
