"""The command line in a process of its own."""

import subprocess
import sys
from contextlib import contextmanager

from annotator.jobs.children import stop_child


def command(home, *arguments):
    return [sys.executable, "-P", "-m", "annotator", "--home", str(home), *map(str, arguments)]


def run_sanh(home, *arguments, **options):
    return subprocess.run(
        command(home, *arguments), capture_output=True, encoding="utf-8", **options
    )


@contextmanager
def start_sanh(home, *arguments):
    """It is killed when the block ends."""
    process = subprocess.Popen(command(home, *arguments), stdout=subprocess.DEVNULL)
    try:
        yield process
    finally:
        stop_child(process)
