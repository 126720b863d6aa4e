import click

from annotator.cli.root import Report, console_call, sanh


@sanh.command()
@click.argument("article", metavar="URL")
def takedown(article: str) -> Report:
    """Erase an article for good, and withhold the pairs that depend on it.

    Its single sentences stay in the database, hidden, since labels may refer to them.
    """
    from annotator.operations import news

    result = news.takedown(console_call(), {"article": article})
    return Report(result, f"The article is erased. Pairs withheld: {result['withheld']:,}.")


@sanh.command()
@click.argument("outlet")
@click.option("--undo", is_flag=True, help="Take the outlet back in.")
def exclude(outlet: str, undo: bool) -> Report:
    """Keep an outlet's pairs out of the queue and the exports. Their labels are kept."""
    from annotator.operations import news

    result = news.exclude(console_call(), {"outlet": outlet, "excluded": not undo})
    return Report(result, f"Pairs {'given back' if undo else 'withheld'}: {result['pairs']:,}.")
