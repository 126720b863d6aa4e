"""Starting and watching background jobs."""

from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from annotator.api.dependencies import (
    Administrator,
    CurrentWorkspace,
    Page,
    Paging,
    PathId,
    Unblind,
    pass_gate,
)
from annotator.jobs.queue import job_kind, kind_names, start_job
from annotator.jobs.visibility import as_seen_by, may_start
from corpus.errors import UserError
from corpus.language import _
from corpus.workspace.jobs import Job, cancel_job, get_job, list_jobs
from model.scorers import entry_of

router = APIRouter(tags=["jobs"])


class NewJob(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: str = Field(description="Such as crawl, mine, train, score, funnel, export or release.")
    params: dict[str, Any] = {}


@router.post("/jobs", status_code=202)
def start(
    request: Request,
    workspace: CurrentWorkspace,
    person: Administrator,
    new: NewJob,
    unblind: Unblind = False,
) -> Job:
    """Queue a job, or get the one that already waits to do just this."""
    # The other kinds and options name files on the server.
    offered = {name: job_kind(name) for name in kind_names()}
    offered = {name: kind for name, kind in offered.items() if hasattr(kind, "API_FIELDS")}
    if new.kind not in offered:
        raise UserError(
            _(
                "There is no job called {name}. Choose from: {names}.",
                name=new.kind,
                names=", ".join(offered),
            )
        )
    fields = offered[new.kind].API_FIELDS
    if unknown := new.params.keys() - fields:
        raise UserError(
            _(
                "This job does not take {unknown}. It takes: {known}.",
                unknown=", ".join(sorted(unknown)),
                known=", ".join(sorted(fields)) or "-",
            )
        )
    if isinstance(model := new.params.get("model"), str):
        entry_of(model)
    if not may_start(workspace, person, new.kind):
        pass_gate(request, workspace, person, unblind)
    return start_job(workspace, new.kind, new.params, person_id=person.id)


@router.get("/jobs")
def jobs(workspace: CurrentWorkspace, person: Administrator, paging: Paging) -> Page[Job]:
    """Newest first."""
    found = list_jobs(workspace, before=paging.after, limit=paging.limit + 1)
    page = as_seen_by(workspace, person, found[: paging.limit])
    return Page(items=page, next=page[-1].id if len(found) > len(page) else None)


@router.get("/jobs/{job}")
def watch(workspace: CurrentWorkspace, person: Administrator, job: PathId) -> Job:
    """Its state, progress and result. Someone who labels in an open round gets few results."""
    return as_seen_by(workspace, person, [get_job(workspace, job)])[0]


@router.post("/jobs/{job}/cancel")
def cancel(workspace: CurrentWorkspace, person: Administrator, job: PathId) -> Job:
    return as_seen_by(workspace, person, [cancel_job(workspace, job)])[0]
