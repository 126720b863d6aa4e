"""Hidden folders for work in progress, and clearing away those that killed work left."""

import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".sanh-"
_LOCK = "in-use"
_SECONDS_TO_LOCK, _SECONDS_WITHOUT_LOCK = 0.5, 3600


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """Yield an empty folder inside `parent`, on its file system, that goes when the block ends."""
    for other in parent.glob(f"{_PREFIX}{'[0-9a-f]' * 12}"):
        _remove_if_abandoned(other)
    stage = parent / f"{_PREFIX}{uuid.uuid4().hex[:12]}"
    try:
        (stage / "work").mkdir(parents=True)
        # The system releases it when its process dies, which is how a leftover is known.
        with FileLock(stage / _LOCK):
            yield stage / "work"
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def is_staging(path: Path) -> bool:
    return any(part.startswith(_PREFIX) for part in path.parts)


def clear_leftovers(home: Path) -> None:
    """Remove the staging folders of killed work from a workspace and its folders."""
    for path in [*home.glob(f"{_PREFIX}*"), *home.glob(f"*/{_PREFIX}*")]:
        _remove_if_abandoned(path)


def _remove_if_abandoned(stage: Path) -> None:
    with suppress(OSError):  # which filelock's Timeout is too
        age, locked = time.time() - stage.stat().st_mtime, (stage / _LOCK).exists()
        if age > (_SECONDS_TO_LOCK if locked else _SECONDS_WITHOUT_LOCK):
            if locked:
                FileLock(stage / _LOCK).acquire(blocking=False).lock.release()
            shutil.rmtree(stage)
