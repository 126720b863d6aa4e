"""Every table. Times are seconds since the epoch. A change here needs a new migration."""

from db.tables import labelling, models, news, pairs, people, work
from db.tables.base import metadata

__all__ = ["labelling", "metadata", "models", "news", "pairs", "people", "work"]
