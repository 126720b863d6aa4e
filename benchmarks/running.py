"""Timing the command line, with the memory of all its processes."""

import json
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tests.processes import command


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    result: Any

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def timed(home: Path, *arguments: object) -> Run:
    with tempfile.TemporaryFile() as out:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command(home, *arguments, "--json"), stdout=out, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        assert process.returncode == 0, arguments
        out.seek(0)
        return Run(seconds, peak / 1e6, json.load(out))
