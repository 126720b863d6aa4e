"""Putting a backup back, and moving a workspace to PostgreSQL."""

import shutil
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from corpus.errors import Unavailable, UserError
from corpus.language import _
from corpus.records import Progress, no_progress
from corpus.upkeep.checks import storage_faults
from corpus.workspace import DATABASE_FILE, MOVED_FILE, Workspace, postgres_database
from corpus.workspace.backups import BACKUP_FOLDER, back_up
from corpus.workspace.batches import no_other_batch
from corpus.workspace.opening import refuse_newer
from db import schema
from db.engine import Database, sqlite_url
from db.transfer import NotEmpty, copy_database, load_snapshot


def restore(home: Path, backup: Path) -> Path | None:
    """Make the workspace what the backup holds. Returns where its data until now was kept."""
    with closing(Workspace.at(home)) as workspace, _open_backup(backup) as archive:
        workspace.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with (
            workspace.reporting_faults(),
            workspace.serving(),
            tempfile.TemporaryDirectory(dir=workspace.home, prefix=".restore-") as scratch,
        ):
            unpacked = Path(scratch)
            _unpack(archive, unpacked)
            kept = _keep_present_data(workspace)
            try:
                load_snapshot(unpacked / DATABASE_FILE, workspace.database)
            except NotEmpty:
                raise _not_empty() from None
            ignore = shutil.ignore_patterns(f"{DATABASE_FILE}*")
            shutil.copytree(unpacked, workspace.home, ignore=ignore, dirs_exist_ok=True)
    return kept


def move_to_postgres(
    workspace: Workspace, address: str, *, progress: Progress = no_progress
) -> dict[str, int]:
    """Copy every row, then retire the SQLite file, so that nobody labels into it by mistake."""
    file = workspace.database.file
    if file is None:
        raise UserError(_("SANH_DB is set, so this is no SQLite workspace. Unset it first."))
    with (
        closing(postgres_database(address)) as target,
        workspace.serving(),
        no_other_batch(workspace, progress),
    ):
        try:
            # Holding the write lock keeps anything from arriving after the snapshot.
            with workspace.write():
                copied = copy_database(
                    workspace.database,
                    target,
                    lambda table: progress(_("Copying {table}", table=table), 0, 0),
                )
        except NotEmpty:
            raise _not_empty() from None
        workspace.close()
        file.replace(file.with_name(MOVED_FILE))
    return copied


def _not_empty() -> UserError:
    return UserError(
        _("That PostgreSQL database has tables already. Create an empty one, and name that.")
    )


def _not_a_backup(path: object) -> UserError:
    return UserError(
        _("{path} is not a whole backup of Sánh. Choose another; nothing was changed.", path=path)
    )


def _open_backup(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise _not_a_backup(path) from None


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    if DATABASE_FILE not in archive.namelist():
        raise _not_a_backup(archive.filename)
    needed = 2 * sum(member.file_size for member in archive.infolist())
    if needed > shutil.disk_usage(folder).free:
        raise UserError(
            _("Restoring needs {size} MB of free disk. Make room first.", size=needed // 10**6 + 1)
        )
    try:
        archive.extractall(folder)
        copy = Workspace(folder, Database(sqlite_url(folder / DATABASE_FILE)))
        with closing(copy), copy.read() as connection:
            revision = schema.stored_revision(connection)
            faults = storage_faults(connection)
    except (zipfile.BadZipFile, zlib.error, Unavailable):
        raise _not_a_backup(archive.filename) from None
    if revision is None or faults:
        raise _not_a_backup(archive.filename)
    refuse_newer(revision)


def _keep_present_data(workspace: Workspace) -> Path | None:
    file = workspace.database.file
    if file is None or not file.exists():
        return None
    try:
        return back_up(workspace, occasion="restore")
    except Unavailable:
        workspace.close()
        aside = workspace.home / BACKUP_FOLDER / time.strftime("damaged-%Y%m%d-%H%M%S")
        aside.mkdir(parents=True, exist_ok=True)
        for part in list(workspace.home.glob(f"{DATABASE_FILE}*")):
            part.replace(aside / part.name)
        return aside
