from dataclasses import asdict

import click

from annotator.cli.root import Report, console_call, sanh


@sanh.command()
@click.argument("article", metavar="URL")
def takedown(article: str) -> Report:
    """Erase an article and its sentences for good, and withhold the pairs that depend on it.

    A sentence stays if another article or an imported pair has it too.
    """
    from annotator.operations import sources
    from crawler.articles.leftovers import describe_leftovers

    result = sources.takedown(console_call(), {"article": article})
    lines = [
        f"The article is erased. Pairs withheld: {result.withheld:,}.",
        f"Sentences erased: {result.erased_sentences:,}. Kept, since another article or an "
        f"imported pair has them: {result.kept_sentences:,}.",
        *describe_leftovers(asdict(result)),
        "Files that were exported or copied elsewhere are beyond Sánh's reach.",
    ]
    return Report(asdict(result), "\n".join(lines))


@sanh.command()
@click.argument("outlet")
@click.option("--undo", is_flag=True, help="Take the outlet back in.")
def exclude(outlet: str, undo: bool) -> Report:
    """Keep the pairs of an outlet and its subdomains out of rounds and exports. Labels are kept."""
    from annotator.operations import sources

    result = sources.exclude(console_call(), {"outlet": outlet, "excluded": not undo})
    lines = [
        f"{'Taken back in' if undo else 'Excluded'}: {', '.join(result.hosts)}.",
        f"Pairs {'given back' if undo else 'withheld'}: {result.pairs:,}.",
    ]
    return Report(asdict(result), "\n".join(lines + ["Next: sanh mine"] * undo))
