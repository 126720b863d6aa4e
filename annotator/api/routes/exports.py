"""Exports and releases."""

import shutil
from pathlib import Path as FilePath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from annotator.api.dependencies import Administrator, CurrentWorkspace, RevealsLabels, calling
from annotator.operations import exports
from annotator.operations.base import Call
from corpus.errors import UserError
from corpus.exports.downloads import download_folder, find_download, zipped
from corpus.exports.selection import Selection
from corpus.exports.writing import Content, FormatName
from corpus.language import _
from corpus.pairs.folds import Grouping
from corpus.releases.freezing import find_release, list_releases

router = APIRouter(tags=["exports"])
_FILE: dict[str, Any] = {"response_class": FileResponse, "dependencies": [RevealsLabels]}


@router.get("/export/{content}", response_class=FileResponse)
def export(
    call: Annotated[Call, calling(exports.export)],
    content: Content,
    selection: Annotated[Selection, Depends()],
    format: FormatName = "tsv",
    grouping: Grouping = "topic",
) -> FileResponse:
    """The file that `sanh export` writes, or a zip where that is a folder."""
    if selection.segmented:
        raise UserError(_("Segmenting is slow. Ask for it by starting an export job."))
    options = {"content": content, "format": format, "grouping": grouping, "selection": selection}
    return _once(FilePath(exports.export(call, options).path))


@router.get("/downloads/{download}", **_FILE)
def download(
    workspace: CurrentWorkspace,
    person: Administrator,
    download: Annotated[str, Path(pattern=r"^[0-9a-f]{32}$")],
) -> FileResponse:
    """What an export job prepared, for a day."""
    path = find_download(workspace, download)
    return FileResponse(path, filename=path.name)


@router.get("/releases", dependencies=[RevealsLabels])
def releases(workspace: CurrentWorkspace, person: Administrator) -> list[dict[str, Any]]:
    """Their manifests, the newest first."""
    return list_releases(workspace)


@router.get("/releases/{name}", **_FILE)
def release(workspace: CurrentWorkspace, person: Administrator, name: str) -> FileResponse:
    """A release as a zip."""
    with download_folder(workspace) as folder:
        return _once(zipped(find_release(workspace, name), folder))


def _once(path: FilePath) -> FileResponse:
    removal = BackgroundTask(shutil.rmtree, path.parent, ignore_errors=True)
    return FileResponse(path, filename=path.name, background=removal)
