import gzip
import io
import time
from itertools import pairwise

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter, WARCWriter

from annotator.operations import news
from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from corpus.reports.status import corpus_status
from crawler.fetch.guard import is_public
from crawler.mining.demo import DEMO_FILE
from crawler.outlets.settings import change_settings
from tests.crawler.conftest import ARTICLES
from tests.support.jobs import run_waiting_jobs
from tests.support.news_site import Reply, Site, allow_loopback, article_page, news_sites
from tests.support.processes import start_sanh
from tests.support.waiting import wait_until


@pytest.mark.parametrize(
    "start", ["/rss/home.rss", "/sitemap.xml", "/thoi-su", "/index.xml.gz", "/atom"]
)
def test_every_kind_of_listing_leads_to_the_articles(crawl, site, start):
    index = f"<sitemapindex><sitemap><loc>{site.url}/sitemap.xml</loc></sitemap></sitemapindex>"
    entries = "".join(f'<entry><link href="{path}"/></entry>' for path in site.articles)
    site.routes["/index.xml.gz"] = Reply(gzip.compress(index.encode()))
    site.routes["/atom"] = f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
    assert crawl(site.url + start)["stored"] == 6
    assert all("SanhBot" in request.headers["User-Agent"] for request in site.requests)


@pytest.mark.both_databases
def test_a_second_crawl_asks_conditionally_and_takes_only_what_is_new(crawl, sanh, workspace, site):
    crawl(site.feed_url)
    site.requests.clear()
    assert crawl(site.feed_url)["stored"] == 0
    assert site.paths() == ["/robots.txt", "/rss/home.rss"]
    assert site.requests[1].headers["If-None-Match"]
    site.publish(ARTICLES[6])
    assert crawl(site.feed_url)["stored"] == 1
    [health] = [one for one in sanh("outlets", "--json").json["outlets"] if one["stored"]]
    assert (health["stored"], bool(health["last_success"])) == (7, True)


def test_variants_of_an_address_make_no_second_article(crawl, site, tmp_path):
    url = site.url + next(iter(site.articles))
    (tmp_path / "urls.txt").write_text(f"{url}?fbclid=1\n\n{url}#top\n{url}?amp=1\n")
    assert crawl(url, "--urls", tmp_path / "urls.txt")["stored"] == 1


@pytest.mark.parametrize(
    ("options", "stored"),
    [
        (["--limit", 2], 2),
        (["--since", "02/03/2026"], 3),
        (["--until", "2026-02-28"], 0),
        (["--keyword", "PHÀ"], 3),
    ],
)
def test_limits_and_filters(crawl, site, options, stored):
    assert crawl(site.feed_url, *options)["stored"] == stored
    assert crawl(site.feed_url)["stored"] == 6 - stored


def test_robots_rules_and_crawl_delay_are_obeyed(crawl, site):
    hidden = site.publish(ARTICLES[6], "/rieng/bai-viet-bi-cam-100.html")
    site.publish(ARTICLES[7], "/rieng/mo/bai-viet-duoc-phep-101.html")
    site.routes["/robots.txt"] = (
        "User-agent: *\nDisallow: /\n\nUser-agent: sanhbot\nDisallow: /rieng/\nAllow: /rieng/mo/\nCrawl-delay: 0.1"
    )
    result = crawl(site.feed_url)
    assert (result["stored"], result["dropped"]) == (7, {"robots_disallowed": 1})
    assert hidden.removeprefix(site.url) not in site.paths()
    assert all(later.at - earlier.at >= 0.1 for earlier, later in pairwise(site.requests))


@pytest.mark.parametrize(("status", "stored"), [(404, 6), (403, 6), (503, 0)])
def test_a_missing_robots_file_allows_all_and_a_failing_one_nothing(
    crawl, site, status, stored, monkeypatch
):
    monkeypatch.setattr("crawler.fetch.fetcher.FIRST_BACKOFF_SECONDS", 0.01)
    site.routes["/robots.txt"] = Reply("User-agent: *\nDisallow: /", status)
    assert crawl(site.feed_url)["stored"] == stored


def test_retry_after_is_waited_for(crawl, site, monkeypatch):
    monkeypatch.setattr("crawler.fetch.fetcher.FIRST_BACKOFF_SECONDS", 0.01)
    path = next(iter(site.articles))
    replies = iter([Reply("", 429, {"Retry-After": "1"}), site.routes[path]])
    site.routes[path] = lambda request: next(replies)
    assert crawl(site.url + path)["stored"] == 1
    assert site.requests[-1].at - site.requests[-2].at >= 1


def test_outlets_are_read_side_by_side_and_each_one_request_at_a_time(crawl):
    busy, seen = [], []

    def slowly(site, page):
        def reply(request):
            busy.append(site.host)
            seen.append(list(busy))
            time.sleep(0.1)
            busy.remove(site.host)
            return page

        return reply

    with news_sites(ARTICLES[:15]) as sites:
        for site in sites:
            site.routes |= {path: slowly(site, site.routes[path]) for path in site.articles}
        assert crawl(*(site.feed_url for site in sites))["stored"] == 15
    assert max(map(len, seen)) > 1
    assert all(len(set(hosts)) == len(hosts) for hosts in seen)


