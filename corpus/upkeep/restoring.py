"""Putting a backup back, and moving a workspace to PostgreSQL."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from corpus.errors import Unavailable, UserError
from corpus.language import _
from corpus.pairs.takedowns import note_takedowns
from corpus.records import Progress, no_progress
from corpus.upkeep.unpacking import require_backup, unpack
from corpus.workspace import DATABASE_FILE, MOVED_FILE, Workspace, postgres_database
from corpus.workspace.atomic import moving
from corpus.workspace.backup_contents import BACKUP_FOLDER, own_entries
from corpus.workspace.backups import back_up, time_stamp
from corpus.workspace.batches import batch_lock, no_other_batch
from corpus.workspace.opening import has_schema
from corpus.workspace.settings import SETTINGS_FILE
from corpus.workspace.spares import adopt_spares
from corpus.workspace.staging import staging_folder
from db.transfer import NotEmpty, copy_database, load_snapshot

# These go if the backup does not have them. Any other file may be the user's own, and stays.
_MADE_BY_SANH = (SETTINGS_FILE, "models", "releases", "evaluations")


@dataclass(frozen=True)
class Restored:
    # A backup of what was replaced or, if none could be made, a folder with those files.
    previous: Path | None
    # The models, releases and the like that the backup left out, and that were found nowhere.
    lacking: list[str]


def restore(home: Path, backup: Path, *, progress: Progress = no_progress) -> Restored:
    """Make the workspace what it was when the backup was made, keeping what that replaces."""
    require_backup(backup)
    with closing(Workspace.at(home)) as workspace:
        workspace.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with (
            workspace.reporting_faults(),
            workspace.serving(),
            batch_lock(workspace, progress),
            staging_folder(workspace.home) as stage,
        ):
            progress(_("Unpacking the backup"), 0, 0)
            lacking = unpack(backup, stage / "new", workspace)
            progress(_("Copying the workspace"), 0, 0)
            kept = _back_up_if_sound(workspace)
            aside = workspace.home / BACKUP_FOLDER / f"replaced-{time_stamp()}"
            _put_in_place(stage / "new", workspace, stage / "old" if kept else aside, bool(kept))
            adopt_spares(workspace.home, backup)
            note_takedowns(workspace)
    return Restored(kept or (aside if aside.exists() else None), lacking)


def _back_up_if_sound(workspace: Workspace) -> Path | None:
    if not has_schema(workspace):
        return None
    # A damaged SQLite file can be moved aside instead, which PostgreSQL's tables cannot.
    with suppress(*([Unavailable] if workspace.database.file else [])):
        return back_up(workspace, occasion="restore")
    return None


def _put_in_place(new: Path, workspace: Workspace, aside: Path, database_is_sound: bool) -> None:
    """Exchange the files, then the database. If that fails, the files go back."""
    home, arriving = workspace.home, [entry.name for entry in own_entries(new)]
    leaving = [name for name in {*arriving, *_MADE_BY_SANH} if (home / name).exists()]
    if workspace.database.file and not database_is_sound:
        workspace.close()
        leaving += [part.name for part in home.glob(f"{DATABASE_FILE}*")]
    if leaving:
        aside.mkdir(parents=True)
    moves = [(home / n, aside / n) for n in leaving] + [(new / n, home / n) for n in arriving]
    with moving(moves):
        try:
            load_snapshot(new / DATABASE_FILE, workspace.database)
        except NotEmpty:
            raise _not_empty() from None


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
