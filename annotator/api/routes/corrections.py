"""Correcting a sentence."""

from typing import Annotated

from fastapi import APIRouter

from annotator.api.dependencies import calling
from annotator.operations.base import Call
from annotator.operations.corrections import CorrectionParams, correct_sentence
from corpus.adjudication.corrections import Corrected

router = APIRouter(tags=["adjudication"])


@router.post("/corrections")
def correct(call: Annotated[Call, calling(correct_sentence)], sent: CorrectionParams) -> Corrected:
    """Correct a typo or a bad split in a pair's sentence. Labels and splits stay as they are."""
    return correct_sentence(call, sent)
