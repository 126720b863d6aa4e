"""The device, the arithmetic and the threads that torch computes with. Imports torch.

Threads that share one small product wait for each other at every step. On a busy machine one of
them is always off its core, and the work takes many times as long as on one thread.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16() -> bool:
    """Say whether the processor multiplies in bfloat16. Elsewhere it is slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision() -> torch.autocast:
    """Return a context in which products are in bfloat16, if the processor has that."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())


@contextmanager
def one_thread() -> Iterator[int]:
    """Let torch compute on one thread, and give the number that it would have used."""
    cores = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield cores
    finally:
        torch.set_num_threads(cores)


def map_on_cores(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Apply a function to the items in parallel, with each call on one core."""
    with (
        one_thread() as cores,
        ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool,
    ):
        return list(pool.map(function, items))
