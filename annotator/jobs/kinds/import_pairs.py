from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from corpus.compute.parallel import collect_garbage_rarely
from corpus.formats.grid import ReadOptions
from corpus.imports.changes import dry_run
from corpus.imports.incoming import read_import
from corpus.imports.storing import store_import
from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Import pairs")


class Params(BaseModel):
    path: Path
    options: ReadOptions = ReadOptions()
    as_votes: bool = False
    citation: str = ""
    dry_run: bool = False


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    collect_garbage_rarely()
    incoming = read_import(params.path, params.options, as_votes=params.as_votes, progress=progress)
    if params.dry_run:
        result = dry_run(workspace, incoming)
    else:
        result = store_import(workspace, incoming, citation=params.citation, progress=progress)
    return asdict(result) | {"dry_run": params.dry_run, "file": params.path.name}
