"""Outlets that are slow, have moved, or misdescribe their feeds; and trying them out."""

from datetime import date

import pytest

from annotator.operations import news, outlets
from annotator.operations.base import Call
from annotator.operations.jobs import start_job
from crawler.crawl.redirects import publisher
from crawler.fetch import fetcher
from crawler.outlets.catalogue import addresses_since_moving, credited_outlet, outlets_by_host
from crawler.outlets.settings import CrawlSettings, change_settings, known_outlets
from tests.crawler.conftest import ARTICLES
from tests.support.jobs import run_waiting_jobs
from tests.support.news_site import Reply, Site, allow_loopback


def feed_of(urls, declared="utf-8"):
    items = "".join(f"<item><link>{url}</link></item>" for url in urls)
    return f'<?xml version="1.0" encoding="{declared}"?><rss><channel>{items}</channel></rss>'


def test_a_repeated_crawl_waits_its_hour_and_keeps_its_limit_and_dates(
    workspace, site, monkeypatch
):
    allow_loopback(workspace)
    call, options = (
        Call.on(workspace),
        {"targets": [site.feed_url], "limit": 2, "since": "2026-03-02"},
    )
    start_job(call, "crawl", options)
    news.repeat_crawl(call, options | {"minutes": 60})
    assert news.crawl.job.due(workspace) is None
    ended = run_waiting_jobs(workspace)[0].ended_at
    assert news.crawl.job.due(workspace) is None
    monkeypatch.setattr(news.time, "time", lambda: ended + 3601)
    due = news.crawl.job.due(workspace)
    assert (due.targets, due.limit, due.since) == ([site.feed_url], 2, date(2026, 3, 2))


def test_a_long_crawl_delay_is_waited_out(crawl, site, monkeypatch):
    monkeypatch.setattr(fetcher, "MAX_WAIT_SECONDS", 0.05)
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3"
    assert crawl(site.feed_url, "--limit", 2)["stored"] == 2
    assert site.requests[-1].at - site.requests[-2].at >= 0.3


def test_a_crawl_delay_too_long_to_wait_for_gives_a_page_each_crawl(crawl, site, monkeypatch):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 7200"
    assert crawl(site.feed_url)["problems"] == {site.host: "rate_limited"}
    assert site.paths() == ["/robots.txt", "/rss/home.rss"]
    assert (crawl(site.feed_url)["stored"], len(site.requests)) == (0, 2)
    later = fetcher.time.time() + 7201
    monkeypatch.setattr(fetcher.time, "time", lambda: later)
    assert crawl(site.feed_url)["stored"] == 1


@pytest.mark.parametrize("sent", ["utf-8", "utf-8-sig", "utf-16"])
def test_listings_and_pages_that_declare_utf16(crawl, site, sent):
    first, second = (site.url + path for path in list(site.articles)[:2])
    sitemap = (
        f"<?xml version='1.0' encoding='UTF-16'?><urlset><url><loc>{second}</loc></url></urlset>"
    )
    site.routes["/feed"] = Reply(feed_of([first], "utf-16").encode(sent))
    site.routes["/map"] = Reply(sitemap.encode(sent))
    page = site.routes[path := first.removeprefix(site.url)].replace("utf-8", "utf-16")
    site.routes[path] = Reply(page, headers={"Content-Type": "text/html"})
    assert crawl(f"{site.url}/feed", f"{site.url}/map")["stored"] == 2


@pytest.mark.parametrize("emoji", ["&#55357;&#56832;", "&#xD83D;&#xde00;"])
def test_an_emoji_escaped_in_two_halves_does_not_spoil_a_feed(crawl, site, emoji):
    feed = feed_of(site.articles).replace("<link>", f"<title>Vui {emoji}</title><link>", 1)
    site.routes["/feed"] = feed
    assert crawl(f"{site.url}/feed")["stored"] == 6


def test_an_outlet_that_moved_into_another_keeps_its_name(workspace, crawl, sanh, stored_articles):
    with Site(ARTICLES[:1]) as host, Site() as old:
        change_settings(workspace, outlets=[{"site": host.url}, {"site": old.url}])
        moved = [host.publish(ARTICLES[n], f"/cu/bai-viet-10000{n}.html") for n in (1, 2)]
        host.routes["/cu/rss/home.rss"] = feed_of([moved[0], host.url + next(iter(host.articles))])
        for path in ("/rss/home.rss", "/bai-viet-100002.html"):
            old.routes[path] = Reply("", 301, {"Location": f"{host.url}/cu{path}"})
        crawl(old.feed_url, f"{old.url}/bai-viet-100002.html")
    credited = {article["url"]: article["outlet"] for article in stored_articles()}
    assert [credited.pop(url) for url in moved] == [old.host, old.host]
    assert list(credited.values()) == [host.host]
    sanh("exclude", old.host)
    assert [article["outlet"] for article in stored_articles()] == [host.host]


