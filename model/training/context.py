"""What a scorer gets from a workspace: its resources, and what the search has found."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import select

from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from db.bulk import select_in
from db.tables.readings import readings
from model.base import Context, Evidence
from model.resources.folder import resources_folder


def workspace_context(
    workspace: Workspace, seed: int = 0, progress: Progress = no_progress
) -> Context:
    evidence = partial(stored_evidence, workspace)
    return Context(seed, resources_folder(workspace.home), progress, evidence)


def stored_evidence(workspace: Workspace, pairs: Sequence[Pair]) -> list[Evidence]:
    """Return what the search has stored of these pairs. It runs no model."""
    ids = [pair.id for pair in pairs if pair.id]
    with workspace.read() as connection:
        rows = select_in(connection, select(readings), readings.c.pair_id, ids)
        found = {row.pair_id: row._asdict() for row in rows}
    return [found.get(pair.id, {}) for pair in pairs]
