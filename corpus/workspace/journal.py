"""Journals of the changes that a restore must not roll back, such as a takedown.

They lie beside the backups and beside their copies, because a restore often follows the loss of
the database. `corpus.upkeep.carrying_over` applies them.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from corpus.workspace import Workspace
from corpus.workspace.backup_contents import BACKUP_FOLDER
from corpus.workspace.spares import spare_folder

Entry = TypeVar("Entry")


class Journal(Generic[Entry]):
    """A file that only grows, with one entry on each line as JSON."""

    def __init__(self, file_name: str, entry_type: type[Entry]) -> None:
        self._file_name, self._json = file_name, TypeAdapter(entry_type)

    def append(self, workspace: Workspace, entry: Entry) -> None:
        """Add an entry for a change that is committed. A folder that fails is passed over."""
        for folder in filter(None, (workspace.home / BACKUP_FOLDER, spare_folder(workspace.home))):
            with suppress(OSError), FileLock(workspace.home / "journal.lock"):
                folder.mkdir(exist_ok=True)
                with (folder / self._file_name).open("ab", buffering=0) as file:
                    # The line break comes first, in case a power cut left the last line short.
                    file.write(b"\n" + self._json.dump_json(entry))
                    os.fsync(file.fileno())

    def read(self, folders: Iterable[Path]) -> list[Entry]:
        """Return the entries that are whole in these folders of backups."""
        entries = []
        for folder in folders:
            with suppress(OSError), (folder / self._file_name).open("rb") as file:
                for line in file:
                    with suppress(ValidationError):
                        entries.append(self._json.validate_json(line))
        return entries
