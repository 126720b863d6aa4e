"""Exports and releases."""

from pathlib import Path
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.exports import downloads
from corpus.exports.writing import Exported, ExportOptions, write_export
from corpus.labelling.blindness import note_seen
from corpus.language import N_
from corpus.releases import freezing, shelf
from corpus.releases.freezing import Release, ReleaseOptions


class ExportParams(ExportOptions):
    # Without a place to write to, the file waits in the workspace to be downloaded.
    out: Path | None = None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Export"), api_fields=ExportOptions.model_fields),
)
def export(call: Call, params: ExportParams) -> Exported:
    """Write pairs, candidates, each annotator's labels, splits or folds."""
    return write_export(call.workspace, params, params.out, call.person)


class DownloadParams(Params):
    download: str = Field(pattern=r"^[0-9a-f]{32}$")


@operation(role="administrator", reveals_labels=True)
def download_export(call: Call, params: DownloadParams) -> Path:
    """Return the file that an export job prepared, and record whose labels it shows."""
    path = downloads.find_download(call.workspace, params.download)
    note_seen(call.workspace, call.caller.id, downloads.labelled_pairs_in(path))
    return path


@operation(role="administrator", reveals_labels=True)
def release_concerns(call: Call, params: ReleaseOptions) -> list[str]:
    """Say what a release would leave out, so that its maker can be asked first."""
    return freezing.release_concerns(call.workspace, params)


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Make the release"), api_fields=ReleaseOptions.model_fields),
)
def release(call: Call, params: ReleaseOptions) -> Release:
    """Freeze a named version of the corpus, with its splits, checksums and dataset card."""
    from annotator.operations.comparing import models_for_release

    warnings: list[str] = []
    models = models_for_release(call, params, warnings)
    made = freezing.make_release(call.workspace, params, models, progress=call.progress)
    made.warnings.extend(one for one in warnings if one not in made.warnings)
    return made


@operation(role="administrator", reveals_labels=True)
def list_releases(call: Call, params: Params) -> list[dict[str, Any]]:
    """Return the releases' manifests, the newest first."""
    return shelf.list_releases(call.workspace)


class NamedRelease(Params):
    name: str


@operation(role="administrator", reveals_labels=True)
def download_release(call: Call, params: NamedRelease) -> Path:
    """Pack a release as a zip in a folder of its own, and record whose labels it shows."""
    release_folder = shelf.find_release(call.workspace, params.name)
    note_seen(call.workspace, call.caller.id, shelf.labelled_pairs_of(release_folder))
    with downloads.download_folder(call.workspace) as folder:
        return downloads.zipped(release_folder, folder)
