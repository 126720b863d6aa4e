"""Judging a corpus."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_
from corpus.reports.audit import audit_file, audit_workspace


class AuditParams(Params):
    path: Path | None = None


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Audit"), api_fields=()))
def audit(call: Call, params: AuditParams) -> dict[str, Any]:
    audit = audit_file(params.path) if params.path else audit_workspace(call.workspace)
    return {"name": params.path and params.path.name, "audit": asdict(audit)}
