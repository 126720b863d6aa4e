"""A few invented articles, written for this project, on which to try everything offline."""

from pathlib import Path

from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from crawler.articles.files import read_articles
from crawler.articles.store import import_articles
from crawler.mining.run import Mined, mine

DEMO_FILE = Path(__file__).with_name("demo.jsonl")


def load_demo(workspace: Workspace, *, progress: Progress = no_progress) -> Mined:
    articles, _warnings = read_articles(DEMO_FILE).articles({})
    import_articles(workspace, articles, source="demo", progress=progress)
    return mine(workspace, progress=progress)
