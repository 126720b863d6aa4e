import os

import pytest

from corpus.compute.parallel import chunked, map_chunks
from corpus.errors import UserError


def sum_and_process(numbers):
    return sum(numbers), os.getpid()


def test_results_come_in_order_from_other_processes():
    sums, processes = zip(*map_chunks(sum_and_process, chunked(range(40), 2)), strict=True)
    assert list(sums) == [4 * n + 1 for n in range(20)]
    assert os.getpid() not in processes


def test_small_or_threaded_work_stays_in_this_process():
    assert list(map_chunks(sum_and_process, [[1, 2]])) == [(3, os.getpid())]
    assert list(map_chunks(sum_and_process, [[1], [2]], threaded=True)) == [
        (1, os.getpid()),
        (2, os.getpid()),
    ]
    assert list(map_chunks(sum_and_process, [])) == []


def test_a_wrong_scheduler_address_is_named(monkeypatch):
    monkeypatch.setenv("SANH_DASK", "carrier-pigeon://127.0.0.1:1")
    with pytest.raises(UserError, match="carrier-pigeon"):
        list(map_chunks(sum, [[1]]))
