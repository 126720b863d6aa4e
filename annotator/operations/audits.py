"""Judging a corpus."""

from dataclasses import dataclass
from pathlib import Path

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.language import N_, _
from corpus.reports.audit import Audit, audit_file, audit_workspace
from model.search.readiness import available_cosines


class AuditParams(Params):
    path: Path | None = None
    reading: ReadOptions | None = None
    corpus: tuple[str, ...] = ()


@dataclass(frozen=True)
class Audited:
    name: str | None
    audit: Audit


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Audit"), api_fields=()))
def audit(call: Call, params: AuditParams) -> Audited:
    """Report on a file of pairs or, without one, on the workspace's final labels."""
    cosines = available_cosines(call.existing_workspace(), encode=True, progress=call.progress)
    if params.path is None:
        return Audited(None, audit_workspace(call.workspace, params.corpus, cosines))
    if params.corpus:
        raise UserError(_("A file is audited whole. Give either a file or a corpus."))
    return Audited(params.path.name, audit_file(params.path, params.reading, cosines))
