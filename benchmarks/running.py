"""Timing the command line, with the memory of all its processes."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from tests.support.processes import command


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    result: Any
    # Unlike the clock, it does not grow when other programs are busy.
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:.0f} MB"


def timed(home: Path, *arguments: object, refused: bool = False) -> Run:
    with tempfile.TemporaryFile() as out:
        start, peak, used = time.perf_counter(), 0, os.times()
        process = psutil.Popen(
            command(home, *arguments, "--json"), stdout=out, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        assert bool(process.returncode) == refused, arguments
        out.seek(0)
        cpu = sum(os.times()[2:4]) - sum(used[2:4])
        return Run(seconds, peak / 1e6, None if refused else json.load(out), cpu)
