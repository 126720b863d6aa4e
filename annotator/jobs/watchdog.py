"""Ending long work that runs away in memory or makes no progress, before the machine suffers.

It looks on from another process, since a stuck one cannot be relied on to notice anything.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from corpus.compute.isolation import MARKS_VARIABLE, Mark, bar_text, close_mark, read_mark
from corpus.errors import UserError
from corpus.language import _

SECONDS_BETWEEN_LOOKS = 0.5
GIGABYTE = 2**30
# One sentence, pair or page needs a hundredth of either.
MOST_CPU_SECONDS_FOR_A_TEXT, MOST_BYTES_FOR_A_TEXT = 30, GIGABYTE


@dataclass(frozen=True)
class Runaway:
    message: str
    # Whether one text was at fault. It has been barred, so another run gets past it.
    has_culprit: bool = False


@dataclass(frozen=True)
class _Sighting:
    """What a process had used when its mark was first seen."""

    mark: Mark | None
    cpu_seconds: float
    memory: int


class Watchdog:
    """Watches a process and its children, which leave their marks in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        half = psutil.virtual_memory().total / GIGABYTE / 2
        self._gigabytes = _limit("SANH_JOB_GIGABYTES", max(4, round(half)))
        self._patience = 60 * _limit("SANH_JOB_MINUTES", 30)
        self._first_seen: dict[int, _Sighting] = {}
        # Counted in looks, so that a laptop may sleep.
        self._idle_seconds = 0.0
        self._stage = "–"

    def look(self, process_id: int) -> Runaway | None:
        """Say whether the work must be ended. Call it every `SECONDS_BETWEEN_LOOKS`."""
        self._idle_seconds += SECONDS_BETWEEN_LOOKS
        family = dict(self._sightings(process_id))
        for member, now in family.items():
            first = self._first_seen.get(member)
            if first is None or first.mark != now.mark:
                self._first_seen[member], self._idle_seconds = now, 0
                if now.mark and now.mark.what and not now.mark.digest:
                    self._stage = now.mark.what
            elif now.mark and now.mark.digest and self._is_stuck(first, now):
                bar_text(now.mark.digest)
                message = _(
                    "The job was ended, because it got stuck on “{text}”. That text is set aside, "
                    "so the job gets past it when it runs again.",
                    text=now.mark.what,
                )
                return Runaway(message, has_culprit=True)
        if sum(one.memory for one in family.values()) > self._gigabytes * GIGABYTE:
            return Runaway(
                _(
                    "The job was ended, because it took more than {limit:g} GB of memory at the "
                    "stage “{stage}”. If the machine can spare more, set SANH_JOB_GIGABYTES.",
                    limit=self._gigabytes,
                    stage=self._stage,
                )
            )
        if self._idle_seconds > self._patience:
            return Runaway(
                _(
                    "The job was ended, because it made no progress for {limit:g} minutes at the "
                    "stage “{stage}”. If this machine needs longer, set SANH_JOB_MINUTES.",
                    limit=self._patience / 60,
                    stage=self._stage,
                )
            )
        return None

    def _is_stuck(self, first: _Sighting, now: _Sighting) -> bool:
        return (
            now.cpu_seconds - first.cpu_seconds > MOST_CPU_SECONDS_FOR_A_TEXT
            or now.memory - first.memory
            > min(MOST_BYTES_FOR_A_TEXT, self._gigabytes * GIGABYTE / 4)
            or self._idle_seconds > self._patience
        )

    def _sightings(self, process_id: int) -> Iterator[tuple[int, _Sighting]]:
        for member in _family(process_id):
            with suppress(psutil.Error):
                mark, cpu = read_mark(self._folder, member.pid), sum(member.cpu_times()[:2])
                yield member.pid, _Sighting(mark, cpu, member.memory_info().rss)


def _limit(variable: str, default: float) -> float:
    with suppress(ValueError):
        if (value := float(os.environ.get(variable) or default)) > 0:
            return value
    raise UserError(_("{name} must be a number above 0. Correct it, or unset it.", name=variable))


def _family(process_id: int) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(process_id)
        return [
            one for one in (*process.children(recursive=True), process) if one.pid != os.getpid()
        ]
    return []


@contextmanager
def marks_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="sanh-marks-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def watched() -> Iterator[None]:
    """Have this process watched while the block lasts. The worker watches its jobs itself."""
    if os.environ.get(MARKS_VARIABLE):
        yield
        return
    with marks_folder() as folder:
        Watchdog(folder)  # A wrong limit is refused here, where the user sees it.
        command = [sys.executable, "-P", "-m", __name__, str(os.getpid()), str(folder)]
        environment = os.environ | {"PYTHONUTF8": "1"}
        watcher = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=environment
        )
        os.environ[MARKS_VARIABLE] = str(folder)
        try:
            yield
        finally:
            del os.environ[MARKS_VARIABLE]
            close_mark()
            watcher.kill()
            watcher.wait()


def _watch_command(process_id: int, folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    watchdog, command = Watchdog(folder), psutil.Process(process_id)
    with suppress(psutil.NoSuchProcess):
        while command.is_running() and command.status() != psutil.STATUS_ZOMBIE:
            if runaway := watchdog.look(process_id):
                print(f"Error: {runaway.message}", file=sys.stderr, flush=True)
                for member in _family(process_id):
                    with suppress(psutil.NoSuchProcess):
                        member.terminate()
                break
            time.sleep(SECONDS_BETWEEN_LOOKS)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch_command(int(sys.argv[1]), Path(sys.argv[2]))
