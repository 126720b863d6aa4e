"""Keeping a server that runs for weeks quick and small."""

import ctypes
import gc
import os
import platform
import sys
from contextlib import suppress
from importlib import import_module
from threading import Thread

from corpus.agreement.report import AgreementReport
from corpus.errors import Unavailable
from corpus.reports.tally import tally
from corpus.workspace import Workspace

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def tune_process() -> None:
    # A label gives up the interpreter at each of its queries. While the dashboard computes, it
    # would wait the default 5 ms to get it back, twenty times over.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(700, 10, 10)  # Python's own, which a command raises
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each of Streamlit's many threads keeps the large arrays that it has freed.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 4 * 1024 * 1024)


def warm_up(workspace: Workspace) -> None:
    """Load what the dashboard needs before anyone opens it."""

    def load() -> None:
        with suppress(Unavailable):
            if AgreementReport(workspace).overall().n:
                tally(workspace)
                import_module("annotator.web.views.dashboard")
        # A full collection would stop every request while it walks the libraries' own objects.
        gc.freeze()

    Thread(target=load, daemon=True).start()
