"""Backups: one zip file with a snapshot of the database and the workspace's own files."""

import time
import zipfile
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field
from sqlalchemy import func, select

from corpus.errors import UserError
from corpus.language import _
from corpus.workspace import DATABASE_FILE, Workspace
from corpus.workspace.atomic import atomic_file
from corpus.workspace.backup_contents import (
    BACKUP_FOLDER,
    NOTE_FILE,
    BackupNote,
    entry_of,
    fingerprint,
    is_backup,
    own_files,
    read_note,
)
from corpus.workspace.batches import visible
from corpus.workspace.settings import Section
from corpus.workspace.spares import keep_spare
from db.tables.labelling import label_events, votes
from db.tables.pairs import pairs
from db.tables.work import batches
from db.transfer import save_snapshot

Occasion = Literal["manual", "automatic", "upgrade", "restore"]
# The others leave the folders out, since models and releases are large and never change.
_WITH_FOLDERS: tuple[Occasion, ...] = ("manual", "restore")


class BackupSettings(Section):
    section = "backups"

    # Zero turns automatic backups off.
    every_hours: float = Field(default=2, ge=0)
    keep: int = Field(default=12, ge=1)
    # The folder for a copy of the latest backups. By default the user's data folder.
    copy_to: str = ""


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: float
    size: int

    @property
    def occasion(self) -> str:
        return self.path.stem.rpartition("-")[2]


@dataclass(frozen=True)
class Holdings:
    """What is in a backup. One from version 0.1 did not count its pairs and labels."""

    pairs: int | None
    labels: int | None
    models: list[str]
    releases: list[str]
    leaves_out: bool


def time_stamp() -> str:
    return f"{datetime.now().astimezone():%Y%m%d-%H%M%S.%f}"[:-3]


def back_up(
    workspace: Workspace, *, occasion: Occasion = "manual", target: Path | None = None
) -> Path:
    """Write a backup to the file or into the folder `target`, and return its path."""
    if target is None or target.is_dir():
        folder = target or workspace.home / BACKUP_FOLDER
        target = folder / f"sanh-{time_stamp()}-{occasion}.zip"
    elif target.exists() and not (target.suffix.lower() == ".zip" and is_backup(target)):
        raise UserError(_("{path} exists, and is no backup. Choose another name.", path=target))
    with atomic_file(target) as draft:
        snapshot = draft.with_name(f"{draft.name}.snapshot") / DATABASE_FILE
        snapshot.parent.mkdir()
        with workspace.reporting_faults():
            save_snapshot(workspace.database, snapshot)
        _pack(draft, snapshot, workspace.home, folders=occasion in _WITH_FOLDERS)
        snapshot.unlink()
    return target


def copy_outside(workspace: Workspace, backup: Path) -> list[str]:
    """Keep a copy of the backup outside the workspace. Return a warning if that fails."""
    try:
        keep_spare(workspace.home, backup, parent=BackupSettings.load(workspace).copy_to)
    except (OSError, UserError) as error:
        warning = _(
            "The backup was made, but no copy of it could be kept outside the workspace ({cause}). "
            "Check the folder for copies on the page Backups.",
            cause=error,
        )
        return [warning]
    return []


def _pack(target: Path, snapshot: Path, home: Path, *, folders: bool) -> None:
    left_out = {}
    with zipfile.ZipFile(
        target, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        archive.write(snapshot, DATABASE_FILE)
        for name in own_files(home):
            if folders or "/" not in name:
                archive.write(home / name, name)
            else:
                left_out[name] = fingerprint(home / name)
        with closing(Workspace.in_file(snapshot.parent)) as copy, copy.read() as connection:
            pair_count, label_count = (
                connection.scalars(select(func.count()).where(visible(table))).one()
                for table in (pairs, votes)
            )
        note = BackupNote(pairs=pair_count, labels=label_count, left_out=left_out)
        archive.writestr(NOTE_FILE, note.model_dump_json())


def holdings(backup: Backup) -> Holdings | None:
    """Say what a backup holds, or return None if its list of contents is damaged."""
    try:
        with zipfile.ZipFile(backup.path) as archive:
            note, entries = read_note(archive), sorted(set(map(entry_of, archive.namelist())))
    except Exception:  # a damaged zip file raises many kinds
        return None
    models, releases = (
        [entry.removeprefix(folder) for entry in entries if entry.startswith(folder)]
        for folder in ("models/", "releases/")
    )
    if note is None:
        return Holdings(None, None, models, releases, backup.occasion != "manual")
    return Holdings(note.pairs, note.labels, models, releases, bool(note.left_out))


def list_backups(home: Path) -> list[Backup]:
    """Return the backups in the workspace's own folder, the newest first."""
    return backups_in(home / BACKUP_FOLDER)


def backups_in(folder: Path) -> list[Backup]:
    found = ((path, path.stat()) for path in folder.glob("sanh-*.zip"))
    backups = (Backup(path, stat.st_mtime, stat.st_size) for path, stat in found)
    return sorted(backups, key=lambda backup: (backup.made_at, backup.path), reverse=True)


def backup_is_due(workspace: Workspace) -> bool:
    """Say whether to back up now. Not while idle, or a quiet week would rotate the rest away."""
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
