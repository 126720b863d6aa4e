"""Exports and releases."""

import shutil
from pathlib import Path as FilePath
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from annotator.api.dependencies import calling
from annotator.operations import exports
from annotator.operations.base import Call
from corpus.errors import UserError
from corpus.exports.selection import Selection
from corpus.exports.writing import Content, FormatName
from corpus.language import _
from corpus.pairs.folds import Grouping

router = APIRouter(tags=["exports"])


class ExportQuery(Selection):
    format: FormatName = "tsv"
    grouping: Grouping = "topic"
    notes: bool = False


@router.get("/export/{content}", response_class=FileResponse)
def export(
    call: Annotated[Call, calling(exports.export)],
    content: Content,
    query: Annotated[ExportQuery, Query()],
) -> FileResponse:
    """The file that `sanh export` writes, or a zip where that is a folder.

    The header `Sanh-Left-Out` counts the pairs kept from you because you may still label them.
    """
    if query.segmented:
        raise UserError(_("Segmenting is slow. Ask for it by starting an export job."))
    options = dict(query)
    selection = {name: options.pop(name) for name in Selection.model_fields}
    exported = exports.export(call, options | {"content": content, "selection": selection})
    response = _once(FilePath(exported.path))
    response.headers["Sanh-Left-Out"] = str(exported.left_out)
    return response


@router.get("/downloads/{download}", response_class=FileResponse)
def download(
    call: Annotated[Call, calling(exports.download_export)],
    download: Annotated[str, Path(pattern=r"^[0-9a-f]{32}$")],
) -> FileResponse:
    """What an export job prepared, for a day."""
    path = exports.download_export(call, {"download": download})
    return FileResponse(path, filename=path.name)


@router.get("/releases")
def releases(call: Annotated[Call, calling(exports.list_releases)]) -> list[dict[str, Any]]:
    """Their manifests, the newest first."""
    return exports.list_releases(call)


@router.get("/releases/{name}", response_class=FileResponse)
def release(call: Annotated[Call, calling(exports.download_release)], name: str) -> FileResponse:
    """A release as a zip."""
    return _once(exports.download_release(call, {"name": name}))


def _once(path: FilePath) -> FileResponse:
    removal = BackgroundTask(shutil.rmtree, path.parent, ignore_errors=True)
    return FileResponse(path, filename=path.name, background=removal)
