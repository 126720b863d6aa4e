"""Correcting a sentence."""

from typing import Literal

from pydantic import Field

from annotator.operations.base import Call, Params, operation
from corpus.adjudication import corrections


class CorrectionParams(Params):
    pair: int = Field(ge=1, lt=2**31)
    sentence: Literal[1, 2]
    text: str = Field(description="The sentence as it should read.")
    everywhere: bool = Field(default=True, description="Also in the other pairs that have it.")
    replaces: str | None = Field(
        default=None, description="If given, this is refused where the sentence reads otherwise."
    )


@operation(role="adjudicator", reveals_labels=False)
def correct_sentence(call: Call, params: CorrectionParams) -> corrections.Corrected:
    """Correct a typo or a bad split. The pairs keep their labels and splits."""
    person_id = call.person.id if call.person else None
    return corrections.correct_sentence(call.workspace, person_id, **dict(params))
