"""Every table. Times are seconds since the epoch. A change here needs a new migration."""

from db.tables import crawl, doubts, labelling, models, news, pairs, people, readings, work
from db.tables.base import metadata

__all__ = [
    "crawl",
    "doubts",
    "labelling",
    "metadata",
    "models",
    "news",
    "pairs",
    "people",
    "readings",
    "work",
]
