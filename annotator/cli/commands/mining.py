from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli.console import console_progress, stored_and_dropped, warn
from annotator.cli.root import Report, export_group, import_group, open_workspace, sanh

if TYPE_CHECKING:
    from crawler.mining.run import Mined


@import_group.command("articles")
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--encoding", help="The encoding of text that is not UTF-8, such as cp1258.")
def import_article_file(path: Path, encoding: str | None) -> Report:
    """Import articles. One that is already stored is left out.

    FILE is JSON Lines with `text`, and optionally `url`, `title`, `summary` and `published`. It may
    also be a JSON array, a table (CSV, TSV, xlsx, Parquet) with those columns, or a folder with one
    .txt file for each article.
    """
    from crawler.articles.files import read_articles
    from crawler.articles.store import import_articles

    found = read_articles(path, encoding=encoding)
    for warning in found.warnings:
        warn(warning)
    workspace = open_workspace(create=True)
    result = import_articles(workspace, found.items, source=path.name, progress=console_progress())
    text = stored_and_dropped(result.stored, "articles", result.dropped)
    return Report(
        asdict(result) | {"warnings": found.warnings},
        text + ("\nNext: sanh mine" if result.stored else ""),
    )


@sanh.command()
def mine() -> Report:
    """Group new articles by topic and mine candidate pairs.

    Running it again adds only what new articles bring. `topics` and `candidates` are the
    workspace's totals.
    """
    from crawler.mining import run

    return _mining_report(run.mine(open_workspace(), progress=console_progress()))


@sanh.command()
def demo() -> Report:
    """Load and mine a few invented articles, to try Sánh offline."""
    from crawler.mining.demo import load_demo

    return _mining_report(load_demo(open_workspace(create=True), progress=console_progress()))


@export_group.command("articles")
@click.argument("out", metavar="OUT.jsonl", type=click.Path(path_type=Path))
def export_article_file(out: Path) -> Report:
    """Write every article as a line of JSON, with its `url`, `title`, `topic` and `sentences`."""
    from crawler.mining.article_export import export_articles

    count = export_articles(open_workspace(), out)
    return Report({"written": count, "path": str(out)}, f"Wrote {count:,} articles to {out}.")


def _mining_report(mined: "Mined") -> Report:
    if mined.new_articles:
        outcome = (
            f"Mined {mined.new_articles:,} new articles: {mined.new_topics:,} new topics and "
            f"{mined.new_candidates:,} new candidates, {mined.hard_negatives:,} of them across "
            f"events. {mined.copied_articles:,} articles copy another."
        )
    else:
        outcome = "No new articles. Add some with `sanh crawl` or `sanh import articles`."
    totals = f"The workspace has {mined.topics:,} topics and {mined.candidates:,} candidates."
    return Report(asdict(mined), f"{outcome}\n{totals}")
