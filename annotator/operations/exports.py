"""Exports and releases."""

from pathlib import Path

from annotator.operations.base import AsJob, Call, operation
from corpus.exports.writing import Exported, ExportOptions, prepare_download, write_export
from corpus.language import N_
from corpus.releases.freezing import Release, ReleaseOptions, make_release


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
    if params.out:
        return write_export(call.workspace, params, params.out)
    return prepare_download(call.workspace, params)


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Make the release"), api_fields=ReleaseOptions.model_fields),
)
def release(call: Call, params: ReleaseOptions) -> Release:
    """Freeze a named version of the corpus, with its splits, checksums and dataset card."""
    return make_release(call.workspace, params, progress=call.progress)
