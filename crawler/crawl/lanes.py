"""Downloading from outlets in parallel. Each has a lane: a thread for a few of its addresses."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread

from crawler import reasons
from crawler.crawl.frontier import Address
from crawler.discover.listings import MAX_SITEMAP_BYTES
from crawler.extract.page import MAX_PAGE_BYTES
from crawler.fetch.fetcher import Fetcher, LongPause, Stopped
from crawler.fetch.transport import FetchFailed, Response
from crawler.outlets.addresses import outlet_of

MAX_LANES = 24
# A run ends at the first of these, which bounds the memory and the work that a kill can lose.
RUN_ADDRESSES = 40
RUN_BYTES = 8_000_000
RUN_SECONDS = 10
MAX_TROUBLES_IN_A_ROW = 5


@dataclass(frozen=True, slots=True)
class Download:
    address: Address
    result: Response | FetchFailed
    # Set when the outlet wants a long pause after this request.
    paused_until: float | None


@dataclass(frozen=True, slots=True)
class _RunEnded:
    outlet: str
    error: BaseException | None


class Lanes:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._arrivals: SimpleQueue[Download | _RunEnded] = SimpleQueue()
        self._troubles: Counter[str] = Counter()
        # How many addresses each busy outlet has yet to deliver.
        self.busy: Counter[str] = Counter()
        # Outlets that this crawl leaves alone from now on, and why.
        self.given_up: dict[str, str] = {}

    def start(self, outlet: str, run: Sequence[Address]) -> None:
        self.busy[outlet] = len(run)
        Thread(target=self._work, args=(outlet, run), daemon=True).start()

    def collect(self, *, seconds: float) -> list[Download]:
        """Return what has arrived within `seconds`, or by the time that a lane falls idle."""
        deadline = time.monotonic() + seconds
        downloads = []
        with suppress(Empty):
            while True:
                arrival = self._arrivals.get(timeout=max(0, deadline - time.monotonic()))
                if isinstance(arrival, Download):
                    downloads.append(arrival)
                    self.busy[arrival.address.outlet] -= 1
                elif arrival.error:
                    raise arrival.error
                else:
                    del self.busy[arrival.outlet]
                    deadline = 0
        return downloads

    def _work(self, outlet: str, run: Sequence[Address]) -> None:
        error = None
        try:
            self._download(outlet, run)
        except Stopped:
            pass
        except Exception as fault:
            error = fault
        self._arrivals.put(_RunEnded(outlet, error))

    def _download(self, outlet: str, run: Sequence[Address]) -> None:
        deadline, size = time.monotonic() + RUN_SECONDS, 0
        for address in run:
            result: Response | FetchFailed
            try:
                result = self._fetch(address)
                size += len(result.content)
                self._troubles[outlet] = 0
            except FetchFailed as failure:
                result = failure
                if failure.reason in reasons.OUTLET_TROUBLE:
                    self._troubles[outlet] += 1
                is_down = self._troubles[outlet] >= MAX_TROUBLES_IN_A_ROW
                if is_down or isinstance(failure, LongPause):
                    self.given_up[outlet] = failure.reason
            self._arrivals.put(Download(address, result, self._fetcher.paused_until(address.url)))
            if outlet in self.given_up or size > RUN_BYTES or time.monotonic() > deadline:
                break
        self._fetcher.hang_up(outlet_of(run[0].url))

    def _fetch(self, address: Address) -> Response:
        if address.url.endswith("/robots.txt"):
            return self._fetcher.robots_file(address.url)
        validators = {"If-None-Match": address.etag, "If-Modified-Since": address.last_modified}
        return self._fetcher.fetch(
            address.url,
            limit=MAX_SITEMAP_BYTES if address.is_source else MAX_PAGE_BYTES,
            headers={name: value for name, value in validators.items() if value},
        )
