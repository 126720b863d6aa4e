from dataclasses import asdict
from typing import Any

from annotator.downloads import prepare_download
from corpus.exports.writing import ExportOptions
from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Export")
Params = ExportOptions
API_FIELDS = set(Params.model_fields)


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    return asdict(prepare_download(workspace, params))
