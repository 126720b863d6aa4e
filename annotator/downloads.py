"""Exports that are fetched over HTTP. A folder travels as a zip."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from annotator.scratch import scratch_folder
from corpus.errors import NotFound
from corpus.exports.writing import ExportOptions, export
from corpus.formats.registry import FORMATS
from corpus.language import _
from corpus.workspace import Workspace


@dataclass(frozen=True)
class Download:
    download: str
    name: str
    written: int
    warnings: list[str]


def prepare_download(workspace: Workspace, options: ExportOptions) -> Download:
    folder = new_folder(workspace)
    format_name = options.format or "tsv"
    options = options.model_copy(update={"format": format_name})
    suffix = "" if options.is_folder else FORMATS[format_name].suffix
    out = folder / f"{options.content}{suffix}"
    try:
        exported = export(workspace, options, out)
        if out.is_dir():
            zipped(out, folder)
            shutil.rmtree(out)
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    name = find_download(workspace, folder.name).name
    return Download(folder.name, name, exported.written, exported.warnings)


def new_folder(workspace: Workspace) -> Path:
    return scratch_folder(workspace.home / "downloads", kept_days=1)


def zipped(folder: Path, into: Path) -> Path:
    return Path(shutil.make_archive(str(into / folder.name), "zip", folder.parent, folder.name))


def find_download(workspace: Workspace, token: str) -> Path:
    for path in (workspace.home / "downloads" / token).glob("*"):
        return path
    raise NotFound(_("That file is gone: exports are kept for a day. Prepare it again."))
