"""Copies of a workspace's latest backups, kept outside it so that they outlast its folder."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from corpus.language import _
from corpus.workspace.atomic import atomic_file

# It lies in the workspace, and under the workspace's token in the user's data folder.
_RECORD_FILE = ".spares.json"


class _Record(BaseModel):
    # A new workspace in the place of a lost one gets a new token, and so overwrites nothing.
    token: str
    home: Path
    folder: Path


def data_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("SANH_DATA") or user_data_path("sanh", appauthor=False))


def spare_folder(home: Path) -> Path | None:
    """Return the folder of this workspace's copies, if it has any."""
    own = _record_of(home)
    return own.folder if own else None


def keep_spare(home: Path, backup: Path, *, parent: str) -> None:
    """Copy a backup in place of the last one of its kind: into `parent`, or the data folder."""
    token = own.token if (own := _record_of(home)) else f"{home.name}-{secrets.token_hex(4)}"
    folder = (Path(parent).expanduser().resolve() if parent else data_folder()) / token
    # Not its parents: a folder that is missing may be a disk that is not plugged in.
    folder.mkdir(mode=0o700, parents=not parent, exist_ok=True)
    older = set(folder.glob(f"sanh-*-{backup.stem.rpartition('-')[2]}.zip"))
    with atomic_file(folder / backup.name) as draft:
        shutil.copy2(backup, draft)
    _write(_Record(token=token, home=home, folder=folder))
    for path in older - {folder / backup.name}:
        path.unlink()


def spares_of_lost_workspaces() -> list[tuple[Path, Path]]:
    """Return each workspace that is gone with its latest backup, the newest first."""
    found = [(one.home, newest) for one in _lost() if (newest := _newest(one.folder))]
    return sorted(found, key=lambda both: both[1].name, reverse=True)


def lost_workspace_hint(home: Path) -> str:
    """Say how to bring a lost workspace back into `home`, or nothing if none is lost."""
    lost = sorted(spares_of_lost_workspaces(), key=lambda both: both[0] != home)
    if not lost:
        return ""
    return _(
        "The workspace in {old} is gone, but a backup of it was kept. To bring it back, stop Sánh "
        'and run: sanh --home "{home}" restore "{backup}"',
        old=lost[0][0],
        home=home,
        backup=lost[0][1],
    )


def adopt_spares(home: Path, restored: Path) -> None:
    """Let the workspace in `home` go on with a lost one's copies, if it is restored from one."""
    for one in _lost():
        if restored.resolve().parent == one.folder and not _record_of(home):
            _write(one.model_copy(update={"home": home}))


def _lost() -> list[_Record]:
    noted = filter(None, map(_read, data_folder().glob(f"*/{_RECORD_FILE}")))
    return [one for one in noted if not (own := _record_of(one.home)) or own.token != one.token]


def _newest(folder: Path) -> Path | None:
    return max(folder.glob("sanh-*.zip"), default=None)


def _record_of(home: Path) -> _Record | None:
    """Return the workspace's own record. A copy of its folder has the file, but not its own."""
    noted = _read(home / _RECORD_FILE)
    return noted if noted and noted.home == home else None


def _read(path: Path) -> _Record | None:
    with suppress(OSError, ValidationError):
        return _Record.model_validate_json(path.read_bytes())
    return None


def _write(spares: _Record) -> None:
    for folder in (spares.home, data_folder() / spares.token):
        with atomic_file(folder / _RECORD_FILE) as draft:
            draft.write_text(spares.model_dump_json(), encoding="utf-8")
