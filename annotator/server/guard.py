"""The one door: every request and websocket, Streamlit's own included, is checked here first."""

from collections.abc import Collection
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotator.address import COOKIE
from corpus.accounts.people import Person, Role
from corpus.accounts.tokens import token_holder
from corpus.errors import Unavailable
from corpus.language import _, speaking
from corpus.workspace import Workspace

# Streamlit ties a session to this header, so nobody can resume another person's.
PERSON_HEADER = "x-sanh-person"
PUBLIC_PATHS = frozenset({"/login", "/logout", "/join", "/api/v1/health"})

FORM_BYTES = 64 * 1024
API_BYTES = 10 * 1024 * 1024
UPLOAD_MEGABYTES = 200

_UPLOADS = "/_stcore/upload_file/"
_CORE = ("/_stcore/stream", "/_stcore/health", "/_stcore/host-config", "/_stcore/bidi-components/")
# Streamlit's other endpoints are for nobody. /media would hand any file to whoever has its address.
_CLOSED = ("/_stcore/", "/media/", "/component/", "/app/static/", "/auth/", "/oauth2callback")
_HEADERS = {
    "Content-Security-Policy": "img-src 'self' data: blob:; frame-ancestors 'none'; "
    "form-action 'self'; base-uri 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware. `hosts` are the names that the server answers to; none means any."""

    def __init__(self, app: ASGIApp, *, workspace: Workspace, hosts: Collection[str] = ()) -> None:
        self.app = app
        self.workspace = workspace
        self.hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, person, refusal = HTTPConnection(scope), None, None
        if scope["path"] not in PUBLIC_PATHS:
            try:
                person = await self._caller(request)
            except Unavailable:  # not 401: the login may be good, and the caller should retry
                with speaking(_asked_language(request)):
                    refusal = _error(503, _("The database cannot be used now. Try again soon."))
        with speaking(person.language if person else _asked_language(request)):
            refusal = refusal or self._refusal(request, person)
            if refusal and scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            request.state.person = person
            MutableHeaders(scope=scope)[PERSON_HEADER] = str(person.id) if person else ""
            limited = _at_most(_body_limit(scope["path"]), receive)
            await (refusal or self.app)(scope, limited, _with_headers(scope["path"], send))

    async def _caller(self, request: HTTPConnection) -> Person | None:
        scheme, _space, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _is_api(request.scope["path"]):
            return await run_in_threadpool(token_holder, self.workspace, bearer.strip(), kind="api")
        cookie = request.cookies.get(COOKIE, "")
        return await run_in_threadpool(token_holder, self.workspace, cookie, kind="login")

    def _refusal(self, request: HTTPConnection, person: Person | None) -> Response | None:
        path = request.scope["path"]
        if self.hosts and request.url.hostname not in self.hosts:
            message = _(
                "Sánh is not set up for this address. Set `url` under [server] in settings."
            )
            return _error(421, message)
        if _comes_from_another_site(request):
            message = _("This request came from another site, or a proxy changed its Host header.")
            return _error(403, message)
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > _body_limit(path):
            return _error(413, _too_large(_body_limit(path)))
        if path in PUBLIC_PATHS:
            return None
        if person is None:
            return _ask_for_login(request)
        role = _role_needed(path)
        if role is None:
            return _error(404, _("There is nothing at this address."))
        return None if person.can(role) else _error(403, _("Your role may not upload files."))


def _is_api(path: str) -> bool:
    return path.startswith("/api/")


def _role_needed(path: str) -> Role | None:
    if path.startswith(_UPLOADS):
        return "adjudicator"
    return None if path.startswith(_CLOSED) and not path.startswith(_CORE) else "annotator"


def _asked_language(request: HTTPConnection) -> str:
    asked = request.query_params.get("lang") or request.headers.get("accept-language", "")
    return "vi" if any(tag.strip().startswith("vi") for tag in asked.lower().split(",")) else "en"


def _comes_from_another_site(request: HTTPConnection) -> bool:
    """SameSite cookies are not enough: another port or subdomain counts as the same site."""
    if origin := request.headers.get("origin"):
        return origin.partition("://")[2] != request.headers.get("host")
    if request.scope.get("method") in ("GET", "HEAD") and not _is_api(request.scope["path"]):
        return False  # a link to a page, from a chat or an e-mail
    return request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")


def _ask_for_login(request: HTTPConnection) -> Response:
    path = request.scope["path"]
    if request.scope.get("method") in ("GET", "HEAD") and path.count("/") == 1:
        return RedirectResponse("/login?" + urlencode({"next": path}), 303)
    refusal = _error(401, _("Log in, or send a valid token as 'Authorization: Bearer TOKEN'."))
    refusal.headers["WWW-Authenticate"] = "Bearer"
    return refusal


def _error(status: int, message: str) -> Response:
    return JSONResponse({"detail": message}, status)


def _body_limit(path: str) -> int:
    if path.startswith(_UPLOADS):
        return UPLOAD_MEGABYTES * 1024 * 1024 + FORM_BYTES
    return API_BYTES if _is_api(path) else FORM_BYTES


def _too_large(limit: int) -> str:
    return _("The request is over {size:,} KB. Send it in smaller parts.", size=limit // 1024)


def _at_most(limit: int, receive: Receive) -> Receive:
    """A chunked body declares no length, so count it as it arrives."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counting


def _with_headers(path: str, send: Send) -> Send:
    async def adding(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(_HEADERS)
            # Lab computers are shared: only Streamlit's own scripts may stay in a cache.
            if not path.startswith("/static/") or message["status"] >= 400:
                headers["Cache-Control"] = "no-store"
        await send(message)

    return adding
