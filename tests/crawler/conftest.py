import pytest

from crawler.mining.demo import DEMO_FILE
from tests.tables import read_jsonl, read_tsv, write_jsonl

DEMO = read_jsonl(DEMO_FILE)


@pytest.fixture
def mine(sanh, tmp_path):
    """Import and mine these articles, and return all the candidates."""

    def run(articles):
        sanh("import", "articles", write_jsonl(tmp_path / "in.jsonl", articles))
        sanh("mine")
        sanh("export", "candidates", tmp_path / "candidates.tsv")
        return read_tsv(tmp_path / "candidates.tsv")

    return run


@pytest.fixture
def stored_articles(sanh, tmp_path):
    def export():
        sanh("export", "articles", tmp_path / "out.jsonl")
        return read_jsonl(tmp_path / "out.jsonl")

    return export


def as_sets(table):
    return [frozenset(two) for two in zip(table.sentence1, table.sentence2, strict=True)]
