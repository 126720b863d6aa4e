"""Files that people upload, put on disk for the readers, which all take a path."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from streamlit.runtime.uploaded_file_manager import UploadedFile

from corpus.errors import UserError
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.scratch import scratch_folder

_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"|?*]')
_NAME_CHARACTERS = 80  # at up to three bytes each, within every file system's limit


def keep_upload(workspace: Workspace, upload: UploadedFile) -> Path:
    """Save `upload` under its own name for a job to read. It is removed after two days."""
    path = scratch_folder(workspace.home / "uploads", kept_days=2) / _file_name(upload.name)
    path.write_bytes(upload.getbuffer())
    return path


def keep_uploads(workspace: Workspace, uploads: Sequence[UploadedFile]) -> Path:
    """The one file, or a folder that holds them all."""
    first = keep_upload(workspace, uploads[0])
    if len(uploads) == 1:
        return first
    folder = first.parent / f"{first.stem}+{len(uploads) - 1}"
    folder.mkdir()
    first.rename(folder / first.name)
    for upload in uploads[1:]:
        path = folder / _file_name(upload.name)
        if path.exists():
            raise UserError(_("Two files are called {name}. Rename one.", name=path.name))
        path.write_bytes(upload.getbuffer())
    return folder


@contextmanager
def saved_upload(workspace: Workspace, upload: UploadedFile) -> Iterator[Path]:
    """`upload` as a file that lasts as long as the `with` block."""
    path = keep_upload(workspace, upload)
    try:
        yield path
    finally:
        shutil.rmtree(path.parent, ignore_errors=True)


def _file_name(sent: str) -> str:
    # The browser chooses the name. Windows' rules split on both kinds of slash.
    name = _NOT_IN_A_FILE_NAME.sub("_", PureWindowsPath(sent).name)
    return name[-_NAME_CHARACTERS:].strip(". ") or "upload"
