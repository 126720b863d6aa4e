"""Exports that are fetched over HTTP. A folder travels as a zip."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus.errors import NotFound
from corpus.language import _
from corpus.workspace import Workspace
from corpus.workspace.scratch import scratch_folder

_PAIR_IDS = ".pairs.json"


@contextmanager
def download_folder(workspace: Workspace) -> Iterator[Path]:
    """Yield a folder for one download. Its name is the token that `find_download` takes."""
    folder = scratch_folder(workspace.home / "downloads", kept_days=1)
    try:
        yield folder
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def discard_downloads(workspace: Workspace) -> None:
    """Remove the prepared files, which may hold pairs that have been withheld since."""
    shutil.rmtree(workspace.home / "downloads", ignore_errors=True)


def zipped(folder: Path, into: Path) -> Path:
    return Path(shutil.make_archive(str(into / folder.name), "zip", folder.parent, folder.name))


def find_download(workspace: Workspace, token: str) -> Path:
    for path in (workspace.home / "downloads" / token).glob("[!.]*"):
        return path
    raise NotFound(
        _(
            "That file is gone: an export is kept for a day, or until a source is removed or an "
            "import is undone. Prepare it again."
        )
    )


def list_labelled_pairs(download: Path, pair_ids: Iterable[int]) -> None:
    """Keep beside a download the pairs whose labels it shows, since anyone may fetch it later."""
    download.with_name(_PAIR_IDS).write_text(json.dumps(sorted(pair_ids)), encoding="utf-8")


def labelled_pairs_in(download: Path) -> list[int]:
    listed = download.with_name(_PAIR_IDS)
    return json.loads(listed.read_bytes()) if listed.exists() else []
