"""Folders in the workspace for files on their way in or out."""

import secrets
import shutil
import time
from pathlib import Path


def scratch_folder(parent: Path, *, kept_days: int) -> Path:
    """Make a folder with a name that nobody can guess, and remove its old siblings."""
    for old in parent.glob("*"):
        if old.stat().st_mtime < time.time() - kept_days * 24 * 3600:
            shutil.rmtree(old, ignore_errors=True)
    folder = parent / secrets.token_hex(16)
    folder.mkdir(parents=True)
    return folder
