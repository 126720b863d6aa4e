"""Importing pairs and labels."""

import math
from pathlib import Path
from typing import Annotated

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.formats.grid import ReadOptions, grid_of_records
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.imports.changes import Imported, dry_run
from corpus.imports.incoming import read_import
from corpus.imports.storing import store_import
from corpus.language import N_
from corpus.records import Label

# How long a request waits for another import to end.
PATIENCE_SECONDS = 20
Text = Annotated[str, Field(min_length=1, max_length=MAX_SENTENCE_CHARACTERS)]


class NewPair(Params):
    sentence1: Text
    sentence2: Text
    label: Label | None = None
    group: str | None = Field(None, max_length=200, description="Pairs to keep in one split.")


class ImportPairsParams(Params):
    path: Path | None = None
    # In place of a file.
    pairs: tuple[NewPair, ...] = ()
    options: ReadOptions = ReadOptions()
    as_votes: bool = False
    citation: str = ""
    dry_run: bool = False


def _has_labels(params: ImportPairsParams) -> bool:
    """Say whether the report can tell which labels conflict with the workspace's."""
    return bool(params.path) or any(pair.label is not None for pair in params.pairs)


@operation(role="administrator", reveals_labels=_has_labels, job=AsJob(N_("Import pairs")))
def import_pairs(call: Call, params: ImportPairsParams) -> Imported:
    """Store all of the pairs and labels or none, or only report what would be stored."""
    records = list(enumerate(map(dict, params.pairs), 1))
    source = params.path or grid_of_records("API", records, unit="record")
    incoming = read_import(source, params.options, as_votes=params.as_votes, progress=call.progress)
    if params.dry_run:
        return dry_run(call.existing_workspace(), incoming)
    workspace, patience = call.created_workspace(), math.inf if params.path else PATIENCE_SECONDS
    return store_import(
        workspace, incoming, citation=params.citation, progress=call.progress, patience=patience
    )
