"""Opening a workspace, and upgrading one that an older version wrote."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from corpus.errors import NotFound, Unavailable, UserError
from corpus.language import _
from corpus.workspace import Workspace, full_disk
from corpus.workspace.backup_contents import BACKUP_FOLDER
from corpus.workspace.backups import back_up
from corpus.workspace.spares import lost_workspace_hint
from db import schema
from db.engine import Database, sqlite_url
from db.transfer import copy_unwritable_file


class ReadOnlyWorkspace(Workspace):
    """A workspace on a disk that cannot be written, read through a copy of its database.

    SQLite needs to write beside a file even to read it, and an older format must be upgraded.
    """

    def __init__(self, home: Path, file: Path) -> None:
        self._folder = TemporaryDirectory(prefix="sanh-")
        copy = Workspace.in_file(Path(self._folder.name))
        with copy.reporting_faults():
            copy_unwritable_file(file, copy.home / file.name)
        upgrade_schema(copy)
        super().__init__(home, copy.database)

    def write(self, *, flush: bool = True, lane: str = "write") -> NoReturn:
        raise UserError(
            _(
                "{home} is read-only. Copy the workspace to a folder that you can write to.",
                home=self.home,
            )
        )

    def close(self) -> None:
        super().close()
        self._folder.cleanup()


class _OnFullDisk(Workspace):
    """A workspace that can only be read, for a backup or an export to another disk."""

    def write(self, *, flush: bool = True, lane: str = "write") -> NoReturn:
        raise full_disk()

    def exclusive(self, name: str, refusal: str) -> NoReturn:
        """Refuse a server too, which would stay read-only after room is made."""
        raise full_disk()


def open_home(home: Path, *, create: bool = False) -> Workspace:
    """Open the workspace in `home`, migrating it if it is from an older version."""
    workspace = Workspace.at(home)
    file = workspace.database.file
    if file and file.exists():
        _refuse_emptied(file)
        if not os.access(workspace.home, os.W_OK):
            return ReadOnlyWorkspace(workspace.home, file)
        # SQLite makes files beside a database even to read it, unless somebody has it open.
        log = Path(f"{file}-wal")
        if workspace.disk_is_full() and not (log.exists() and log.stat().st_size):
            workspace = _OnFullDisk(workspace.home, Database(sqlite_url(file), unchanging=True))
    elif file and not create:
        raise _missing(workspace.home)
    if create:
        workspace.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    revision = _revision(workspace)
    if revision is None and not create:
        raise _missing(workspace.home)
    if revision is None:
        upgrade_schema(workspace)
    elif revision != schema.known_revisions()[-1]:
        refuse_newer(revision)
        refusal = _(
            "This workspace must be upgraded, but an older Sánh is running on it. "
            "Stop that one, then try again."
        )
        with workspace.exclusive("server", refusal):
            back_up(workspace, occasion="upgrade")
            upgrade_schema(workspace)
    return workspace


def _missing(home: Path) -> NotFound:
    message = _(
        "There is no workspace in {home}. Name yours with --home, or start one with "
        "`sanh serve`, `sanh crawl` or `sanh import`.",
        home=home,
    )
    return NotFound(f"{message}\n{lost_workspace_hint(home)}".strip())


def has_schema(workspace: Workspace) -> bool:
    """Say whether there is a database with Sánh's tables, without creating or changing a file."""
    file = workspace.database.file
    if file is None:
        return _revision(workspace) is not None
    try:
        return file.exists() and file.stat().st_size > 0 and _revision(workspace) is not None
    except Unavailable:
        return False


def _revision(workspace: Workspace) -> str | None:
    with workspace.read() as connection:
        return schema.stored_revision(connection)


def _refuse_emptied(file: Path) -> None:
    """Refuse a file of no bytes, which SQLite would take for a new database."""
    if file.stat().st_size == 0:
        time.sleep(1)  # another command may be creating it just now
    if file.stat().st_size == 0:
        raise UserError(
            _(
                "{file} is empty, so the workspace's data is gone from it. Bring a backup back "
                "with `sanh restore FILE`; those that Sánh made are in {folder}. To start afresh "
                "instead, delete the empty file.",
                file=file,
                folder=file.with_name(BACKUP_FOLDER),
            )
        )


def refuse_newer(revision: str) -> None:
    if revision not in schema.known_revisions():
        raise UserError(
            _(
                "This workspace was written by a newer Sánh (format {revision}). "
                "Upgrade Sánh to open it; nothing was changed.",
                revision=revision,
            )
        )


def upgrade_schema(workspace: Workspace) -> None:
    """Bring the database to the newest format in one transaction, without a backup."""
    revision = _revision(workspace)
    if revision == schema.known_revisions()[-1]:
        return
    if revision is not None:
        refuse_newer(revision)
    try:
        with workspace.reporting_faults(), workspace.database.write(foreign_keys=False) as writer:
            schema.upgrade(writer)
    except schema.DataLoss as lost:
        raise UserError(
            _(
                "The upgrade was stopped, because it would have damaged: {names}. Nothing was "
                "changed. Go on with the older Sánh, and report this to its developers.",
                names=lost,
            )
        ) from None
