"""The `[active]` section of the settings."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from corpus.language import _
from corpus.workspace.settings import Section

Weight = Annotated[float, Field(ge=0, le=1000)]


class ActiveSettings(Section):
    section = "active"

    random_share: float = Field(default=0.2, gt=0, le=1)
    # Within one round, for mined pairs.
    max_per_sentence: int = Field(default=3, ge=1)
    max_per_topic: int = Field(default=200, ge=1)
    # The wanted corpus, as weights for low, middle and high word overlap.
    target_yes: tuple[Weight, Weight, Weight] = (1, 1, 1)
    target_no: tuple[Weight, Weight, Weight] = (1, 1, 1)
    # Final labels between two retrainings; 0 turns it off.
    retrain_every: int = Field(default=100, ge=0)
    retrain_model: str = "evidence"

    @model_validator(mode="after")
    def _wants_something(self) -> Self:
        if not any(self.target_yes + self.target_no):
            raise ValueError(_("target_yes and target_no cannot all be 0"))
        return self

    def target(self) -> list[list[float]]:
        """Return shares that add up to 1, with a row for each overlap band: no, then yes."""
        total = sum(self.target_yes + self.target_no)
        cells = zip(self.target_no, self.target_yes, strict=True)
        return [[no / total, yes / total] for no, yes in cells]
