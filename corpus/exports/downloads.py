"""Exports that are fetched over HTTP. A folder travels as a zip."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus.errors import NotFound
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.scratch import scratch_folder


@contextmanager
def download_folder(workspace: Workspace) -> Iterator[Path]:
    """Yield a folder for one download. Its name is the token that `find_download` takes."""
    folder = scratch_folder(workspace.home / "downloads", kept_days=1)
    try:
        yield folder
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def zipped(folder: Path, into: Path) -> Path:
    return Path(shutil.make_archive(str(into / folder.name), "zip", folder.parent, folder.name))


def find_download(workspace: Workspace, token: str) -> Path:
    for path in (workspace.home / "downloads" / token).glob("*"):
        return path
    raise NotFound(_("That file is gone: exports are kept for a day. Prepare it again."))
