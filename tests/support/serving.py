"""The app as tests reach it: in this process for routes, or as a real `sanh serve`."""

import multiprocessing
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
from annotator.cli.main import main
from annotator.server.app import middleware, routes
from corpus.accounts import tokens
from corpus.accounts.people import set_language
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
            while self._is_running() and time.monotonic() < deadline:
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

    def _is_running(self):
        with suppress(psutil.NoSuchProcess):
            return self.process.status() != psutil.STATUS_ZOMBIE
        return False

    def kill(self):
        """End the server and its worker at once, as a power cut would."""
        with suppress(psutil.NoSuchProcess):
            for member in [self.process, *self.process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        self.process.wait()

    def output(self):
        return self.log.read_text(encoding="utf-8")

    def log_in(self, context, person, *, language="en"):
        """Give a browser context the cookie of a login by `person`, and return its token."""
        set_language(self.workspace, person.id, language)
        token = tokens.start_login(self.workspace, person.id)
        context.add_cookies([{"name": COOKIE, "value": token, "url": self.url, "httpOnly": True}])
        return token


class ForkedServer(Server):
    """The same, forked from a process that has loaded the libraries, which saves four seconds."""

    def _launch(self, arguments):
        if "forkserver" not in multiprocessing.get_all_start_methods():
            return super()._launch(arguments)
        forking = multiprocessing.get_context("forkserver")
        forking.set_forkserver_preload([__name__, "tests.support.preloaded"])
        process = forking.Process(
            target=_serve, args=(arguments, self.cwd, self.log, {**os.environ})
        )
        process.start()
        return psutil.Process(process.pid)


def _serve(arguments, cwd, log, environment):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    with log.open("ab") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    main(arguments)
