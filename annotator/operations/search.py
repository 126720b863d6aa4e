"""Searching the candidates for hard pairs."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_
from model.funnel.findings import Findings, search_findings

MOST_MINUTES = 7 * 24 * 60


class FunnelParams(Params):
    minutes: float = Field(default=30, gt=0, le=MOST_MINUTES, allow_inf_nan=False)


class FindingsParams(Params):
    top: int = Field(default=20, ge=0, le=100_000)


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Find hard pairs"), api_fields={"minutes"}),
)
def funnel(call: Call, params: FunnelParams) -> dict[str, Any]:
    """Search the candidates for so many minutes, going on from where the last search stopped."""
    from model.funnel.run import run_funnel

    return asdict(run_funnel(call.workspace, seconds=60 * params.minutes, progress=call.progress))


@operation(role="administrator", reveals_labels=True)
def findings(call: Call, params: FindingsParams) -> Findings:
    """Count what the search has looked at, and list its best finds."""
    return search_findings(call.workspace, params.top)
