"""Importing pairs and labels."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.compute.parallel import collect_garbage_rarely
from corpus.formats.grid import ReadOptions
from corpus.imports.changes import dry_run
from corpus.imports.incoming import read_import
from corpus.imports.storing import store_import
from corpus.language import N_


class ImportPairsParams(Params):
    path: Path
    options: ReadOptions = ReadOptions()
    as_votes: bool = False
    citation: str = ""
    dry_run: bool = False


@operation(role="administrator", reveals_labels=True, job=AsJob(N_("Import pairs")))
def import_pairs(call: Call, params: ImportPairsParams) -> dict[str, Any]:
    collect_garbage_rarely()
    incoming = read_import(
        params.path, params.options, as_votes=params.as_votes, progress=call.progress
    )
    if params.dry_run:
        result = dry_run(call.workspace, incoming)
    else:
        result = store_import(
            call.workspace, incoming, citation=params.citation, progress=call.progress
        )
    return asdict(result) | {"dry_run": params.dry_run, "file": params.path.name}
