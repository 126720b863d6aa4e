from dataclasses import asdict
from typing import Any

from corpus.language import N_
from corpus.records import Progress
from corpus.releases.freezing import ReleaseOptions, make_release
from corpus.workspace import Workspace

TITLE = N_("Make the release")
Params = ReleaseOptions
API_FIELDS = set(Params.model_fields)


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    return asdict(make_release(workspace, params, progress=progress))
