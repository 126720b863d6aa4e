"""Starting and watching background jobs."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from annotator.api.dependencies import Page, Paging, PathId, calling
from annotator.operations.base import Call
from annotator.operations.jobs import (
    cancel_job,
    job_kinds,
    list_jobs,
    no_such_job,
    start_job,
    watch_job,
)
from corpus.errors import UserError
from corpus.language import _
from corpus.workspace.jobs import Job

router = APIRouter(tags=["jobs"])


class NewJob(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: str = Field(description="Such as crawl, mine, train, score, funnel, export or release.")
    params: dict[str, Any] = {}


@router.post("/jobs", status_code=202)
def start(call: Annotated[Call, calling()], new: NewJob) -> Job:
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
def jobs(call: Annotated[Call, calling(list_jobs)], paging: Paging) -> Page[Job]:
    """Newest first."""
    found = list_jobs(call, {"before": paging.after, "limit": paging.limit + 1})
    page = found[: paging.limit]
    return Page(items=page, next=page[-1].id if len(found) > len(page) else None)


@router.get("/jobs/{job}")
def watch(call: Annotated[Call, calling(watch_job)], job: PathId) -> Job:
    """Its state, progress and result. Someone who labels in an open round gets few results."""
    return watch_job(call, {"job": job})


@router.post("/jobs/{job}/cancel")
def cancel(call: Annotated[Call, calling(cancel_job)], job: PathId) -> Job:
    return cancel_job(call, {"job": job})
