"""How each outlet has been answering."""

from dataclasses import dataclass, field

from sqlalchemy import func, select

from corpus.workspace import Workspace
from crawler.outlets.addresses import is_within
from crawler.outlets.settings import known_outlets
from db.tables.crawl import addresses
from db.tables.news import excluded_outlets


@dataclass
class Health:
    """An outlet's record. `failures` counts the addresses that last gave no article, by reason."""

    host: str
    name: str = ""
    stored: int = 0
    waiting: int = 0
    last_success: float | None = None
    last_visit: float | None = None
    failures: dict[str, int] = field(default_factory=dict)
    excluded: bool = False


def outlet_health(workspace: Workspace) -> list[Health]:
    """Return every known outlet, then every other host that a crawl has met or is excluded."""
    found = {host: Health(host, outlet.name) for host, outlet in known_outlets(workspace).items()}
    groups = addresses.c["outlet", "state", "reason"]
    latest = func.max(addresses.c.succeeded_at), func.max(addresses.c.visited_at)
    query = select(*groups, func.count(), *latest).group_by(*groups).order_by(func.count().desc())
    with workspace.read() as connection:
        for row in connection.execute(query):
            host, state, reason, count, succeeded_at, visited_at = row[:6]
            health = found.setdefault(host, Health(host))
            health.last_success = _later(health.last_success, succeeded_at)
            health.last_visit = _later(health.last_visit, visited_at)
            if state == "stored":
                health.stored += count
            elif state == "dropped":
                health.failures[reason] = count
            elif state != "listed":
                health.waiting += count
        for host in connection.scalars(select(excluded_outlets.c.outlet)):
            found.setdefault(host, Health(host))
            for health in found.values():
                health.excluded |= is_within(health.host, host)
    return list(found.values())


def _later(first: float | None, second: float | None) -> float | None:
    return max(filter(None, (first, second)), default=None)
