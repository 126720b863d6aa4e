"""Turning a backup into a whole workspace in a folder of its own, ready to be put in place."""

import errno
import os
import shutil
import time
import zipfile
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import delete, select, update

from corpus.errors import Unavailable, UserError
from corpus.language import _
from corpus.upkeep.carrying_over import carry_over
from corpus.upkeep.checks import storage_faults
from corpus.workspace import DATABASE_FILE, Workspace
from corpus.workspace.backup_contents import (
    BACKUP_FOLDER,
    Fingerprint,
    entry_of,
    fingerprint,
    is_backup,
    own_files,
    read_note,
)
from corpus.workspace.opening import has_schema, refuse_newer, upgrade_schema
from db import schema
from db.tables.models import model_activations, models
from db.tables.work import jobs


def require_backup(path: Path) -> None:
    if not is_backup(path):
        raise _not_a_backup(path)


def unpack(backup: Path, folder: Path, present: Workspace) -> list[str]:
    """Fill `folder` from the backup, and return the models, releases and the like that it lacks.

    What the backup left out is taken from the present workspace or from other backups, but only
    where it is still the very same.
    """
    folder.mkdir()
    with closing(Workspace.in_file(folder)) as copy:
        left_out, made_at = _extract(backup, copy)
        upgrade_schema(copy)
        with copy.write() as connection:
            carry_over(connection, present, backup, made_at)
        lacking: set[str] = set()
        if left_out is None:
            left_out = _guess_left_out(copy, present, made_at)
            lacking = set(_model_folders(copy).values()) - set(map(entry_of, left_out))
        _require_room(folder, sum(size for size, _checksum in left_out.values()))
        others = {*backup.parent.glob("sanh-*.zip"), *(present.home / BACKUP_FOLDER).glob("*.zip")}
        lacking |= _gather(left_out, folder, present.home, sorted(others))
        _tidy_rows(copy, lacking, backup)
        return sorted(lacking)


def _not_a_backup(path: Path) -> UserError:
    return UserError(
        _("{path} is not a whole backup of Sánh. Choose another; nothing was changed.", path=path)
    )


def _require_room(folder: Path, size: int) -> None:
    """Ask for twice the size, since what is replaced is kept too."""
    if 2 * size > shutil.disk_usage(folder).free:
        raise UserError(
            _("Restoring needs {size} MB of free disk. Make room first.", size=size // 500_000 + 1)
        )


def _extract(backup: Path, copy: Workspace) -> tuple[dict[str, Fingerprint] | None, float]:
    """Extract and verify it. Return what it left out, None if it cannot say, and its time."""
    try:
        with zipfile.ZipFile(backup) as archive:
            _require_room(copy.home, sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                _extract_member(archive, member, copy.home)
            note, has_folders = read_note(archive), any("/" in n for n in archive.namelist())
        made_at = (copy.home / DATABASE_FILE).stat().st_mtime
        with copy.database.read() as connection:
            revision, faults = schema.stored_revision(connection), storage_faults(connection)
    except Exception as error:  # a damaged file raises whatever its parser does
        of_the_disk = getattr(error, "errno", None) not in (None, errno.EINVAL)
        if of_the_disk or isinstance(error, UserError):
            raise
        raise _not_a_backup(backup) from error
    left_out = note.left_out if note else {} if has_folders else None
    outside = [name for name in left_out or () if Path(name).anchor or ".." in Path(name).parts]
    if revision is None or faults or outside:
        raise _not_a_backup(backup)
    refuse_newer(revision)
    return left_out, made_at


def _extract_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> None:
    """Extract a file with its time, by which releases are listed."""
    changed_at = time.mktime((*member.date_time, 0, 0, -1))
    os.utime(archive.extract(member, folder), (changed_at, changed_at))


def _guess_left_out(copy: Workspace, present: Workspace, made_at: float) -> dict[str, Fingerprint]:
    """Find the present files that an old backup left out: its models, and what is older."""
    then, now = _model_folders(copy), {}
    if (present.home / "models").is_dir() and has_schema(present):
        with suppress(Unavailable):
            now = _model_folders(present)
    # A version that the present database knows as another model has taken over the folder.
    folders = set(then.values()) - {folder for key, folder in now.items() if key not in then}

    def was_there(name: str) -> bool:
        if name.startswith("models/"):
            return entry_of(name) in folders
        # A zip file rounds its times down to two seconds.
        return "/" in name and (present.home / name).stat().st_mtime <= made_at + 2

    return {n: fingerprint(present.home / n) for n in own_files(present.home) if was_there(n)}


def _model_folders(workspace: Workspace) -> dict[tuple[int, float], str]:
    """Return the folder of each model that has files, by its id and the moment of its making."""
    query = select(*models.c["id", "created_at", "name", "version"]).where(
        models.c.name != "entail"
    )
    with workspace.read() as connection:
        rows = connection.execute(query).all()
    return {(row.id, row.created_at): f"models/{row.name}-{row.version}" for row in rows}


def _gather(
    left_out: Mapping[str, Fingerprint], folder: Path, home: Path, backups: list[Path]
) -> set[str]:
    """Copy the files that were left out into `folder`, and return the entries found nowhere."""
    wanted = dict(left_out)
    for name, expected in left_out.items():
        if (home / name).is_file() and fingerprint(home / name) == expected:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(home / name, folder / name)
            del wanted[name]
    for other in backups if wanted else ():
        # Another backup that is damaged is only no help.
        with suppress(Exception), zipfile.ZipFile(other) as archive:
            for member in archive.infolist():
                if wanted.get(member.filename) == (member.file_size, member.CRC):
                    _extract_member(archive, member, folder)
                    del wanted[member.filename]
    lacking = set(map(entry_of, wanted))
    for entry in lacking:
        shutil.rmtree(folder / entry, ignore_errors=True)
    return lacking


def _tidy_rows(copy: Workspace, lacking: set[str], backup: Path) -> None:
    """Take the missing models out of use, and end the job that made the backup."""
    gone = [key[0] for key, folder in _model_folders(copy).items() if folder in lacking]
    with copy.write() as connection:
        connection.execute(delete(model_activations).where(model_activations.c.model_id.in_(gone)))
        making = update(jobs).where(jobs.c.kind == "backup", jobs.c.state == "running")
        connection.execute(
            making.values(state="done", result={"backup": backup.name}, ended_at=jobs.c.created_at)
        )
