"""Files and folders that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus.errors import UserError
from corpus.language import _
from corpus.workspace import DATABASE_FILE
from corpus.workspace.staging import staging_folder


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it replaces `path` when the block succeeds."""
    if path.name.lower().startswith(DATABASE_FILE) and path.exists():
        raise UserError(_("{path} is the workspace's database. Choose another name.", path=path))
    if path.is_dir():
        raise UserError(_("{path} is a folder. Give the name of a file.", path=path))
    with _staging(path) as stage:
        yield stage / path.name
        _flush(stage)
        (stage / path.name).replace(path)


@contextmanager
def atomic_folder(path: Path, *, replacing: str | None = None) -> Iterator[Path]:
    """Yield a folder to fill; its contents move into `path` when the block succeeds.

    Entries of `path` with the same names go, and so do those that match the pattern `replacing`.
    Anything else there stays.
    """
    if path.exists() and not path.is_dir():
        raise UserError(_("{path} is a file. Give the name of a folder.", path=path))
    with _staging(path, inside=path.is_dir()) as stage:
        new, old = stage / "new", stage / "old"
        new.mkdir()
        yield new
        _flush(new)
        if not path.exists():
            new.rename(path)
            return
        old.mkdir()
        arriving = [entry.name for entry in new.iterdir()]
        stale = {entry.name for entry in path.glob(replacing)} if replacing else set()
        moves = [(path / n, old / n) for n in sorted(stale.union(arriving)) if (path / n).exists()]
        with moving(moves + [(new / name, path / name) for name in arriving]):
            pass


def _flush(folder: Path) -> None:
    """Write the files to the disk, so that a power cut cannot leave a name without contents."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


@contextmanager
def moving(moves: list[tuple[Path, Path]]) -> Iterator[None]:
    """Rename each source to its target, and all of them back if that or the block fails."""
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
        yield
    except BaseException:
        for source, target in reversed(done):
            target.replace(source)
        raise


@contextmanager
def _staging(path: Path, *, inside: bool = False) -> Iterator[Path]:
    # Beside the target, because a rename is atomic only within one file system.
    try:
        with staging_folder(path if inside else path.parent) as stage:
            yield stage
    except OSError as error:
        raise UserError(
            _(
                "Cannot write {path}: {cause}. Close it if another program has it open, or "
                "choose another place.",
                path=path,
                cause=error.strerror or error,
            )
        ) from error
