"""Backups: one zip file with a snapshot of the database and the workspace's own files."""

import sqlite3
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from pydantic import Field
from sqlalchemy import select

from corpus.errors import Unavailable, UserError
from corpus.language import _
from corpus.workspace import DATABASE_FILE, Workspace
from corpus.workspace.atomic import atomic_file
from corpus.workspace.settings import Section
from db.tables.labelling import label_events
from db.tables.work import batches
from db.transfer import save_snapshot

Occasion = Literal["manual", "automatic", "upgrade", "restore"]

BACKUP_FOLDER = "backups"
# What a workspace makes again by itself.
_LEFT_OUT = (BACKUP_FOLDER, "uploads", ".*", "*.db", "*.db-*", "*.lock", "*.log*", "*.zip")


class BackupSettings(Section):
    section = "backups"

    # Zero turns automatic backups off.
    every_hours: float = Field(default=2, ge=0)
    keep: int = Field(default=12, ge=1)


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: float
    size: int

    @property
    def occasion(self) -> str:
        return self.path.stem.rpartition("-")[2]


def back_up(
    workspace: Workspace, *, occasion: Occasion = "manual", target: Path | None = None
) -> Path:
    """Only a manual backup takes the folders too: models and releases are large and fixed."""
    if target is None or target.is_dir():
        now = time.time()
        name = f"{time.strftime('%Y%m%d-%H%M%S', time.localtime(now))}.{int(now % 1 * 1000):03}"
        target = (target or workspace.home / BACKUP_FOLDER) / f"sanh-{name}-{occasion}.zip"
    elif target.exists() and not _is_backup(target):
        raise UserError(_("{path} exists, and is no backup. Choose another name.", path=target))
    with atomic_file(target) as draft:
        snapshot = draft.with_name(f"{draft.name}.db")
        try:
            with workspace.reporting_faults():
                save_snapshot(workspace.database, snapshot)
        except sqlite3.DatabaseError as error:
            raise Unavailable(
                _(
                    "The backup failed: {cause}. Check that the disk has room, and run "
                    "`sanh check`.",
                    cause=error,
                )
            ) from error
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(snapshot, DATABASE_FILE)
            for path in _own_files(workspace.home, folders=occasion == "manual"):
                archive.write(path, path.relative_to(workspace.home))
    return target


def _is_backup(path: Path) -> bool:
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return DATABASE_FILE in archive.namelist()


def list_backups(home: Path) -> list[Backup]:
    """The newest first."""
    found = ((path, path.stat()) for path in (home / BACKUP_FOLDER).glob("sanh-*.zip"))
    backups = (Backup(path, stat.st_mtime, stat.st_size) for path, stat in found)
    return sorted(backups, key=lambda backup: (backup.made_at, backup.path), reverse=True)


def backup_is_due(workspace: Workspace) -> bool:
    """Not while nothing changes, or an idle week would rotate the older backups away."""
    hours = BackupSettings.load(workspace).every_hours
    latest = max((backup.made_at for backup in list_backups(workspace.home)), default=0)
    if not hours or time.time() - latest < hours * 3600:
        return False
    with workspace.read() as connection:
        return any(
            (connection.scalar(select(at).order_by(at.table.c.id.desc()).limit(1)) or 0) > latest
            for at in (label_events.c.at, batches.c.started_at)
        )


def rotate_backups(workspace: Workspace) -> None:
    """Remove the oldest automatic backups. The others stay until somebody deletes them."""
    automatic = [b for b in list_backups(workspace.home) if b.occasion == "automatic"]
    for backup in automatic[BackupSettings.load(workspace).keep :]:
        backup.path.unlink()


def _own_files(home: Path, *, folders: bool) -> Iterator[Path]:
    for entry in sorted(home.glob("*")):
        if any(fnmatch(entry.name, pattern) for pattern in _LEFT_OUT):
            continue
        if entry.is_file():
            yield entry
        elif folders:
            for path in sorted(entry.rglob("*")):
                if path.is_file() and ".sanh-" not in str(path.relative_to(home)):
                    yield path
