"""Starting and watching background jobs."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from annotator.api.dependencies import (
    Page,
    Paging,
    PathId,
    calling,
)
from annotator.operations.base import Call
from annotator.operations.jobs import as_seen_by, job_kinds, no_such_job, start_job
from corpus.errors import UserError
from corpus.language import _
from corpus.workspace.jobs import Job, cancel_job, get_job, list_jobs

router = APIRouter(tags=["jobs"])
AdministratorsCall = Annotated[Call, calling()]


class NewJob(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: str = Field(description="Such as crawl, mine, train, score, funnel, export or release.")
    params: dict[str, Any] = {}


@router.post("/jobs", status_code=202)
def start(call: AdministratorsCall, new: NewJob) -> Job:
    """Queue a job, or get the one that already waits to do just this."""
    offered = {
        name: set(job.api_fields) for name, job in job_kinds().items() if job.api_fields is not None
    }
    if new.kind not in offered:
        raise UserError(str(no_such_job(new.kind, offered)))
    fields = offered[new.kind]
    if unknown := new.params.keys() - fields:
        raise UserError(
            _(
                "This job does not take {unknown}. It takes: {known}.",
                unknown=", ".join(sorted(unknown)),
                known=", ".join(sorted(fields)) or "-",
            )
        )
    return start_job(call, new.kind, new.params)


@router.get("/jobs")
def jobs(call: AdministratorsCall, paging: Paging) -> Page[Job]:
    """Newest first."""
    found = list_jobs(call.workspace, before=paging.after, limit=paging.limit + 1)
    page = as_seen_by(call, found[: paging.limit])
    return Page(items=page, next=page[-1].id if len(found) > len(page) else None)


@router.get("/jobs/{job}")
def watch(call: AdministratorsCall, job: PathId) -> Job:
    """Its state, progress and result. Someone who labels in an open round gets few results."""
    return as_seen_by(call, [get_job(call.workspace, job)])[0]


@router.post("/jobs/{job}/cancel")
def cancel(call: AdministratorsCall, job: PathId) -> Job:
    return as_seen_by(call, [cancel_job(call.workspace, job)])[0]
