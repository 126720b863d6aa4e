"""Every table. Times are seconds since the epoch. A change here needs a new migration."""

from db.tables import (
    adjudication,
    crawl,
    doubts,
    imports,
    labelling,
    models,
    news,
    pairs,
    people,
    readings,
    work,
    writing,
)
from db.tables.base import metadata

__all__ = [
    "adjudication",
    "crawl",
    "doubts",
    "imports",
    "labelling",
    "metadata",
    "models",
    "news",
    "pairs",
    "people",
    "readings",
    "work",
    "writing",
]
