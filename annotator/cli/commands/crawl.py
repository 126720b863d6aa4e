from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.cli.console import console_progress, stored_and_dropped, table, warn
from annotator.cli.root import Report, home_folder, import_group, open_workspace, sanh, with_options

if TYPE_CHECKING:
    from crawler.crawl.filters import Filters
    from crawler.outlets.catalogue import Outlet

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


def _filters(
    since: datetime | None, until: datetime | None, keywords: tuple[str, ...]
) -> "Filters":
    from crawler.crawl.filters import Filters

    return Filters(since.date() if since else None, until.date() if until else None, keywords)


def _outlets() -> dict[str, "Outlet"]:
    """They are in the settings file, so this needs no database."""
    from corpus.workspace import Workspace
    from crawler.outlets.settings import known_outlets

    return known_outlets(Workspace.at(home_folder()))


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
def crawl(
    targets: tuple[str, ...],
    urls: Path | None,
    limit: int | None,
    delay: float | None,
    since: datetime | None,
    until: datetime | None,
    keywords: tuple[str, ...],
    archive: bool,
) -> Report:
    """Collect articles from outlets, feeds, sitemaps, section pages or article pages.

    Without arguments it visits every outlet in `sanh outlets`. If it is stopped, the same command
    goes on from where it was.
    """
    from crawler.crawl import run as crawling
    from crawler.discover.targets import addresses_in, named_hosts
    from crawler.reasons import explained

    filters = _filters(since, until, keywords)
    trusted = named_hosts(targets, _outlets())
    listed = addresses_in(urls.read_bytes()) if urls else []
    result = crawling.crawl(
        open_workspace(create=True),
        [*targets, *listed],
        limit=limit,
        delay=delay,
        filters=filters,
        archive=archive,
        trusted=trusted,
        progress=console_progress(),
    )
    for address, reason in result.problems.items():
        warn(f"{address}: {explained(reason)}")
    lines = [stored_and_dropped(result.stored, "articles", result.dropped)]
    if result.waiting:
        lines.append(f"{result.waiting:,} addresses wait. Run the same command to go on.")
    if result.stored:
        lines.append("Next: sanh mine")
    return Report(asdict(result), "\n".join(lines))


@sanh.command()
@click.argument("page", type=_FILE)
@click.option("--url", help="Where the page came from (default: the address that it states).")
@click.option("--generic", is_flag=True, help="Ignore the outlet's selectors.")
def extract(page: Path, url: str | None, generic: bool) -> Report:
    """Show what the crawler would take from one saved page. Stores nothing."""
    from crawler.articles.article import article_sentences
    from crawler.crawl.saved_pages import read_page
    from crawler.extract.page import extract_article
    from crawler.outlets.addresses import typed_url
    from crawler.reasons import explained
    from crawler.text.dates import local_time

    if url and not typed_url(url):
        raise click.BadParameter("write it as https://example.vn/page.html", param_hint="--url")
    saved = read_page(page)
    article = extract_article(
        saved.content,
        url=typed_url(url) if url else saved.url,
        outlets={} if generic else _outlets(),
        charset=saved.charset,
    )
    if isinstance(article, str):
        return Report({"rejected": article}, f"Rejected: {explained(article)}")
    published = local_time(article.published).isoformat() if article.published else None
    sentences = article_sentences(article)
    return Report(
        {"title": article.title, "published": published, "sentences": sentences},
        "\n".join([article.title, published or "(no date)", "", *sentences]),
    )


@import_group.command("pages")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@_filter_options
def import_saved_pages(
    paths: tuple[Path, ...],
    since: datetime | None,
    until: datetime | None,
    keywords: tuple[str, ...],
) -> Report:
    """Import saved pages (.html, .mhtml) and WARC archives, or folders of them."""
    from crawler.crawl.saved_pages import import_pages, page_files

    files, filters = page_files(paths), _filters(since, until, keywords)
    workspace = open_workspace(create=True)
    result = import_pages(workspace, files, filters=filters, progress=console_progress())
    return Report(asdict(result), stored_and_dropped(result.stored, "articles", result.dropped))


@sanh.command()
def outlets() -> Report:
    """List the outlets, with each one's last success and its failures by reason."""
    from corpus.errors import NotFound
    from crawler.crawl.health import Health, outlet_health
    from crawler.text.dates import local_time

    try:
        found = outlet_health(open_workspace())
    except NotFound:
        found = [Health(host, outlet.name) for host, outlet in _outlets().items()]

    def written(moment: float | None) -> str | None:
        return local_time(moment).isoformat(timespec="seconds") if moment else None

    entries: list[dict[str, Any]] = [
        asdict(one)
        | {"last_success": written(one.last_success), "last_visit": written(one.last_visit)}
        for one in found
    ]
    rows = (
        [
            *(entry[key] for key in ("host", "name", "stored", "waiting")),
            entry["last_success"] or "never",
            ", ".join(f"{count} {reason}" for reason, count in entry["failures"].items()),
        ]
        for entry in entries
    )
    header = ["outlet", "name", "crawled", "waiting", "last success", "failures"]
    return Report({"outlets": entries}, table(header, rows))
