"""The pages before a login. They are plain HTML, because only a route can set a cookie."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from jinja2 import Environment, FileSystemLoader
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from annotator.address import COOKIE
from corpus.accounts import invitations, logins, tokens
from corpus.accounts.passwords import SHORTEST
from corpus.accounts.people import Person
from corpus.errors import NotFound, UserError
from corpus.language import LANGUAGES, _, current_language, speaking
from corpus.workspace import Workspace

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
_OWN_PAGE = re.compile(r"/\w*", re.ASCII)


@dataclass(frozen=True, slots=True)
class _Field:
    name: str
    label: str
    autocomplete: str
    value: str = ""
    type: str = "text"
    fixed: bool = False


@dataclass(frozen=True, slots=True)
class LoginPages:
    workspace: Workspace

    def routes(self) -> list[Route]:
        return [
            Route("/login", self.login, methods=["GET", "POST"]),
            Route("/join", self.join, methods=["GET", "POST"]),
            Route("/logout", self.logout, methods=["POST"]),
        ]

    async def login(self, request: Request) -> Response:
        return await run_in_threadpool(self._login, request, await _form(request))

    async def join(self, request: Request) -> Response:
        return await run_in_threadpool(self._join, request, await _form(request))

    def logout(self, request: Request) -> Response:
        tokens.end_login(self.workspace, request.cookies.get(COOKIE, ""))
        response = RedirectResponse("/login", 303)
        response.delete_cookie(COOKIE)
        return response

    def _login(self, request: Request, form: dict[str, str]) -> Response:
        name, error, status = form.get("name", ""), "", 200
        if request.method == "POST":
            address = request.client.host if request.client else ""
            try:
                token = logins.log_in(
                    self.workspace, name, form.get("password", ""), address=address
                )
                return self._enter(request, token)
            except UserError as refusal:
                error, status = str(refusal), 429 if isinstance(refusal, logins.Throttled) else 401
        if invitations.needs_administrator(self.workspace):
            hint = _("There is no administrator yet. Open the link that `sanh serve` printed.")
        else:
            hint = _("Forgot your password? Ask the administrator for a new link.")
        fields = [
            _Field("name", _("Name"), "username", name),
            _Field("password", _("Password"), "current-password", type="password"),
        ]
        title = _("Log in")
        return _page(request, status, title, button=title, fields=fields, error=error, hint=hint)

    def _join(self, request: Request, form: dict[str, str]) -> Response:
        try:
            invited = invitations.invited_person(
                self.workspace, request.query_params.get("token", "")
            )
        except NotFound as refusal:
            return _page(request, 404, _("Log in"), error=str(refusal))
        # Someone who has logged in before has chosen a language, which the browser's must not undo.
        keeps_language = invited and invited.has_password and "lang" not in request.query_params
        with speaking(invited.language if invited and keeps_language else current_language()):
            return self._choose_password(request, form, invited)

    def _choose_password(
        self, request: Request, form: dict[str, str], invited: Person | None
    ) -> Response:
        link, error = request.query_params["token"], ""
        name = invited.name if invited else form.get("name", "")
        if request.method == "POST":
            try:
                password = form.get("password", "")
                if password != form.get("again"):
                    raise UserError(_("The two passwords differ. Type them again."))
                token = invitations.accept(
                    self.workspace, link, name=name, password=password, language=current_language()
                )
                return self._enter(request, token)
            except UserError as refusal:
                error = str(refusal)
        fields = [
            _Field("name", _("Name"), "username", name, fixed=invited is not None),
            _Field("password", _("New password"), "new-password", type="password"),
            _Field("again", _("New password, again"), "new-password", type="password"),
        ]
        hint = _("A password has at least {count} characters.", count=SHORTEST)
        if invited and invited.has_password:
            hint += " " + _("Your old password keeps working until you save a new one.")
        return _page(
            request,
            400 if error else 200,
            _("Choose your password") if invited else _("Create the administrator"),
            button=_("Save and log in"),
            fields=fields,
            error=error,
            hint=hint,
        )

    def _enter(self, request: Request, token: str) -> Response:
        # Whoever used this browser before may have left a tab open.
        tokens.end_login(self.workspace, request.cookies.get(COOKIE, ""))
        page = request.query_params.get("next", "")
        response = RedirectResponse(page if _OWN_PAGE.fullmatch(page) else "/", 303)
        response.set_cookie(
            COOKIE,
            token,
            max_age=int(tokens.login_seconds(self.workspace)),
            httponly=True,
            samesite="lax",
            secure=request.url.scheme == "https",
        )
        return response


async def _form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


def _page(request: Request, status: int, title: str, **content: object) -> Response:
    other_languages = {
        name: "?" + urlencode({**request.query_params, "lang": code})
        for code, name in LANGUAGES.items()
        if code != current_language()
    }
    html = _TEMPLATES.get_template("login.html").render(
        title=title,
        tagline=_("A Vietnamese paraphrase corpus, built together"),
        language=current_language(),
        other_languages=other_languages,
        **content,
    )
    return HTMLResponse(html, status)
