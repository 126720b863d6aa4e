"""Running heavy work in chunks, on local processes or a Dask cluster."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from threading import Thread
from typing import TypeVar

from corpus.errors import UserError
from corpus.language import _

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each process holds its own copy of a tagger or parser, so more would cost a laptop its memory.
MAX_LOCAL_PROCESSES = 8


def chunked(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def chunked_by_weight(
    items: Iterable[Item], weigh: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """Yield chunks, each ending with the item that brings its weight up to `limit`."""
    chunk: list[Item] = []
    weight = 0
    for item in items:
        chunk.append(item)
        weight += weigh(item)
        if weight >= limit:
            yield chunk
            chunk, weight = [], 0
    if chunk:
        yield chunk


def map_chunks(
    function: Callable[[Item], Result], chunks: Iterable[Item], *, threaded: bool = False
) -> Iterator[Result]:
    """Yield `function(chunk)` for each chunk, in order, with only a few chunks in memory.

    `function` is pure and importable (or a `functools.partial` of such), and touches no workspace:
    it may run on another machine, and again if that one dies. Work that fits one chunk runs in this
    process, so a chunk should be worth a second or two. `threaded` marks a function that uses
    every core by itself, as torch does: without a cluster it runs in this process too.
    """
    remaining = iter(chunks)
    first: Sequence[Item] = list(islice(remaining, 2))
    scheduler = os.environ.get("SANH_DASK")
    if not scheduler and (threaded or len(first) < 2 or multiprocessing.parent_process()):
        yield from map(function, chain(first, remaining))
    elif first:
        with _cluster(scheduler) if scheduler else _local_processes() as (executor, workers):
            running: deque[Future[Result]] = deque()
            for chunk in chain(first, remaining):
                running.append(executor.submit(function, chunk))
                if len(running) > 2 * workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()


@contextmanager
def _local_processes() -> Iterator[tuple[Executor, int]]:
    workers = min(os.cpu_count() or 1, MAX_LOCAL_PROCESSES)
    executor = ProcessPoolExecutor(
        workers, mp_context=multiprocessing.get_context("spawn"), initializer=_end_with_parent
    )
    try:
        yield executor, workers
    finally:
        executor.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError(_('Dask is not installed. Run: pip install ".[dask]"')) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
        client.wait_for_workers(1, timeout=30)
    except (OSError, ValueError) as error:
        raise UserError(
            _(
                "No Dask cluster with a worker answers at {address}. Start it, or leave out "
                "--dask and SANH_DASK to work on this machine.",
                address=address,
            )
        ) from error
    with client:
        yield client.get_executor(pure=False), sum(client.nthreads().values())  # type: ignore[no-untyped-call]
