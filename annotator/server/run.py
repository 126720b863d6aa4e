"""Starting the app, its API and the worker on one port."""

import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from annotator import address
from annotator.jobs.worker import running_worker
from annotator.server.app import middleware, routes
from annotator.server.guard import PERSON_HEADER, UPLOAD_MEGABYTES
from annotator.server.tuning import tune_process, warm_up
from annotator.web.shell import draw_app, report_fault
from corpus.accounts import invitations
from corpus.workspace import Workspace

_STREAMLIT_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.disableDataExport": True,  # its CSV would hand news text to Excel as formulas
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "runner.postScriptGC": False,  # a full collection costs several times the rerun itself
    "server.baseUrlPath": "",
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": UPLOAD_MEGABYTES,
    "server.trustedUserHeaders": {PERSON_HEADER: "person"},
    "theme.dark.primaryColor": "#14a394",
    "theme.light.primaryColor": "#0f766e",
}


def run_server(
    workspace: Workspace,
    listener: socket.socket,
    *,
    host: str,
    open_browser: bool,
    announce: Callable[[str], None],
) -> None:
    """Serve until interrupted."""
    tune_process()
    port = listener.getsockname()[1]
    hosts = address.allowed_hosts(workspace, host)
    load_config_options(
        _STREAMLIT_OPTIONS
        | {"server.address": host, "server.port": port, "server.allowedHosts": hosts}
    )

    @asynccontextmanager
    async def greet(app: st.App) -> AsyncIterator[None]:
        first_page = _announce(workspace, host, port, announce)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
        warm_up(workspace)
        yield

    # Given a function and not a script, Streamlit leaves sys.path and `pages/` alone.
    app = st.App(
        partial(draw_app, workspace),
        routes=routes(workspace),
        middleware=middleware(workspace, hosts=hosts),
        lifespan=greet,
        on_script_error=report_fault,
    )
    # No access log: an invitation's address is a secret.
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
        ws_per_message_deflate=False,
        **loop_options(sys.platform),
    )
    # A service manager's stop then ends the worker too, as Ctrl+C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), workspace.serving(), running_worker(workspace):
        uvicorn.Server(config).run(sockets=[listener])


def loop_options(platform: str) -> dict[str, Any]:
    """Return uvicorn's options for the event loop on this system."""
    if platform == "win32":
        # Windows' default loop closes the listening socket after one dropped connection (CPython
        # issue 93821). This one watches 512 sockets at most, so idle ones are closed early.
        return {"loop": "asyncio:SelectorEventLoop", "timeout_keep_alive": 5}
    return {"timeout_keep_alive": 75}


def _announce(workspace: Workspace, host: str, port: int, announce: Callable[[str], None]) -> str:
    """Say where the app is, and return the page to open first."""
    before = address.public_address(workspace)
    address.remember_address(workspace, address.listening_address(host, port))
    home = address.public_address(workspace)
    announce(f"Sánh is at {home} with the workspace {workspace.home}. Ctrl+C stops it.")
    if host in address.EVERY_INTERFACE and (others := address.network_addresses()[1:]):
        announce(
            f"This computer also has the addresses {', '.join(others)}. If people cannot reach "
            "Sánh, set `url` under [server] in settings.toml to the one that they can."
        )
    if home != before and invitations.has_unused_links(workspace):
        announce(f"Links that were made earlier start with {before}. Replace that with {home}.")
    if not invitations.needs_administrator(workspace):
        return home
    link = address.join_link(workspace, invitations.first_administrator_link(workspace))
    announce(f"Create the administrator with this one-time link:\n\n    {link}\n")
    return link
