"""A crawl: download what waits, read it, store articles, and queue the links that were found."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from corpus.compute.isolation import attempt
from corpus.language import _
from corpus.records import Progress
from corpus.workspace import Workspace
from corpus.workspace.batches import short_write, taking_turns
from corpus.workspace.drops import record_drops
from crawler import reasons
from crawler.articles.article import Article
from crawler.articles.store import Prepared, prepare, store_articles
from crawler.crawl.filters import Filters
from crawler.crawl.frontier import Address, Frontier
from crawler.crawl.lanes import MAX_LANES, RUN_ADDRESSES, Download, Lanes
from crawler.crawl.reading import Listing, read_response
from crawler.discover.targets import starting_points
from crawler.extract.page import map_pages
from crawler.fetch.fetcher import Fetcher
from crawler.fetch.transport import FetchFailed, Response
from crawler.outlets.catalogue import Outlet, outlets_by_host
from crawler.outlets.settings import CrawlSettings

STAGE = "crawl"
MAX_PROBLEMS = 50
# An index may list thousands of sitemaps that lead to the home page. This many in a row end it.
MAX_WITHDRAWN = 10


@dataclass
class Crawled:
    """A crawl's result. `waiting` addresses are left over. `problems` has reasons by address."""

    stored: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    waiting: int = 0
    problems: dict[str, str] = field(default_factory=dict)


def crawl(
    workspace: Workspace,
    targets: Sequence[str],
    filters: Filters,
    trusted: Collection[str],
    progress: Progress,
    *,
    limit: int | None,
    delay: float | None,
    archive: bool,
) -> Crawled:
    """Store up to `limit` new articles. Only an operator's own command may fill `trusted`."""
    settings = CrawlSettings.load(workspace)
    outlets = outlets_by_host(settings.outlets)
    starts = starting_points(targets, outlets, archive=archive)
    if delay is not None:
        settings = settings.model_copy(update={"delay": delay})
    fetcher = Fetcher(settings, trusted=trusted)
    # Two crawls at once would ask an outlet twice as often as it allows.
    with taking_turns(workspace, STAGE, _("Waiting for another crawl"), progress):
        frontier = Frontier(workspace, starts, outlets, filters=filters.signature)
        try:
            crawling = _Crawl(workspace, frontier, Lanes(fetcher), outlets, filters)
            return crawling.run(limit, progress)
        finally:
            fetcher.stop()


@dataclass
class _Crawl:
    workspace: Workspace
    frontier: Frontier
    lanes: Lanes
    outlets: dict[str, Outlet]
    filters: Filters
    result: Crawled = field(default_factory=Crawled)
    # For each outlet, how many of its sitemaps in a row have led to its home page.
    withdrawn: Counter[str] = field(default_factory=Counter)

    def run(self, limit: int | None, progress: Progress) -> Crawled:
        result, lanes = self.result, self.lanes
        paused = (outlet for outlet, until in self.frontier.pauses.items() if until > time.time())
        lanes.given_up |= dict.fromkeys(paused, reasons.RATE_LIMITED)
        if self.frontier.already_stored:
            result.dropped[reasons.ALREADY_STORED] = self.frontier.already_stored
        while limit is None or result.stored < limit:
            room = None if limit is None else limit - result.stored - lanes.busy.total()
            if not self._start_runs(room) and not lanes.busy:
                break
            total = result.stored + self.frontier.waiting.total()
            progress(_("Collecting articles"), result.stored, min(total, limit or total))
            self._take_in(lanes.collect(seconds=0.5 if lanes.busy else 0))
        result.waiting = self.frontier.waiting.total()
        result.problems |= {o: why for o, why in lanes.given_up.items() if self.frontier.waiting[o]}
        return result

    def _start_runs(self, room: int | None) -> bool:
        """Give work to idle outlets, no more than could fill the `room`. False if none has any."""
        lanes = self.lanes
        idle = [
            outlet
            for outlet, count in self.frontier.waiting.items()
            if count and outlet not in lanes.busy and outlet not in lanes.given_up
        ][: MAX_LANES - len(lanes.busy)]
        share = RUN_ADDRESSES
        if room is not None:
            idle = idle[:room]
            share = min(share, max(1, room // max(1, len(idle) + len(lanes.busy))))
        for outlet in idle:
            run = []
            for address in self.frontier.next_for(outlet, share):
                if reason := self._reason_to_skip(address):
                    self._drop(address, reason)
                else:
                    run.append(address)
            if run:
                lanes.start(outlet, run)
        return bool(idle)

    def _reason_to_skip(self, address: Address) -> str | None:
        if self.filters.rules_out(published=address.published_at, changed=address.changed_at):
            return reasons.OUTSIDE_DATES
        if address.is_source and address.depth and self.withdrawn[address.outlet] >= MAX_WITHDRAWN:
            return reasons.LEADS_HOME
        return None

    def _take_in(self, downloads: list[Download]) -> None:
        pages = []
        for download in downloads:
            address, result = download.address, download.result
            if download.paused_until:
                self.frontier.pause(address, download.paused_until)
            if isinstance(result, FetchFailed):
                self._drop(address, result.reason)
            else:
                pages.append((address, result))
        read = partial(_read, outlets=self.outlets, filters=self.filters)
        outcomes = map_pages(read, pages, size=lambda page: len(page[1].content))
        for (address, response), outcome in zip(pages, outcomes, strict=True):
            if isinstance(outcome, Prepared):
                self._store(address, outcome)
            elif isinstance(outcome, Listing):
                self._follow(address, response, outcome)
            else:
                self._drop(address, outcome)

    def _store(self, address: Address, article: Prepared) -> None:
        with short_write(self.workspace) as connection:
            [reason] = store_articles(connection, [article])
            if reason is None:
                self.frontier.settle(connection, address, "stored")
        if reason is None:
            self.result.stored += 1
        else:
            self._drop(address, reason)

    def _follow(self, address: Address, response: Response, listing: Listing) -> None:
        self.withdrawn[address.outlet] = 0
        self.frontier.add(listing.links, found_in=address)
        validators = {
            column: response.headers.get(header) if listing.cacheable else None
            for column, header in (("etag", "ETag"), ("last_modified", "Last-Modified"))
        }
        with short_write(self.workspace) as connection:
            changes = {} if response.status == 304 else validators
            self.frontier.settle(connection, address, "listed", **changes)

    def _drop(self, address: Address, reason: str) -> None:
        with short_write(self.workspace) as connection:
            self.frontier.settle(connection, address, "dropped", reason=reason)
            # The totals count pages, not attempts.
            if reason != address.reason:
                record_drops(connection, STAGE, address.outlet, {reason: 1})
        self.result.dropped[reason] = self.result.dropped.get(reason, 0) + 1
        if reason == reasons.LEADS_HOME:
            self.withdrawn[address.outlet] += 1
            self.result.problems[address.outlet] = reason
        if address.depth == 0 and len(self.result.problems) < MAX_PROBLEMS:
            self.result.problems[address.url] = reason


def _read(
    page: tuple[Address, Response], *, outlets: dict[str, Outlet], filters: Filters
) -> Prepared | Listing | str:
    address, response = page

    def read() -> Prepared | Listing | str:
        found = read_response(address, response, outlets, filters)
        return prepare(found) if isinstance(found, Article) else found

    return attempt(read, response.content, address.url) or reasons.UNREADABLE
