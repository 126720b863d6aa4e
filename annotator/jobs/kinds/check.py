from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.upkeep.checks import check_workspace
from corpus.workspace import Workspace

TITLE = N_("Data check")
API_FIELDS: set[str] = set()


class Params(BaseModel):
    pass


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    return {"rules": [asdict(found) for found in check_workspace(workspace, progress=progress)]}
