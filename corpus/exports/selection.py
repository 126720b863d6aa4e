"""Which pairs an export takes, and in what form."""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, field_serializer, model_validator
from sqlalchemy import ColumnElement, and_, or_, select, union

from corpus.errors import UserError
from corpus.labelling.rounds import find_round
from corpus.language import _
from corpus.pairs.corpora import in_corpora
from corpus.pairs.final_labels import usable
from corpus.records import TESTED_ON_REQUEST, TRAINING_ONLY, Origin
from corpus.relations import Definition
from corpus.workspace import Workspace
from db.tables.labelling import round_items, votes
from db.tables.pairs import groups, pairs


def _one_or_several(kind: object) -> BeforeValidator:
    """Let a filter take a list, one value alone, or null for any."""
    return BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value or [],
        json_schema_input_type=list[kind] | kind | None,  # type: ignore[valid-type]
    )


class Selection(BaseModel):
    round: str | None = Field(default=None, description="Only the pairs of this round.")
    origin: Annotated[list[Origin], _one_or_several(Origin)] = Field(default=[])
    min_wor: float = Field(default=0, ge=0, le=1)
    max_wor: float = Field(default=1, ge=0, le=1)
    balance: bool = Field(default=False, description="Thin the larger class of each split.")
    segmented: bool = Field(
        default=False, description="Join the syllables of a word by underscores."
    )
    definition: Definition = Field(default="standard", description="What counts as a paraphrase.")
    paragraphs: bool = Field(default=False, description="Add each sentence's paragraph.")
    seed: int = Field(default=0, ge=0, lt=2**31)
    corpus: Annotated[list[str], _one_or_several(str)] = Field(
        default=[], description="Only these: the name of a base corpus, or new."
    )
    spaced: bool = Field(default=False, description="Space all punctuation, as vnPara does.")

    @field_serializer("origin")
    def _one_origin_alone(self, origins: list[Origin]) -> list[Origin] | Origin | None:
        """Programs read a manifest's `origin` as one name or null, so only several are a list."""
        return origins if origins[1:] else next(iter(origins), None)

    @model_validator(mode="after")
    def _check_overlap_range(self) -> Self:
        if self.min_wor > self.max_wor:
            raise UserError(_("The lowest word overlap is above the highest. Swap them."))
        return self

    def condition(self, workspace: Workspace) -> ColumnElement[bool]:
        conditions = [usable(), pairs.c.wor.between(self.min_wor, self.max_wor)]
        conditions.append(in_corpora(workspace, self.corpus))
        if self.origin:
            conditions.append(pairs.c.origin.in_(self.origin))
        if self.round:
            conditions.append(in_round(find_round(workspace, self.round).id))
        return and_(*conditions)


def is_exportable() -> ColumnElement[bool]:
    """Filter out of dev and test the pairs that a rule made, which may only teach a model."""
    return or_(
        pairs.c.origin.not_in(TRAINING_ONLY),
        pairs.c.origin == TESTED_ON_REQUEST,
        groups.c.split == "train",
    )


def in_round(round_id: int) -> ColumnElement[bool]:
    """Filter a round's pairs, without its gold pairs, which other rounds labelled."""
    item = round_items.c
    queued = select(item.pair_id).where(item.round_id == round_id, item.answer.is_(None))
    return pairs.c.id.in_(
        union(queued, select(votes.c.pair_id).where(votes.c.round_id == round_id))
    )
