"""Starting Sánh's processes by a fork from one that has loaded the libraries.

A server, its worker and each job would otherwise take seconds to load them. They are still
processes of their own, which run the same modules as `python -m` would.
"""

import os
import runpy
import signal
import subprocess
import sys
import traceback
from multiprocessing.connection import Client, Listener
from pathlib import Path
from tempfile import gettempdir

import psutil
from filelock import FileLock

from annotator.jobs import children
from tests.support.waiting import wait_until

CAN_FORK = sys.platform == "linux"
_ADDRESS = "SANH_TEST_FORKS"


class Forked(psutil.Process):
    """The part of `subprocess.Popen` that Sánh uses. Its exit status is not known."""

    def __init__(self, module, arguments, *, cwd, env, log):
        address = os.environ.get(_ADDRESS) or _start_origin()
        self._line = Client(address)
        self._line.send((module, list(map(str, arguments)), cwd, env | {_ADDRESS: address}, log))
        super().__init__(self._line.recv())

    def poll(self):
        return 0 if self._line.poll() else None

    def wait(self, timeout=None):
        if not self._line.poll(timeout):
            raise subprocess.TimeoutExpired(self.pid, timeout)


def _start_origin():
    """Start the process that forks, once for all of pytest's, and return its address."""
    run = psutil.Process(os.getppid() if "PYTEST_XDIST_WORKER" in os.environ else None)
    address = Path(gettempdir(), f"sanh-forks-{run.pid}-{run.create_time():.0f}")
    with FileLock(f"{address}.lock"):
        if not address.exists():
            command = [sys.executable, "-m", __name__, str(run.pid), address]
            origin = subprocess.Popen(command, cwd=Path(__file__).parents[2])
            wait_until(lambda: address.exists() or origin.poll() is not None, seconds=600)
    return str(address)


def _fork_child(module, workspace, *arguments, **variables):
    """Stand in for `children.start_child`."""
    return Forked(
        module,
        [os.getpid(), workspace.home, *arguments],
        cwd=Path.cwd(),
        env=os.environ | variables,
        log=workspace.home / children.LOG_FILE,
    )


def _become(module, arguments, cwd, environment, log):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("ab") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    sys.argv[1:] = arguments
    try:
        runpy.run_module(module, run_name="__main__")
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def _serve_forks(address):
    children.start_child = _fork_child
    import tests.support.preloaded  # noqa: F401

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = Listener(address, backlog=16)
    while True:
        # The line stays open in the new process alone, and so tells when that ends.
        with listener.accept() as line:
            request = line.recv()
            if not os.fork():
                line.send(os.getpid())
                _become(*request)


if __name__ == "__main__":
    _serve_forks(*children.become_child())
