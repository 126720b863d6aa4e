from pathlib import Path
from typing import Any

import click

from annotator.cli.console import counted
from annotator.cli.root import Report, console_call, export_group, sanh

_NEXT_STEP = (
    "Next: sanh funnel, which searches the candidates for hard pairs before you open a round."
)


@sanh.command()
def mine() -> Report:
    """Group new articles by topic and mine candidate pairs.

    Running it again adds only what new articles bring. `topics` and `candidates` are the
    workspace's totals.
    """
    from annotator.operations import news

    return _mining_report(news.mine(console_call()))


@sanh.command()
def demo() -> Report:
    """Load and mine a few invented articles, to try Sánh offline."""
    from annotator.operations import news

    return _mining_report(news.demo(console_call()))


@export_group.command("articles")
@click.argument("out", metavar="OUT.jsonl", type=click.Path(path_type=Path))
def export_article_file(out: Path) -> Report:
    """Write every article as a line of JSON, with its `url`, `title`, `topic` and `sentences`."""
    from annotator.operations import news

    count = news.export_articles(console_call(), {"out": out})
    text = f"Wrote {counted(count, 'articles')} to {out}."
    return Report({"written": count, "path": str(out)}, text)


def _mining_report(mined: dict[str, Any]) -> Report:
    outcome = "No new articles. Add some with `sanh crawl` or `sanh import articles`."
    if mined["new_articles"]:
        outcome = (
            f"Mined {counted(mined['new_articles'], 'new articles')}: "
            f"{counted(mined['new_topics'], 'new topics')} and "
            f"{counted(mined['new_candidates'], 'new candidates')}, "
            f"{mined['hard_negatives']:,} of them across events. "
            f"{counted(mined['copied_articles'], 'articles copy', 'article copies')} another."
        )
    topics, candidates = (counted(mined[things], things) for things in ("topics", "candidates"))
    totals = f"The workspace has {topics} and {candidates}."
    lines = [outcome, totals, _NEXT_STEP if mined["candidates"] else ""]
    return Report(mined, "\n".join(filter(None, lines)))
