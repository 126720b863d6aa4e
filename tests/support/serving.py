"""The app as tests reach it: in this process for routes, or as a real `sanh serve`."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil
from starlette.applications import Starlette
from starlette.testclient import TestClient

from annotator.address import COOKIE
from annotator.jobs.children import stop_child
from annotator.server.app import middleware, routes
from corpus.accounts import tokens
from corpus.accounts.people import set_language
from tests.support.forking import CAN_FORK, Forked
from tests.support.postgres import free_port

PATIENCE = 120  # seconds, for a slow and busy machine


def client_for(workspace, person=None):
    """A client of the routes behind the guard, with `person`'s API token if there is one."""
    app = Starlette(routes=routes(workspace), middleware=middleware(workspace))
    client = TestClient(app, follow_redirects=False)
    if person:
        set_language(workspace, person.id, "en")
        token = tokens.create_api_token(workspace, person.id, name="tests")
        client.headers["Authorization"] = f"Bearer {token}"
    return client


class Server:
    """`sanh serve` in a process of its own. It keeps its port when killed and started again."""

    def __init__(self, workspace, *, cwd=None, options=()):
        self.workspace, self.options = workspace, options
        self.cwd = cwd or workspace.home
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = workspace.home / "server-output.txt"
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        arguments = ["--home", str(self.workspace.home), "serve", "--no-browser"]
        self.log.touch()
        self.process = self._launch([*arguments, "--port", str(self.port), *self.options])
        deadline = time.monotonic() + PATIENCE
        with httpx.Client(trust_env=False, verify=False) as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    client.get(f"{self.url}/api/v1/health").raise_for_status()
                    return
                time.sleep(0.05)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.output()}")

    def _launch(self, arguments):
        with self.log.open("ab") as log:
            return psutil.Popen(
                [sys.executable, "-P", "-m", "annotator", *arguments],
                cwd=self.cwd,
                env=os.environ | {"PYTHONUTF8": "1"},
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def kill(self):
        """End the server and its worker at once, as a power cut would."""
        stop_child(self.process)

    def output(self):
        return self.log.read_text(encoding="utf-8")

    def log_in(self, context, person, *, language="en"):
        """Give a browser context the cookie of a login by `person`, and return its token."""
        set_language(self.workspace, person.id, language)
        token = tokens.start_login(self.workspace, person.id)
        context.add_cookies([{"name": COOKIE, "value": token, "url": self.url, "httpOnly": True}])
        return token


class ForkedServer(Server):
    """The same, but it and its jobs start at once, since they find the libraries loaded."""

    def _launch(self, arguments):
        if not CAN_FORK:
            return super()._launch(arguments)
        return Forked("annotator", arguments, cwd=self.cwd, env=dict(os.environ), log=self.log)
