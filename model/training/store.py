"""Trained models: a row in the database, and a folder of the workspace."""

import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import func, insert, select

from corpus.errors import NotFound, UserError
from corpus.language import _
from corpus.pairs.scores import active_model_id
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.staging import staging_folder
from db.tables.models import models
from model.base import Context, Scorer
from model.scorers import Entry, entry_of, make_scorer, scorer_of
from model.training.context import workspace_context


@dataclass(frozen=True)
class StoredModel:
    """One version of a model. `data_hash` is empty for a scorer that was stored untrained."""

    id: int
    name: str
    version: int
    data_hash: str
    settings: dict[str, Any]
    seed: int
    metrics: dict[str, Any]
    created_at: float

    @property
    def entry(self) -> Entry:
        return scorer_of(self.name, self.settings)

    @property
    def title(self) -> str:
        return _("{model} version {version}", model=self.name, version=self.version)


def list_models(workspace: Workspace) -> list[StoredModel]:
    """Return the stored models, the newest first."""
    with workspace.read() as connection:
        rows = connection.execute(select(models).order_by(models.c.id.desc()))
        return [StoredModel(*row) for row in rows]


def versions_of(workspace: Workspace, name: str) -> list[StoredModel]:
    """Return a model's versions, the newest first.

    Everything falls back on word overlap, so a version of it whose files are gone is passed over.
    """
    named = (stored for stored in list_models(workspace) if stored.name == name)
    return [one for one in named if name != "overlap" or model_folder(workspace, one).is_dir()]


def find_model(
    workspace: Workspace | None,
    name: str | None,
    version: int | None,
    options: Mapping[str, object],
) -> tuple[str, StoredModel | None]:
    """Return the name of the model meant, by default the pre-scorer, and its stored version.

    That is the newest unless one is named, and None if the model is to be used untrained.
    """
    if workspace and name is None and (active := active_model(workspace)):
        if version is None:
            return active.name, active
        name = active.name
    name = name or "overlap"
    versions = versions_of(workspace, name) if workspace else []
    if not versions:
        if entry_of(name).needs_training or version is not None:
            raise NotFound(
                _(
                    "{model} has not been trained in this workspace. Train it first (`sanh train "
                    "[DATA] --model {model}`).",
                    model=name,
                )
            )
        return name, None
    if version is None:
        return name, None if options or versions[0].entry.follows_settings else versions[0]
    for stored in versions:
        if stored.version == version:
            return name, stored
    raise NotFound(
        _(
            "{model} has no version {version}. The newest is {newest}.",
            model=name,
            version=version,
            newest=versions[0].version,
        )
    )


def active_model(workspace: Workspace) -> StoredModel | None:
    """Return the model that pre-scores. Without one, word overlap does."""
    with workspace.read() as connection:
        query = select(models).where(models.c.id == active_model_id(connection))
        row = connection.execute(query).first()
    return StoredModel(*row) if row else None


def store_model(
    workspace: Workspace,
    name: str,
    scorer: Scorer[Any],
    *,
    data_hash: str,
    metrics: Mapping[str, Any],
) -> StoredModel:
    """Store the next version. Its files are in place before its row can be seen."""
    with staging_folder(workspace.home / "models") as draft:
        scorer.save(draft)
        with workspace.write() as connection:
            newest = select(func.max(models.c.version)).where(models.c.name == name)
            row = insert(models).values(
                name=name,
                version=(connection.scalar(newest) or 0) + 1,
                data_hash=data_hash,
                settings=scorer.options.model_dump(mode="json"),
                seed=scorer.context.seed,
                metrics=dict(metrics),
                created_at=time.time(),
            )
            stored = StoredModel(**connection.execute(row.returning(models)).one()._asdict())
            # A folder without its row is what a crash just here leaves.
            shutil.rmtree(model_folder(workspace, stored), ignore_errors=True)
            draft.rename(model_folder(workspace, stored))
    return stored


def model_folder(workspace: Workspace, stored: StoredModel) -> Path:
    return workspace.home / "models" / f"{stored.name}-{stored.version}"


def load_scorer(
    workspace: Workspace, stored: StoredModel, *, progress: Progress = no_progress
) -> Scorer[Any]:
    context = workspace_context(workspace, stored.seed, progress)
    scorer = make_scorer(stored.name, stored.settings, context, stored=True)
    try:
        scorer.load(model_folder(workspace, stored))
    except UserError:
        raise
    except Exception as error:  # A damaged file raises whatever its parser does.
        if not model_folder(workspace, stored).is_dir():
            raise UserError(
                _(
                    "The files of {model} version {version} are missing. Choose another version, "
                    "restore them from a backup, or train the model again.",
                    model=stored.name,
                    version=stored.version,
                )
            ) from error
        raise UserError(
            _(
                "The files of {model} version {version} cannot be read ({reason}). Restore them "
                "from a backup, or train the model again.",
                model=stored.name,
                version=stored.version,
                reason=error,
            )
        ) from error
    return scorer


def find_scorer(
    workspace: Workspace | None,
    name: str | None,
    version: int | None,
    options: Mapping[str, object],
    context: Context,
) -> tuple[str, int | None, Scorer[Any]]:
    """Return the scorer of the model meant, with its name and, if it is stored, its version."""
    name, stored = find_model(workspace, name, version, options)
    if workspace and stored:
        return name, stored.version, load_scorer(workspace, stored, progress=context.progress)
    return name, None, make_scorer(name, options, context)
