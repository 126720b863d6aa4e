"""Importing pairs and labels, and taking any import back."""

import math
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.formats.grid import Grid, ReadOptions
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.formats.tools.records import grid_of_records
from corpus.imports import bases, history, undoing
from corpus.imports.changes import Imported, dry_run
from corpus.imports.incoming import read_import
from corpus.imports.storing import REQUEST, store_import
from corpus.language import N_
from corpus.records import Label
from corpus.relations import Relation, Tag
from corpus.releases.shelf import released_pairs
from corpus.workspace.scratch import scratch_folder

# How long a request waits for another import to end.
PATIENCE_SECONDS = 20
Text = Annotated[str, Field(min_length=1, max_length=MAX_SENTENCE_CHARACTERS)]
BaseName = Annotated[str, AfterValidator(bases.checked_name)]


class NewPair(Params):
    sentence1: Text
    sentence2: Text
    label: Label | None = None
    group: str | None = Field(
        default=None, max_length=200, description="Pairs to keep in one split, in any request."
    )
    relation: Relation | None = Field(default=None, description="In this order of the sentences.")
    tags: list[Tag] = Field(default_factory=list, max_length=20)


class ImportPairsParams(Params):
    path: Path | None = None
    # In place of a file.
    pairs: tuple[NewPair, ...] = ()
    options: ReadOptions = ReadOptions()
    as_votes: bool = False
    citation: str = ""
    dry_run: bool = False
    replace: bool = False
    # The base corpus that the pairs are. By default vnPara for its layout; empty for none.
    base: BaseName | None = None


def _has_labels(params: ImportPairsParams) -> bool:
    """Say whether the report can tell which labels conflict with the workspace's."""
    return bool(params.path) or any(p.label is not None or p.relation for p in params.pairs)


@operation(role="administrator", reveals_labels=_has_labels, job=AsJob(N_("Import pairs")))
def import_pairs(call: Call, params: ImportPairsParams) -> Imported:
    """Store all of the pairs and labels or none, or only report what would be stored."""
    source = params.path or _as_table(params.pairs)
    incoming = read_import(source, params.options, as_votes=params.as_votes, progress=call.progress)
    is_vnpara = "vnpara" in incoming.layouts and incoming.has_labels and not params.as_votes
    base = bases.VNPARA if is_vnpara and params.base is None else params.base or ""
    if base and not incoming.has_labels:
        raise bases.no_labels()
    if params.dry_run:
        return dry_run(call.existing_workspace(), incoming, replaces=params.replace, base=base)
    return store_import(
        call.created_workspace(),
        incoming,
        citation=params.citation,
        base=base,
        replaces=params.replace,
        progress=call.progress,
        patience=math.inf if params.path else PATIENCE_SECONDS,
    )


def _as_table(pairs: tuple[NewPair, ...]) -> Grid:
    return grid_of_records(
        REQUEST, lambda: ((number, dict(pair)) for number, pair in enumerate(pairs, 1)), "record"
    )


@operation(role="administrator", reveals_labels=False)
def list_imports(call: Call, params: Params) -> list[history.PastImport]:
    """Return the imports of pairs, labels and articles, and the demo, the latest first."""
    return history.list_imports(call.workspace)


class DeclareBaseParams(Params):
    id: int = Field(ge=1, le=2**31 - 1)
    name: BaseName


@operation(role="administrator", reveals_labels=False)
def declare_base(call: Call, params: DeclareBaseParams) -> history.PastImport:
    """Make an earlier import a base corpus or, with an empty name, an ordinary import again."""
    return bases.declare_base(call.workspace, params.id, params.name, call.progress)


class UndoImportParams(Params):
    id: int = Field(ge=1, le=2**31 - 1)
    dry_run: bool = False


@operation(
    role="administrator",
    reveals_labels=False,
    job=AsJob(N_("Undo an import"), api_fields={"id", "dry_run"}),
)
def undo_import(call: Call, params: UndoImportParams) -> undoing.Undone:
    """Take back what only this import brought, or only report what that is."""
    released = released_pairs(call.workspace)
    if params.dry_run:
        return undoing.preview_undo(call.workspace, params.id, released)
    return undoing.undo_import(call.workspace, params.id, released, call.progress)


@operation(role="administrator", reveals_labels=False)
def new_upload_folder(call: Call, params: Params) -> Path:
    """Make an empty folder for uploaded files. It is removed after two days."""
    return scratch_folder(call.home / "uploads", kept_days=2)
