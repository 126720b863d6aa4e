"""Scoring pairs that a program sends."""

import threading
from subprocess import TimeoutExpired
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from annotator.api.dependencies import calling
from annotator.jobs.apart import run_apart
from annotator.operations.base import Call, Params
from annotator.operations.models import ModelName
from annotator.operations.scoring import Scored, score_pairs
from corpus.errors import Unavailable
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.language import _

router = APIRouter(tags=["pairs"])

PATIENCE_SECONDS = 20
SCORING_SECONDS = 900
_scoring = threading.Lock()


class PairToScore(Params):
    sentence1: str = Field(max_length=MAX_SENTENCE_CHARACTERS)
    sentence2: str = Field(max_length=MAX_SENTENCE_CHARACTERS)


class ToScore(Params):
    pairs: list[PairToScore] = Field(min_length=1, max_length=1000)
    model: ModelName | None = Field(None, description="By default the one that pre-scores.")


@router.post("/score", response_model_exclude_defaults=True)
def score(call: Annotated[Call, calling(score_pairs)], sent: ToScore) -> Scored:
    """Each pair's probability of being a paraphrase. Nothing is stored."""
    options = {"model": sent.model, "pairs": [(p.sentence1, p.sentence2) for p in sent.pairs]}
    if not _scoring.acquire(timeout=PATIENCE_SECONDS):
        raise Unavailable(_("Another request is being scored. Try again later."))
    try:
        return Scored(**run_apart(score_pairs, call, options, SCORING_SECONDS))
    except TimeoutExpired:
        raise Unavailable(_("Scoring took too long. Send fewer pairs at a time.")) from None
    finally:
        _scoring.release()
