"""Evaluations, kept so that the page Train and score can show them again."""

import json
import time
from collections.abc import Mapping
from typing import Any

from corpus.pairs.final_labels import select_pairs, usable
from corpus.workspace import Workspace
from corpus.workspace.atomic import atomic_file
from db.bulk import select_in
from db.tables.pairs import pairs

MAX_ERRORS_KEPT = 1000


def keep_evaluation(workspace: Workspace, report: Mapping[str, Any], *, source: str | None) -> str:
    """Store a report, and return its name. `source` is a file's name, or None for the workspace."""
    errors = report["errors"][:MAX_ERRORS_KEPT]
    if source is None:
        # Their text stays in the database alone, where a takedown can remove it.
        errors = [error | {"sentence1": "", "sentence2": ""} for error in errors]
    name = f"{time.time_ns()}-{report['model']}"
    kept = {**report, "errors": errors, "source": source}
    with atomic_file(workspace.home / "evaluations" / f"{name}.json") as draft:
        draft.write_text(json.dumps(kept), encoding="utf-8")
    return name


def list_evaluations(workspace: Workspace) -> dict[str, tuple[float, str]]:
    """Return each evaluation's time and model by its name, the newest first."""
    names = sorted(
        (p.stem for p in (workspace.home / "evaluations").glob("[0-9]*-*.json")), reverse=True
    )
    return {name: (int(name.partition("-")[0]) / 1e9, name.partition("-")[2]) for name in names}


def read_evaluation(workspace: Workspace, name: str) -> dict[str, Any]:
    path = workspace.home / "evaluations" / f"{name}.json"
    report: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    if report["source"] is None:
        by_id = {error["id"]: error for error in report["errors"]}
        with workspace.read() as connection:
            rows = select_in(connection, select_pairs().where(usable()), pairs.c.id, by_id)
            text = {r.id: {"sentence1": r.sentence1, "sentence2": r.sentence2} for r in rows}
        report["errors"] = [error | text[id_] for id_, error in by_id.items() if id_ in text]
    return report
