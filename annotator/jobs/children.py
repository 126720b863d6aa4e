"""Child processes that end with their parent, on any system."""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from threading import Thread

import psutil

from corpus.workspace import Workspace

LOG_FILE = "worker.log"
MAX_LOG_BYTES = 10_000_000


def start_child(
    module: str, workspace: Workspace, *arguments: object, **variables: str
) -> subprocess.Popen[bytes]:
    """Run one of our modules, with its output in the workspace's log."""
    # -P keeps a user's own model.py or db/ in the current folder from shadowing ours.
    command = [sys.executable, "-P", "-m", module, os.getpid(), workspace.home, *arguments]
    child = subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONUTF8": "1"} | variables,
    )
    Thread(
        target=_append_to_log, args=(child.stdout, workspace.home / LOG_FILE), daemon=True
    ).start()
    return child


def _append_to_log(output: BufferedReader, path: Path) -> None:
    """Copy a child's output. On Windows, children that were given the file overwrite each other."""
    with output:
        while written := output.read1():
            with suppress(OSError), path.open("ab") as log:
                if log.tell() > MAX_LOG_BYTES:
                    log.truncate(0)
                log.write(written)


def become_child() -> list[str]:
    """Tie this process to its parent, and return the workspace's folder and other arguments."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    return sys.argv[2:]


def stop_child(child: subprocess.Popen[bytes]) -> None:
    """Kill it with all that it started. Every job is safe to kill."""
    if child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(child.pid)
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
    child.wait()


def _end_with(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)
