"""Whether the server is up, and who it takes the caller for."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from annotator.api.dependencies import Annotator
from corpus.accounts.people import Role

router = APIRouter(tags=["server"])


class Health(BaseModel):
    status: Literal["ok"]


class Me(BaseModel):
    id: int
    name: str
    role: Role
    language: str


@router.get("/health", openapi_extra={"security": [{}]})
async def health() -> Health:
    """Answers without a login."""
    return Health(status="ok")


@router.get("/me")
async def me(person: Annotator) -> Me:
    """The person whom the token belongs to."""
    return Me(id=person.id, name=person.name, role=person.role, language=person.language)
