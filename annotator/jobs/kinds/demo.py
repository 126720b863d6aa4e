from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from corpus.language import N_
from corpus.records import Progress
from corpus.workspace import Workspace

TITLE = N_("Load the demo")


class Params(BaseModel):
    """It has no options."""


def run(workspace: Workspace, params: Params, progress: Progress) -> dict[str, Any]:
    from crawler.mining.demo import load_demo

    return asdict(load_demo(workspace, progress=progress))
