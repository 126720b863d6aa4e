"""Where the corpus stands."""

from typing import Any

from fastapi import APIRouter

from annotator.api.dependencies import Annotator, CurrentWorkspace, RevealsLabels
from corpus.agreement.coarse import CoarseKappa, coarse_kappa
from corpus.agreement.report import AgreementReport
from corpus.labelling.rounds import find_round
from corpus.reports.status import Status, corpus_status

router = APIRouter(tags=["agreement"])


@router.get("/agreement", dependencies=[RevealsLabels])
def agreement(workspace: CurrentWorkspace, round: str | None = None) -> dict[str, Any]:
    """The same as `sanh agreement --json`."""
    return AgreementReport(workspace, find_round(workspace, round).id if round else None).as_json()


@router.get("/agreement/own")
def own_agreement(workspace: CurrentWorkspace, person: Annotator) -> CoarseKappa | None:
    """Your kappa with the others, in steps that reveal no single label. Null at first."""
    return coarse_kappa(workspace, person.id)


@router.get("/status", dependencies=[RevealsLabels])
def status(workspace: CurrentWorkspace) -> Status:
    """The same as `sanh status --json`."""
    return corpus_status(workspace)
