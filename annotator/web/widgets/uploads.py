"""Files that people upload, put on disk for the readers, which all take a path."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from annotator.operations.imports import new_upload_folder
from annotator.web.visit import Visit
from corpus.errors import UserError
from corpus.language import _

_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"|?*]')
_NAME_CHARACTERS = 80  # at up to three bytes each, within every file system's limit


def keep_uploads(visit: Visit, uploads: Sequence[UploadedFile]) -> Path:
    """Save the uploads for a job to read, and return the one file or a folder of them all.

    The same uploads keep the same path, by which a second press is known to ask for the same job.
    """
    kept: dict[tuple[str, ...], Path] = st.session_state.setdefault("uploads.kept", {})
    key = tuple(upload.file_id for upload in uploads)
    if key not in kept or not kept[key].exists():
        kept[key] = _save(visit, uploads)
    return kept[key]


def _save(visit: Visit, uploads: Sequence[UploadedFile]) -> Path:
    first = new_upload_folder(visit.call) / _file_name(uploads[0].name)
    first.write_bytes(uploads[0].getbuffer())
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
def saved_upload(visit: Visit, upload: UploadedFile) -> Iterator[Path]:
    """Yield `upload` as a file that lasts as long as the `with` block."""
    path = _save(visit, [upload])
    try:
        yield path
    finally:
        shutil.rmtree(path.parent, ignore_errors=True)


def _file_name(sent: str) -> str:
    # The browser chooses the name. Windows' rules split on both kinds of slash.
    name = _NOT_IN_A_FILE_NAME.sub("_", PureWindowsPath(sent).name)
    return name[-_NAME_CHARACTERS:].strip(". ") or "upload"
