import pytest

from crawler.mining.demo import DEMO_FILE
from tests.support.news_site import Site
from tests.support.tables import read_jsonl

DEMO = read_jsonl(DEMO_FILE)
ARTICLES = [
    article | {"published": f"2026-03-{1 + n // 3:02}T08:00:00+07:00"}
    for n, article in enumerate(DEMO)
]


@pytest.fixture
def site():
    with Site(ARTICLES[:6]) as running:
        yield running


@pytest.fixture
def crawl(sanh):
    return lambda *arguments: sanh("crawl", "--json", "--delay", 0, *arguments).json


def as_sets(table):
    return [frozenset(two) for two in zip(table.sentence1, table.sentence2, strict=True)]
