"""The FastAPI application, made of every module in `routes/`."""

import json
import pkgutil
from importlib import import_module
from importlib.metadata import version

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from annotator.api import routes
from corpus.errors import Forbidden, NotFound, Unavailable, UserError
from corpus.language import _
from corpus.validation import describe_problem
from corpus.workspace import Workspace

PREFIX = "/api/v1"
_STATUS = {Forbidden: 403, NotFound: 404, Unavailable: 503, UserError: 400}
_PROBLEMS_SHOWN = 5
# The guard checks the token. This only puts the scheme into the OpenAPI description.
_BEARER = HTTPBearer(auto_error=False, description="A token from My account or `sanh user token`.")


def create_api(workspace: Workspace) -> FastAPI:
    """The API, to be mounted at `PREFIX` behind the guard."""
    api = FastAPI(
        title="Sánh",
        version=version("sanh"),
        dependencies=[Depends(_BEARER), Depends(_require_whole_characters)],
        # Swagger UI and ReDoc would load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        exception_handlers={
            UserError: _refusal,
            RequestValidationError: _malformed,
            Exception: _fault,
        },
    )
    api.state.workspace = workspace
    for module in pkgutil.iter_modules(routes.__path__):
        api.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    return api


async def _require_whole_characters(request: Request) -> None:
    """Refuse a lone surrogate, which JSON can spell but no database or file can store."""
    try:
        json.dumps(await request.json(), ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        message = _(
            "The request holds {code}, which is only half of a character. Send valid Unicode.",
            code=ascii(error.object[error.start]),
        )
        raise HTTPException(422, message) from None
    except (ValueError, RecursionError):
        pass  # no JSON, which the route refuses if it needs some


async def _refusal(request: Request, error: UserError) -> JSONResponse:
    status = next(code for kind, code in _STATUS.items() if isinstance(error, kind))
    return JSONResponse({"detail": str(error)}, status)


async def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    """One sentence like every other error, where FastAPI would echo the whole input."""
    problems = map(describe_problem, error.errors()[:_PROBLEMS_SHOWN])
    return JSONResponse({"detail": "; ".join(problems)}, 422)


async def _fault(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": _("The server failed. Its log has the details.")}, 500)
