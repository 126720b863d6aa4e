"""What a scorer gets from a workspace: its resources, and what the search has found."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from sqlalchemy import select

from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from db.bulk import select_in
from db.tables.readings import readings
from model.base import Context, Evidence
from model.resources.folder import resources_folder
from model.search.settings import SearchSettings


def workspace_context(
    workspace: Workspace, seed: int = 0, progress: Progress = no_progress
) -> Context:
    evidence = partial(_find_evidence, workspace, progress)
    return Context(seed, resources_folder(workspace.home), progress, evidence, workspace)


def shared_options(name: str, workspace: Workspace) -> dict[str, object]:
    """Give a Siamese model the search's encoder, so that each sentence is encoded only once."""
    return {"encoder": SearchSettings.load(workspace).encoder} if name == "siamese" else {}


def stored_evidence(workspace: Workspace, pairs: Sequence[Pair]) -> list[Evidence]:
    """Return what the search has stored of these pairs. It runs no model."""
    ids = [pair.id for pair in pairs if pair.id]
    with workspace.read() as connection:
        rows = select_in(connection, select(readings), readings.c.pair_id, ids)
        found = {row.pair_id: row._asdict() for row in rows}
    return [found.get(pair.id, {}) for pair in pairs]


def _find_evidence(
    workspace: Workspace, progress: Progress, pairs: Sequence[Pair]
) -> list[Evidence]:
    """Return the stored evidence, and after a search also examine the pairs from elsewhere."""
    from model.search.examining import examine
    from model.search.findings import searched

    evidence = stored_evidence(workspace, pairs)
    outside = {place: pair for place, pair in enumerate(pairs) if pair.id is None}
    if outside and searched(workspace):
        found = examine([*outside.values()], SearchSettings.load(workspace), progress=progress)
        for place, reading in zip(outside, found, strict=True):
            evidence[place] = asdict(reading)
    return evidence
