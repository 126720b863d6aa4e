"""Exports and releases."""

from dataclasses import asdict
from typing import Any

from annotator.downloads import prepare_download
from annotator.operations.base import AsJob, Call, operation
from corpus.exports.writing import ExportOptions
from corpus.language import N_
from corpus.releases.freezing import ReleaseOptions, make_release


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Export"), api_fields=ExportOptions.model_fields),
)
def export(call: Call, params: ExportOptions) -> dict[str, Any]:
    return asdict(prepare_download(call.workspace, params))


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Make the release"), api_fields=ReleaseOptions.model_fields),
)
def release(call: Call, params: ReleaseOptions) -> dict[str, Any]:
    return asdict(make_release(call.workspace, params, progress=call.progress))
