"""The addresses that a crawl has yet to visit. They are in the database, so a crawl resumes."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from corpus.compute.parallel import chunked
from corpus.workspace import Workspace
from corpus.workspace.batches import short_write
from crawler import reasons
from crawler.discover.listings import Link
from crawler.outlets.addresses import url_key
from crawler.outlets.catalogue import Outlet, credited_outlet
from db.bulk import select_in
from db.tables.crawl import addresses

# After this many crawls have failed on a page, it is left alone.
MAX_FAILURES = 5
# A sitemap index may name further indexes, but not for ever.
MAX_DEPTH = 5
ROWS_PER_WRITE = 300
# More seconds than any date has, so that in the visiting order a rank outweighs every date.
_RANK_STEP = 1e10


@dataclass(frozen=True, slots=True)
class Address:
    """A row of the frontier. `start` is the key of the starting point that led to it."""

    id: int
    url: str
    outlet: str
    start: bytes
    depth: int
    # A feed, sitemap or section page, which lists articles.
    is_source: bool
    published_at: float | None
    changed_at: float | None = None
    reason: str | None = None
    etag: str | None = None
    last_modified: str | None = None


_ADDRESS = select(*(addresses.c[name] for name in Address.__slots__))


def _key_of(url: str) -> bytes:
    return hashlib.blake2b((url_key(url) or url).encode(), digest_size=16).digest()


class Frontier:
    """The part of the table that one crawl works on: what was reached from its starting points."""

    def __init__(
        self,
        workspace: Workspace,
        starts: Sequence[str],
        outlets: dict[str, Outlet],
        *,
        filters: str,
    ) -> None:
        self._workspace, self._outlets, self._filters = workspace, outlets, filters
        self._began = time.time()
        self.already_stored = 0
        self._park_other_crawls({_key_of(url) for url in starts})
        counts = select(addresses.c.outlet, func.count()).where(addresses.c.state == "waiting")
        with workspace.read() as connection:
            rows = connection.execute(counts.group_by(addresses.c.outlet))
            # How many addresses wait, by outlet.
            self.waiting = Counter({outlet: count for outlet, count in rows})
            # Until when each outlet that ever asked for a long pause is left alone.
            paused = select(addresses.c.outlet, addresses.c.paused_until.label("until"))
            paused = paused.where(addresses.c.paused_until > 0).order_by("until")
            self.pauses = {outlet: until for outlet, until in connection.execute(paused)}
        self.add([Link(url, is_source=True) for url in starts], found_in=None)

    def add(self, links: Iterable[Link], *, found_in: Address | None) -> None:
        """Queue the links that are new or due again. `found_in` is None for starting points."""
        if found_in is None or found_in.depth < MAX_DEPTH:
            for chunk in chunked(links, ROWS_PER_WRITE):
                self._add({_key_of(link.url): link for link in reversed(chunk)}, found_in)

    def _add(self, links: dict[bytes, Link], found_in: Address | None) -> None:
        with self._workspace.read() as connection:
            rows = select_in(connection, select(addresses), addresses.c.key, links)
            known = {row.key: row for row in rows}
        new, revived, former_starts = [], [], set()
        for key, link in reversed(links.items()):
            outlet = link.outlet or credited_outlet(link.url, self._outlets)
            columns = _waiting(key, link, outlet, found_in)
            if (row := known.get(key)) is None:
                new.append({"key": key, **columns})
                self.waiting[outlet] += 1
            elif self._wants_visit(row, link, named=found_in is None):
                revived.append({"row": row.id, **columns})
                self.waiting[row.outlet] -= row.state == "waiting"
                self.waiting[outlet] += 1
                former_starts |= {row.start} - {columns["start"]}
            elif found_in is None:
                self.already_stored += 1
        with short_write(self._workspace) as connection:
            if new:
                connection.execute(insert(addresses), new)
            if former_starts:
                # Those crawls must read their sources in full next time, to claim these back.
                sources = update(addresses).where(
                    addresses.c.start.in_(former_starts), addresses.c.is_source
                )
                connection.execute(sources.values(etag=None, last_modified=None, changed_at=None))
            if revived:
                revive = update(addresses).where(addresses.c.id == bindparam("row"))
                connection.execute(revive, revived)

    def pause(self, address: Address, until: float) -> None:
        """Have every crawl leave the address's outlet alone until then."""
        with short_write(self._workspace) as connection:
            change = update(addresses).where(addresses.c.id == address.id)
            connection.execute(change.values(paused_until=until))

    def next_for(self, outlet: str, count: int) -> list[Address]:
        query = _ADDRESS.where(addresses.c.state == "waiting", addresses.c.outlet == outlet)
        if outlet in self.pauses:
            # Articles go first, or its feed would take the only request that a crawl gets.
            query = query.order_by(addresses.c.is_source)
        with self._workspace.read() as connection:
            rows = connection.execute(query.order_by(addresses.c.turn).limit(count))
            return [Address(*row) for row in rows]

    def settle(
        self, connection: Connection, address: Address, state: str, **details: object
    ) -> None:
        """Record what became of an address."""
        now = time.time()
        self.waiting[address.outlet] -= 1
        values: dict[str, object] = {"reason": None, "visited_at": now, "filters": self._filters}
        if state == "dropped":
            values["failures"] = addresses.c.failures + int(details["reason"] in reasons.TEMPORARY)
        else:
            values |= {"failures": 0, "succeeded_at": now}
        change = update(addresses).where(addresses.c.id == address.id)
        connection.execute(change.values(state=state, **values | details))

    def _wants_visit(self, row: Row[Any], link: Link, *, named: bool) -> bool:
        if row.state == "stored":
            return False
        if named:
            return True
        if row.state == "waiting" or (row.visited_at or 0) >= self._began:
            return False
        if self._is_unfinished(row):
            return True
        unchanged = link.changed is not None and link.changed == row.changed_at
        # A sitemap may have grown since a `lastmod` that names only the day.
        return link.is_source and not (unchanged and row.changed_at + 86400 < row.visited_at)

    def _is_unfinished(self, row: Row[Any]) -> bool:
        """Say whether an address was parked, or dropped for a reason that may no longer hold."""
        if row.state == "parked":
            return True
        if row.reason in reasons.FILTERED:
            return bool(row.filters != self._filters)
        return row.reason in reasons.TEMPORARY and bool(row.failures < MAX_FAILURES)

    def _park_other_crawls(self, starts: set[bytes]) -> None:
        """Leave exactly this crawl's unfinished addresses waiting, and park the others."""
        columns = addresses.c["id", "start", "state", "reason", "filters", "failures"]
        unfinished = select(*columns).where(addresses.c.state.in_(("waiting", "parked", "dropped")))
        changes: dict[str, list[int]] = {"waiting": [], "parked": []}
        with self._workspace.read() as connection:
            for row in connection.execute(unfinished):
                if row.start not in starts:
                    if row.state == "waiting":
                        changes["parked"].append(row.id)
                elif row.state != "waiting" and self._is_unfinished(row):
                    changes["waiting"].append(row.id)
        for state, ids in changes.items():
            for chunk in chunked(ids, 5 * ROWS_PER_WRITE):
                with short_write(self._workspace) as connection:
                    change = update(addresses).where(addresses.c.id.in_(chunk))
                    connection.execute(change.values(state=state))


def _waiting(key: bytes, link: Link, outlet: str, found_in: Address | None) -> dict[str, object]:
    """Return the columns of an address that waits for its visit."""
    # Starting points come first, then articles, then further sources; of each, the newest first.
    rank = 0 if found_in is None else 2 if link.is_source else 1
    return {
        "url": link.url,
        "outlet": outlet,
        "start": found_in.start if found_in else key,
        "depth": found_in.depth + 1 if found_in else 0,
        "is_source": link.is_source,
        "turn": rank * _RANK_STEP - (link.published or link.changed or 0),
        "published_at": link.published,
        "changed_at": link.changed,
        "state": "waiting",
    }
