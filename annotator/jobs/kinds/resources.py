from typing import Any

from pydantic import BaseModel

from corpus.errors import UserError
from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Download resources")
API_FIELDS: set[str] = set()


class Params(BaseModel):
    pass


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from model.resources.fetching import fetch_resources
    from model.resources.folder import resources_folder

    fetched = fetch_resources(resources_folder(workspace.home), progress=progress)
    if fetched.problems:
        raise UserError(" ".join(fetched.problems.values()))
    return {"added": fetched.added}
