from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.reports.audit import audit_file, audit_workspace
from corpus.workspace import Workspace

TITLE = N_("Audit")
API_FIELDS: set[str] = set()


class Params(BaseModel):
    path: Path | None = None


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    audit = audit_file(params.path) if params.path else audit_workspace(workspace)
    return {"name": params.path and params.path.name, "audit": asdict(audit)}
