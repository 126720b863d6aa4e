from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Exclude an outlet, or take it back")


class Params(BaseModel):
    outlet: str
    excluded: bool


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from crawler.articles.takedown import set_excluded

    changed = set_excluded(workspace, params.outlet, excluded=params.excluded, progress=progress)
    return {"pairs": changed}
