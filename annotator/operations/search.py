"""Searching the candidates for hard pairs."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_

MOST_MINUTES = 7 * 24 * 60


class FunnelParams(Params):
    minutes: float = Field(default=30, gt=0, le=MOST_MINUTES)


@operation(
    role="administrator",
    reveals_labels=True,
    job=AsJob(N_("Find hard pairs"), api_fields={"minutes"}),
)
def funnel(call: Call, params: FunnelParams) -> dict[str, Any]:
    from model.funnel.run import run_funnel

    return asdict(run_funnel(call.workspace, seconds=60 * params.minutes, progress=call.progress))
