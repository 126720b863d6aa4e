from typing import Any

from pydantic import BaseModel

from corpus.language import N_, _
from corpus.records import Progress
from corpus.workspace import Workspace
from corpus.workspace.backups import back_up, backup_is_due, rotate_backups

TITLE = N_("Backup")
API_FIELDS: set[str] = set()


class Params(BaseModel):
    automatic: bool = False


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    progress(_("Copying the workspace"), 0, 0)
    path = back_up(workspace, occasion="automatic" if params.automatic else "manual")
    rotate_backups(workspace)
    return {"backup": path.name}


def due(workspace: Workspace) -> Params | None:
    return Params(automatic=True) if backup_is_due(workspace) else None
