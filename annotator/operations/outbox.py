"""What the requests of a screen with an outbox have in common."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from corpus.accounts.people import Person
from corpus.errors import Forbidden
from corpus.labelling.labels import LONGEST_NOTE
from corpus.language import _
from corpus.records import answer_of
from corpus.relations import Relation, label_of

OperationId = Annotated[
    str,
    Field(
        pattern=r"^[!-~]{1,64}$", description="Yours to choose. Sending it again changes nothing."
    ),
]
Seconds = Annotated[float | None, Field(ge=0, allow_inf_nan=False, description="The time taken.")]


class Sent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    person: int | None = Field(
        default=None, description="If given, the request is refused unless you are this person."
    )

    def check_sender(self, caller: Person) -> None:
        """A tab outlives its login, and its cookie may be the next person's by now."""
        if self.person not in (None, caller.id):
            raise Forbidden(
                _(
                    "{name} is now logged in on this browser. The unsent answers of the person "
                    "before are kept here until they log in again.",
                    name=caller.name,
                )
            )


class SentAnswer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    op_id: OperationId
    note: str = Field(default="", max_length=LONGEST_NOTE)
    seconds: Seconds = None
    answer: str
    relation: Relation | None = Field(
        default=None, description="In the order shown. It must agree with `answer`."
    )
    guideline: int | None = Field(
        default=None, ge=1, description="The version that you followed; by default the latest."
    )
    replaces: Literal[Relation, "none", "yes", "no", "skip", "broken", "discard"] | None = Field(
        default=None, description="If given, this is refused where another answer stands by now."
    )

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self.relation and self.answer != (implied := answer_of(label_of(self.relation))):
            raise ValueError(f"the relation {self.relation} goes with the answer {implied}")
        return self
