"""Starting jobs. The worker finds them in the database and hands them to its task queue."""

import importlib
import pkgutil
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from pydantic import BaseModel, ValidationError

from annotator.jobs import kinds
from corpus.errors import NotFound, UserError
from corpus.language import _
from corpus.validation import first_problem
from corpus.workspace import Workspace
from corpus.workspace.jobs import Job, create_job, get_job


def kind_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(kinds.__path__)]


def job_kind(name: str) -> ModuleType:
    if name not in kind_names():
        raise NotFound(
            _(
                "There is no job called {name}. Choose from: {names}.",
                name=name,
                names=", ".join(kind_names()),
            )
        )
    return importlib.import_module(f"{kinds.__name__}.{name}")


def start_job(
    workspace: Workspace,
    kind: str,
    params: BaseModel | Mapping[str, Any] | None = None,
    *,
    person_id: int | None = None,
) -> Job:
    try:
        checked = job_kind(kind).Params.model_validate(params or {})
    except ValidationError as error:
        raise UserError(
            _("The job's options are not valid: {problem}", problem=first_problem(error))
        ) from None
    return create_job(workspace, kind, checked.model_dump(mode="json"), person_id=person_id)


def retry_job(workspace: Workspace, job_id: int, *, person_id: int | None = None) -> Job:
    job = get_job(workspace, job_id)
    return start_job(workspace, job.kind, job.params, person_id=person_id)
