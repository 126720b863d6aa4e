"""The labelling guideline. A published version never changes, because labels refer to it."""

import time
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, func, insert, select

from corpus.accounts.people import Person
from corpus.errors import UserError
from corpus.language import LANGUAGES, _
from corpus.workspace import Workspace
from db.tables.labelling import label_events
from db.tables.people import guidelines, people
from vietnamese.spelling import display_text

LONGEST_TEXT = 100_000
LONGEST_NOTE = 300
LATEST_VERSION = select(func.max(guidelines.c.id))
_SHIPPED = Path(__file__).with_name("guideline")


@dataclass(frozen=True, slots=True)
class Guideline:
    version: int
    texts: dict[str, str]  # Markdown, by language
    note: str = ""
    author: str | None = None  # None for the one that Sánh ships
    created_at: float = 0.0

    def text(self, language: str) -> str:
        """Return the text in `language`, or in the other one if that was left empty."""
        return self.texts[language] or next(filter(None, self.texts.values()))


def list_guidelines(workspace: Workspace) -> list[Guideline]:
    """Return every version, the newest first."""
    listed = select(guidelines, people.c.name).outerjoin(people).order_by(guidelines.c.id.desc())
    with workspace.read() as connection:
        stored = [
            Guideline(
                row.id, {"vi": row.text_vi, "en": row.text_en}, row.note, row.name, row.created_at
            )
            for row in connection.execute(listed)
        ]
    return stored or [Guideline(1, shipped_texts())]


def current_guideline(workspace: Workspace) -> Guideline:
    return list_guidelines(workspace)[0]


def guideline_in_force(workspace: Workspace | None, version: int | None = None) -> Guideline:
    """Return that version, or else the latest. Without a workspace it is the shipped one."""
    listed = list_guidelines(workspace) if workspace else [Guideline(1, shipped_texts())]
    return next((one for one in listed if one.version == version), listed[0])


def latest_version(workspace: Workspace) -> int:
    with workspace.read(snapshot=False) as connection:
        return connection.scalar(LATEST_VERSION) or 1


def _stored_version(connection: Connection) -> int:
    """Return the latest version. With none, store the shipped text, which an upgrade may change."""
    version = connection.scalar(LATEST_VERSION)
    return version or _store(connection, 1, shipped_texts(), note="", person_id=None)


def version_for(connection: Connection, on_screen: int | None) -> int:
    """Return the version that an answer was given under: the one on screen, or else the latest."""
    latest = _stored_version(connection)
    return on_screen if on_screen and on_screen < latest else latest


def version_last_followed(workspace: Workspace, person_id: int) -> int | None:
    """Return the latest version under which someone has answered, if they have."""
    followed = select(func.max(label_events.c.guideline_id)).filter_by(person_id=person_id)
    with workspace.read(snapshot=False) as connection:
        version: int | None = connection.scalar(followed)
    return version


def offers_new_guideline(workspace: Workspace) -> bool:
    """Say whether this Sánh ships a guideline that the workspace has never had."""
    shipped = shipped_texts()
    return all(version.texts != shipped for version in list_guidelines(workspace))


def publish_guideline(
    workspace: Workspace, texts: Mapping[str, str], *, note: str, author: Person, based_on: int
) -> int:
    """Store the version after `based_on`, and return its number."""
    texts = {code: tidied(texts[code]) for code in LANGUAGES}
    note = display_text(note)
    if not any(texts.values()) or max(map(len, texts.values())) > LONGEST_TEXT:
        raise UserError(_("Write a guideline of 1 to {count:,} characters.", count=LONGEST_TEXT))
    if texts == current_guideline(workspace).texts:
        raise UserError(_("The text is the same as the current version. Edit it first."))
    if not 0 < len(note) <= LONGEST_NOTE:
        raise UserError(_("Say what changed, in at most {count} characters.", count=LONGEST_NOTE))
    with workspace.write() as connection:
        if (latest := _stored_version(connection)) != based_on:
            raise UserError(
                _(
                    "Version {version} was published while you were editing. Read it, then "
                    "confirm that your draft replaces it.",
                    version=latest,
                )
            )
        return _store(connection, latest + 1, texts, note=note, person_id=author.id)


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\0", "").strip()


def shipped_texts() -> dict[str, str]:
    return {
        code: tidied((_SHIPPED / f"{code}.md").read_text(encoding="utf-8")) for code in LANGUAGES
    }


def _store(
    connection: Connection,
    version: int,
    texts: Mapping[str, str],
    *,
    note: str,
    person_id: int | None,
) -> int:
    row = {"id": version, "note": note, "person_id": person_id, "created_at": time.time()}
    connection.execute(insert(guidelines).values(text_vi=texts["vi"], text_en=texts["en"], **row))
    return version
