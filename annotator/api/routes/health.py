"""Whether the server is up, and who it takes the caller for."""

from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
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


@router.get("/health", response_model=Health, openapi_extra={"security": [{}]})
async def health(request: Request) -> Health | JSONResponse:
    """Answers without a login, and with status 503 while the disk has no room for labels."""
    if request.app.state.workspace.disk_is_full():
        return JSONResponse({"status": "disk_full"}, 503)
    return Health(status="ok")


@router.get("/me")
async def me(request: Request) -> Me:
    """The person whom the token belongs to."""
    person: Person = request.state.person
    return Me(id=person.id, name=person.name, role=person.role, language=person.language)