def test_the_shipped_outlets_that_live_under_tuoi_tre():
    known, url = outlets_by_host(), "https://tuoitre.vn/nld/tin-196260101.htm"
    pages = (url, "https://tuoitre.vn/plo/tin-post1.html", "https://tuoitre.vn/plo-tin-1.htm")
    assert [credited_outlet(page, known) for page in pages] == [
        "nld.com.vn",
        "plo.vn",
        "tuoitre.vn",
    ]
    assert "https://tuoitre.vn/nld/tin-196260101" in addresses_since_moving(
        "https://nld.com.vn/tin-196260101.htm", known
    )
    short, story = "https://ngan.example/x7Yz", "https://vtv.vn/tin-1.htm"
    assert publisher("ngan.example", short, story, known) == "vtv.vn"


def test_sitemaps_that_all_lead_home_are_reported_and_not_all_fetched(crawl, site):
    days = [f"/ngay-{n}.xml" for n in range(100)]
    entries = "".join(f"<sitemap><loc>{site.url}{day}</loc></sitemap>" for day in days)
    site.routes |= dict.fromkeys(days, Reply("", 302, {"Location": "/"}))
    site.routes["/index.xml"] = f"<sitemapindex>{entries}</sitemapindex>"
    result = crawl(f"{site.url}/index.xml")
    assert (result["dropped"], result["problems"]) == (
        {"leads_home": 100},
        {site.host: "leads_home"},
    )
    assert len(set(site.paths()) & set(days)) < 50


def test_trying_outlets_shows_what_came_out_and_what_to_change(sanh, workspace, site):
    with Site() as closed:
        closed.routes["/robots.txt"] = "User-agent: *\nDisallow: /"
        entry = {"site": site.url, "feeds": ["/cu.rss", "/rss/home.rss"], "body": "div.cu"}
        change_settings(workspace, delay=0, outlets=[entry, {"site": closed.url}])
        works, refuses = sanh("outlets", "--check", site.host, closed.host, "--json").json[
            "outlets"
        ]
    assert (works["ok"], works["listing"], works["links"]) == (True, site.feed_url, 6)
    assert (works["title"], works["published"][:10]) == (ARTICLES[0]["title"], "2026-03-01")
    assert " ".join(works["sentences"]) == ARTICLES[0]["text"]
    assert "/cu.rss: not found" in works["advice"][0]
    assert "div.cu" in works["advice"][1]
    assert len(site.requests) == 4
    assert not refuses["ok"]
    assert "robots.txt" in refuses["advice"][0]
    assert f"{site.host}: works" in sanh("outlets", "--check", site.host).stdout
    assert sanh("status", "--json").json["articles"] == 0


def test_trying_an_outlet_goes_on_after_a_page_that_cannot_be_read(sanh, workspace, site):
    site.routes["/hong.rss"] = "<rss><channel><title>&#99999999999;</title></channel></rss>"
    entry = {"site": site.url, "feeds": ["/hong.rss", "/rss/home.rss"]}
    change_settings(workspace, delay=0, outlets=[entry])
    [trial] = sanh("outlets", "--check", site.host, "--json").json["outlets"]
    assert trial["ok"]
    assert "/hong.rss: Sánh failed on it" in trial["advice"][0]


def test_trying_an_outlet_points_out_a_feed_that_has_stopped(sanh, workspace):
    with Site([ARTICLES[0] | {"published": "2020-06-30T08:00:00+07:00"}]) as site:
        change_settings(workspace, delay=0, outlets=[{"site": site.url, "feeds": [site.feed_url]}])
        assert "newest item is from 2020-06-30" in sanh("outlets", "--check", site.host).stdout


def test_changing_or_removing_an_outlet_carries_over_to_the_repeated_crawl(workspace):
    call = Call.on(workspace)
    outlets.save_outlet(call, {"outlet": {"site": "cu.example"}})
    news.repeat_crawl(call, {"targets": ["cu.example"], "minutes": 60})
    outlets.save_outlet(call, {"outlet": {"site": "moi.example"}, "changing": "cu.example"})
    outlets.save_outlet(call, {"outlet": {"site": "vov.example"}, "changing": "vov.vn"})
    outlets.save_outlet(call, {"outlet": {"site": "vov2.example"}, "changing": "vov.example"})
    hosts = {"cu.example", "moi.example", "vov.vn", "vov.example", "vov2.example"}
    assert hosts & known_outlets(workspace).keys() == {"moi.example", "vov2.example"}
    assert CrawlSettings.load(workspace).repeat_targets == ["moi.example"]
    for host in ("moi.example", "vov2.example"):
        outlets.remove_outlet(call, {"host": host})
    assert hosts & known_outlets(workspace).keys() == {"vov.vn"}
    assert news.crawl.job.due(workspace) is None
