from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Take an article down")


class Params(BaseModel):
    article: str


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from crawler.articles.takedown import take_down

    return {"withheld": take_down(workspace, params.article, progress=progress)}
