import click

from annotator.cli.console import console_progress
from annotator.cli.root import Report, open_workspace, sanh


@sanh.command()
@click.argument("article", metavar="URL")
def takedown(article: str) -> Report:
    """Erase an article for good, and withhold the pairs that depend on it.

    Its single sentences stay in the database, hidden, since labels may refer to them.
    """
    from crawler.articles.takedown import take_down

    count = take_down(open_workspace(), article, progress=console_progress())
    return Report({"withheld": count}, f"The article is erased. Pairs withheld: {count:,}.")


@sanh.command()
@click.argument("outlet")
@click.option("--undo", is_flag=True, help="Take the outlet back in.")
def exclude(outlet: str, undo: bool) -> Report:
    """Keep an outlet's pairs out of the queue and the exports. Their labels are kept."""
    from crawler.articles.takedown import set_excluded

    count = set_excluded(open_workspace(), outlet, excluded=not undo, progress=console_progress())
    return Report({"pairs": count}, f"Pairs {'given back' if undo else 'withheld'}: {count:,}.")
