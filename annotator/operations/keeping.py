"""Backing the workspace up, and checking it."""

from dataclasses import asdict
from typing import Any

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_, _
from corpus.upkeep.checks import check_workspace
from corpus.workspace import Workspace
from corpus.workspace.backups import back_up, backup_is_due, rotate_backups


class BackupParams(Params):
    automatic: bool = False


def _backup_due(workspace: Workspace) -> BackupParams | None:
    return BackupParams(automatic=True) if backup_is_due(workspace) else None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Backup"), api_fields=(), due=_backup_due),
)
def backup(call: Call, params: BackupParams) -> dict[str, Any]:
    call.progress(_("Copying the workspace"), 0, 0)
    path = back_up(call.workspace, occasion="automatic" if params.automatic else "manual")
    rotate_backups(call.workspace)
    return {"backup": path.name}


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Data check"), api_fields=()))
def check(call: Call, params: Params) -> dict[str, Any]:
    return {
        "rules": [
            asdict(found) for found in check_workspace(call.workspace, progress=call.progress)
        ]
    }
