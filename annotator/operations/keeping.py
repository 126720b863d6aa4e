"""Backing the workspace up, restoring it, checking it and moving it to PostgreSQL."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_, _
from corpus.upkeep import restoring
from corpus.upkeep.checks import Finding, check_workspace
from corpus.workspace import Workspace
from corpus.workspace.backups import back_up, backup_is_due, copy_outside, rotate_backups


class BackupParams(Params):
    automatic: bool = False
    # A file or an existing folder. By default, the workspace's folder of backups.
    out: Path | None = None


class RestoreParams(Params):
    file: Path


class MoveParams(Params):
    address: str


@dataclass(frozen=True)
class Checked:
    ok: bool
    rules: list[Finding]


def _backup_due(workspace: Workspace) -> BackupParams | None:
    return BackupParams(automatic=True) if backup_is_due(workspace) else None


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Backup"), api_fields=(), due=_backup_due),
)
def backup(call: Call, params: BackupParams) -> dict[str, Any]:
    """Write the workspace to a zip file, while people label."""
    workspace = call.workspace
    call.progress(_("Copying the workspace"), 0, 0)
    path = back_up(
        workspace, occasion="automatic" if params.automatic else "manual", target=params.out
    )
    if params.automatic:
        rotate_backups(workspace)
    warnings = [] if params.out else copy_outside(workspace, path)
    return {"backup": path.name, "path": str(path), "warnings": warnings}


@operation(role="administrator", reveals_labels=True)
def restore(call: Call, params: RestoreParams) -> restoring.Restored:
    """Make the workspace what it was when a backup was made, keeping what that replaces."""
    return restoring.restore(call.home, params.file, progress=call.progress)


def restore_command(home: Path, backup: Path) -> str:
    """Return the command that restores this backup from any folder, as a shell takes it."""
    # `python run.py` does not put the program on the PATH.
    program = shutil.which("sanh", path=sysconfig.get_path("scripts")) or "sanh"
    words = [program, "--home", str(home.expanduser().resolve()), "restore", str(backup.resolve())]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Data check"), api_fields=()))
def check(call: Call, params: Params) -> Checked:
    """Check the rules of the data that no constraint can hold."""
    findings = check_workspace(call.workspace, progress=call.progress)
    return Checked(not any(found.examples for found in findings), findings)


@operation(role="administrator", reveals_labels=False)
def move(call: Call, params: MoveParams) -> dict[str, int]:
    """Move a SQLite workspace to PostgreSQL, and return the rows copied from each table."""
    return restoring.move_to_postgres(call.workspace, params.address, progress=call.progress)
