"""Everything that is served beside Streamlit, and the guard in front of both."""

from collections.abc import Collection

from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount

from annotator.api.app import PREFIX, create_api
from annotator.server.dialogs import without_error_dialogs
from annotator.server.guard import Guard
from annotator.server.login import LoginPages
from corpus.workspace import Workspace


def routes(workspace: Workspace) -> list[BaseRoute]:
    return [*LoginPages(workspace).routes(), Mount(PREFIX, create_api(workspace))]


def middleware(workspace: Workspace, *, hosts: Collection[str] = ()) -> list[Middleware]:
    return [Middleware(Guard, workspace=workspace, hosts=hosts), Middleware(without_error_dialogs)]