def inflating(request):
    return Reply(gzip.compress(b" " * 1_000_000) * 60, headers={"Content-Encoding": "gzip"})


def drip(request):
    return Reply(time.sleep(0.2) or b" " for _ in range(100))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply("", 404), "not_found"),
        (Reply("<title>Just a moment...</title>", 503), "blocked"),
        (Reply('<script>document.cookie="a=1";location.reload()</script>'), "blocked"),
        (Reply("", 302, {"Location": "/x"}), "too_many_redirects"),
        (Reply("", 302, {"Location": "file:///x"}), "bad_redirect"),
        (inflating, "too_large"),
        (Reply(b"%PDF", headers={"Content-Type": "application/pdf"}), "not_html"),
        (drip, "timed_out"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_address_is_reported_with_its_reason_and_the_rest_goes_on(
    sanh, workspace, site, reply, reason
):
    if reply is drip:  # on a busy machine, so short a limit could end the others too
        change_settings(workspace, timeout=2)
    site.routes["/x"] = reply
    outcome = sanh("crawl", f"{site.url}/x", site.feed_url, "--delay", 0, "--json")
    assert (outcome.json["stored"], outcome.json["dropped"]) == (6, {reason: 1})
    assert f"{site.url}/x" in outcome.stderr


def test_a_feed_or_a_redirect_cannot_lead_to_a_private_host_that_nobody_named(crawl, site):
    with Site(ARTICLES[6:8]) as private:
        first, second = (
            private.url.replace("127.0.0.1", "localhost") + path for path in private.articles
        )
        site.routes["/feed"] = f"<rss><channel><item><link>{first}</link></item></channel></rss>"
        site.routes["/away"] = Reply("", 302, {"Location": second})
        assert crawl(f"{site.url}/feed", f"{site.url}/away")["dropped"] == {"private_address": 2}
        assert private.requests == []


@pytest.mark.parametrize(
    "address", ["10.0.0.1", "100.64.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "fd00::1"]
)
def test_what_counts_as_private(address):
    assert not is_public(address)
    assert is_public("113.160.0.1")


def test_the_app_crawls_a_private_host_only_once_the_settings_allow_it(workspace, site):
    start_job(Call.on(workspace), "crawl", {"targets": [site.feed_url]})
    assert run_waiting_jobs(workspace)[0].result["dropped"] == {"private_address": 1}
    assert (site.requests, news.crawl.job.due(workspace)) == ([], None)
    allow_loopback(workspace)
    change_settings(workspace, repeat_minutes=60, repeat_targets=[site.url])
    start_job(Call.on(workspace), "crawl", news.crawl.job.due(workspace))
    assert [job.kind for job in run_waiting_jobs(workspace)] == ["crawl", "mine"]
    assert corpus_status(workspace).candidates > 0
    assert news.crawl.job.due(workspace) is None


def test_a_killed_crawl_resumes(crawl, workspace):
    with Site(ARTICLES) as site:
        with start_sanh(workspace.home, "crawl", site.feed_url, "--delay", 0.2):
            wait_until(lambda: corpus_status(workspace).articles)
        before, asked = corpus_status(workspace).articles, len(site.requests)
        assert crawl(site.feed_url)["stored"] == len(ARTICLES) - before > 0
        assert len(site.requests) - asked == len(ARTICLES) - before + 2


def test_saved_pages_and_warc_archives(sanh, tmp_path):
    folder = tmp_path / "saved"
    folder.mkdir()
    (folder / "a.HTML").write_text(article_page(ARTICLES[0]), encoding="utf-8")
    with (folder / "news.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for status, article in zip(
            ["200 OK", "200 OK", "404 Not Found"], ARTICLES[1:], strict=False
        ):
            headers = StatusAndHeaders(status, [("Content-Type", "text/html")], protocol="HTTP/1.1")
            page = io.BytesIO(article_page(article).encode())
            writer.write_record(
                writer.create_warc_record(article["url"], "response", page, http_headers=headers)
            )
    assert [sanh("import", "pages", folder, "--json").json["stored"] for _ in range(2)] == [3, 0]
    assert "import articles" in sanh("import", "pages", DEMO_FILE, fails=True).stderr


def test_an_archive_that_is_cut_off_is_called_damaged(sanh, tmp_path):
    writer = BufferWARCWriter(gzip=False)
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    page = io.BytesIO(article_page(ARTICLES[0]).encode())
    writer.write_record(
        writer.create_warc_record(ARTICLES[0]["url"], "response", page, http_headers=headers)
    )
    whole, file = writer.get_contents(), tmp_path / "news.warc"
    file.write_bytes(whole + whole[: whole.index(b"WARC-Target-URI")])
    assert "is damaged" in sanh("import", "pages", file, fails=True).stderr
    file.write_bytes(whole[: whole.index(b"</body>")])
    assert sanh("import", "pages", file, "--json").json["dropped"] == {"damaged": 1}
