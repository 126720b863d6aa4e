"""Whether the server is up, and who it takes the caller for."""

from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel

from corpus.accounts.people import Person, Role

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
async def me(request: Request) -> Me:
    """The person whom the token belongs to."""
    person: Person = request.state.person
    return Me(id=person.id, name=person.name, role=person.role, language=person.language)
