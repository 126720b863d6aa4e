"""What a backup holds: which of the workspace's files, and its own note of the rest."""

import zipfile
import zlib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from pydantic import BaseModel

from corpus.workspace import DATABASE_FILE
from corpus.workspace.staging import is_staging

BACKUP_FOLDER = "backups"
NOTE_FILE = ".backup.json"
# What a workspace makes again by itself, or what is true only of this computer.
_NEVER_KEPT = (
    *(BACKUP_FOLDER, "uploads", "downloads", "address.txt"),
    *(".*", "*.db", "*.db-*", "*.lock", "*.log*", "*.zip"),
)

# A file's size and CRC-32, which a zip file also lists for each of its members.
Fingerprint = tuple[int, int]


class BackupNote(BaseModel):
    """What a backup says of itself. Those of version 0.1 have none."""

    pairs: int
    labels: int
    left_out: dict[str, Fingerprint]


def read_note(archive: zipfile.ZipFile) -> BackupNote | None:
    if NOTE_FILE in archive.namelist():
        return BackupNote.model_validate_json(archive.read(NOTE_FILE))
    return None


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return DATABASE_FILE in archive.namelist()
    except Exception:  # a damaged zip file raises many kinds
        return False


def own_entries(home: Path) -> list[Path]:
    """Return the files and folders in `home` that belong in a backup, beside the database."""
    found = sorted(home.glob("*"))
    return [one for one in found if not any(fnmatch(one.name, kind) for kind in _NEVER_KEPT)]


def own_files(home: Path) -> Iterator[str]:
    """Yield each file among or inside `own_entries`, by the name that it has in a backup."""
    for entry in own_entries(home):
        for path in [entry, *sorted(entry.rglob("*"))]:
            is_own = path.is_file() and not is_staging(path.relative_to(home))
            # Each backup would otherwise hold all those that the lead keeps in a folder here.
            if is_own and not is_backup(path):
                yield path.relative_to(home).as_posix()


def entry_of(name: str) -> str:
    """Return the model, release or the like that a file is part of, such as `models/svm-1`."""
    return "/".join(name.split("/")[:2])


def fingerprint(path: Path) -> Fingerprint:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
        return file.tell(), checksum
