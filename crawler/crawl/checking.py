"""Trying each outlet on one feed and one article, to show what a crawl would get."""

import logging
import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from corpus.language import _, day
from corpus.records import Progress
from crawler import reasons
from crawler.articles.article import Article, article_sentences
from crawler.crawl.filters import Filters
from crawler.crawl.frontier import Address
from crawler.crawl.lanes import MAX_LANES
from crawler.crawl.reading import Listing, read_response
from crawler.crawl.redirects import new_home
from crawler.discover.listings import MAX_SITEMAP_BYTES, Link
from crawler.discover.targets import addresses_of
from crawler.extract.page import parse_html
from crawler.fetch.fetcher import Fetcher
from crawler.fetch.transport import FetchFailed, Response
from crawler.outlets.addresses import is_under
from crawler.outlets.catalogue import Outlet, outlets_by_host
from crawler.outlets.settings import CrawlSettings
from vietnamese.timestamps import iso_time, local_time

# Several are tried, since the first link may be a video, or another sitemap.
MOST_PAGES_TRIED = 3
_FEWEST_SENTENCES = 3
# An outlet that has moved or closed may leave its feed standing.
_STALE_SECONDS = 14 * 86_400


@dataclass
class Trial:
    """What came out of an outlet. It is `ok` if an article did. `advice` says what to change."""

    host: str
    ok: bool = False
    listing: str | None = None
    links: int = 0
    article: str | None = None
    title: str = ""
    published: str | None = None
    sentences: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Visit:
    url: str
    outcome: Article | Listing | str
    response: Response | None = None


def try_outlets(
    chosen: Sequence[Outlet], settings: CrawlSettings, trusted: Collection[str], progress: Progress
) -> list[Trial]:
    outlets = outlets_by_host(settings.outlets)
    fetcher = Fetcher(settings, trusted=trusted, patience=0)
    with ThreadPoolExecutor(MAX_LANES) as threads:
        try:
            tried = [threads.submit(_try, outlet, outlets, fetcher) for outlet in chosen]
            while unfinished := wait(tried, timeout=0.5).not_done:
                progress(_("Trying the outlets"), len(tried) - len(unfinished), len(tried))
        finally:
            fetcher.stop()
    # The advice is worded here, since only this thread knows the reader's language.
    return [_report(one, done.result(), outlets) for one, done in zip(chosen, tried, strict=True)]


def _try(outlet: Outlet, outlets: dict[str, Outlet], fetcher: Fetcher) -> list[_Visit]:
    """Visit the outlet's listings until one gives links, then its links until one is an article."""

    def visit(link: Link, depth: int) -> Article | Listing | str:
        address = Address(0, link.url, outlet.host, b"", depth, link.is_source, link.published)
        try:
            response = fetcher.fetch(link.url, limit=MAX_SITEMAP_BYTES)
            visits.append(_Visit(link.url, _read(address, response, outlets), response))
        except FetchFailed as failure:
            visits.append(_Visit(link.url, failure.reason))
        return visits[-1].outcome

    visits: list[_Visit] = []
    links: list[Link] = []
    for url in addresses_of(outlet):
        outcome = visit(Link(url, is_source=True), 0)
        if isinstance(outcome, Listing):
            links = list(outcome.links)
        if links or (isinstance(outcome, str) and outcome in reasons.OUTLET_TROUBLE):
            break
    for _attempt in range(MOST_PAGES_TRIED):
        if not links or isinstance(outcome := visit(links.pop(0), 1), Article):
            break
        if isinstance(outcome, Listing):
            links = list(outcome.links)
    return visits


def _read(
    address: Address, response: Response, outlets: dict[str, Outlet]
) -> Article | Listing | str:
    # `isolation.attempt` keeps one mark for the whole process, so it cannot serve these threads.
    try:
        return read_response(address, response, outlets, Filters())
    except Exception as error:
        logging.warning("Could not read %s: %r", address.url, error)
        return reasons.UNREADABLE


def _report(outlet: Outlet, visits: list[_Visit], outlets: dict[str, Outlet]) -> Trial:
    trial = Trial(outlet.host)
    entered = outlet.addresses([*outlet.feeds, *outlet.sitemaps, *outlet.sections])
    for visit in visits:
        outcome, response = visit.outcome, visit.response
        if isinstance(outcome, str) or response is None:
            trial.advice.append(f"{visit.url}: {reasons.explained(str(outcome))}")
            if visit.url in entered and outcome not in reasons.TEMPORARY:
                trial.advice[-1] += " " + _("Correct or remove it in the outlet's entry.")
        elif isinstance(outcome, Listing):
            trial.listing, trial.links = visit.url, len(outcome.links)
            home = new_home(outlet.host, visit.url, response.url, outlets)
            if home and not (outlet.moved_to and is_under(home, outlet.moved_to)):
                moved = _("It now leads to {url}. Enter that as where it has moved to.", url=home)
                trial.advice.append(moved)
        else:
            trial.ok, trial.article, trial.title = True, outcome.url, outcome.title
            trial.published = iso_time(outcome.published)
            trial.sentences = article_sentences(outcome)
            trial.advice += _advice_on(trial, outlet, response)
    listings = [visit.outcome for visit in visits if isinstance(visit.outcome, Listing)]
    newest = max((link.published or 0 for one in listings for link in one.links), default=0)
    if 0 < newest < time.time() - _STALE_SECONDS:
        message = _(
            "Its newest item is from {day}, so it may have stopped. Look for another feed.",
            day=day(local_time(newest)),
        )
        trial.advice.append(message)
    return trial


def _advice_on(trial: Trial, outlet: Outlet, response: Response) -> list[str]:
    page = parse_html(response.content)
    advice = [
        _(
            "The selector “{selector}” finds nothing on this page. If the text is right, empty "
            "it; otherwise correct it.",
            selector=selector,
        )
        for selector in (outlet.body, outlet.lead)
        if selector and not page.select_one(selector)
    ]
    if len(trial.sentences) < _FEWEST_SENTENCES:
        advice.append(_("Little text came out. If the page has more, give a selector for it."))
    if not trial.published:
        advice.append(_("No date was found, so a crawl between two days will drop its articles."))
    return advice
