from pathlib import Path
from typing import Any

import click

from annotator.cli.console import counted, stored_and_dropped, table, warn
from annotator.cli.root import Report, console_call, import_group, sanh, with_options

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_DAY = click.DateTime(["%Y-%m-%d", "%d/%m/%Y"])


_filter_options = with_options(
    click.option(
        "--since",
        type=_DAY,
        metavar="DAY",
        help="The first day of publication to keep, as 2026-03-31 or 31/03/2026.",
    ),
    click.option("--until", type=_DAY, metavar="DAY", help="The last day to keep."),
    click.option(
        "--keyword",
        "keywords",
        multiple=True,
        help="Keep only articles with this word or phrase. Repeat it for alternatives.",
    ),
)
_COLUMNS = {
    "text": "the article's text",
    "summary": "its lead",
    "title": "its title",
    "url": "its address",
    "published": "its date",
    "outlet": "its outlet",
}
_column_options = with_options(
    *(
        click.option(f"--{field}", metavar="COLUMN", help=f"The column of {holds} ('' for none).")
        for field, holds in _COLUMNS.items()
    )
)


@sanh.command()
@click.argument("targets", nargs=-1, metavar="[OUTLET or URL]...")
@click.option("--urls", type=_FILE, help="A file that lists further addresses.")
@click.option("--limit", type=click.IntRange(min=1), help="Stop after this many new articles.")
@click.option(
    "--delay",
    type=click.FloatRange(0, 3600),
    metavar="SECONDS",
    help="The pause between requests to an outlet (default 2). A longer Crawl-delay wins.",
)
@_filter_options
@click.option("--archive", is_flag=True, help="Also read the outlets' sitemaps of older articles.")
def crawl(**options: Any) -> Report:
    """Collect articles from outlets, feeds, sitemaps, section pages or article pages.

    Without arguments it visits every outlet in `sanh outlets`. If it is stopped, the same command
    goes on from where it was.
    """
    from annotator.operations import news
    from crawler.reasons import explained

    result = news.crawl(console_call(), options | {"vouched": True})
    for address, reason in result["problems"].items():
        warn(f"{address}: {explained(reason)}")
    left = counted(result["waiting"], "addresses wait", "address waits")
    waiting = f"\n{left}. Run the same command to go on."
    return _stored_report(result, waiting if result["waiting"] else "")


@sanh.command()
@click.argument("page", type=_FILE)
@click.option("--url", help="Where the page came from (default: the address that it states).")
@click.option("--generic", is_flag=True, help="Ignore the outlet's selectors.")
def extract(**options: Any) -> Report:
    """Show what the crawler would take from one saved page. Stores nothing."""
    from annotator.operations import news
    from crawler.reasons import explained

    found = news.extract(console_call(), options)
    if "rejected" in found:
        return Report(found, f"Rejected: {explained(found['rejected'])}")
    lines = [found["title"], found["published"] or "(no date)", "", *found["sentences"]]
    return Report(found, "\n".join(lines))


@import_group.command("pages")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@_filter_options
def import_saved_pages(**options: Any) -> Report:
    """Import saved pages (.html, .mhtml) and WARC archives, or folders of them."""
    from annotator.operations import news

    return _stored_report(news.import_pages(console_call(), options))


@import_group.command("articles")
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--encoding", help="The encoding of text that is not UTF-8, such as cp1258.")
@click.option("--sheet", help="The workbook's sheet.")
@_column_options
def import_article_file(
    path: Path, encoding: str | None, sheet: str | None, **columns: str | None
) -> Report:
    """Import articles. One that is already stored is left out.

    FILE is JSON Lines with `text`, and optionally `url`, `title`, `summary` and `published`. It may
    also be a JSON array, a table (CSV, TSV, xlsx, Parquet) with those columns, or a folder with one
    .txt file for each article. It prints what each column was read as; the options change that.
    """
    from annotator.operations import news
    from crawler.articles.columns import UnclearColumn

    chosen = {field: column for field, column in columns.items() if column is not None}
    try:
        result = news.import_articles(
            console_call(),
            {"paths": [path], "encoding": encoding, "sheet": sheet, "columns": chosen},
        )
    except UnclearColumn as error:
        raise UnclearColumn(f"{error} Name it with --text COLUMN.") from None
    warn(*result["warnings"])
    uses = ([column, field or "(not read)"] for column, field in result["columns"].items())
    return _stored_report(result, f"\n\n{table(['column', 'read as'], uses)}\n")


def _stored_report(result: dict[str, Any], remark: str = "") -> Report:
    text = stored_and_dropped(result["stored"], "articles", result["dropped"]) + remark
    return Report(result, text + ("\nNext: sanh mine" if result["stored"] else ""))
