"""News outlets on loopback, with robots.txt, feeds, sitemaps, section pages and article pages.

    with news_sites(articles, outlets=3) as sites:
        sanh("crawl", *(site.feed_url for site in sites), "--delay", "0")

An article is a dict as `sanh import articles` reads it. A crawl started in the app reaches these
sites only if the settings allow their host: see `allow_loopback`.
"""

import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from crawler.outlets.settings import change_settings
from vietnamese.timestamps import local_time, parse_date

# Three layouts, none of them a known outlet's, each with the furniture of a real page.
LAYOUTS = [
    """<header><nav><a href="/">Trang chủ</a> <a href="/thoi-su">Thời sự</a></nav></header>
    <article><h1>{title}</h1><time datetime="{date}"></time><p class="sapo">{lead}</p>
    <div class="noi-dung">{picture}{paragraphs}<p align="right"><b>Minh An</b></p></div></article>
    <aside>{teaser}</aside><footer><p>{footer}</p></footer>""",
    """<div class="top"><a href="/">Trang chủ</a></div><div class="c1"><h1>{title}</h1>
    <span class="date">{date}</span><h2>{signature}{lead}</h2><div class="c2">{paragraphs}{picture}
    <p>&gt;&gt; Xem thêm: <a href="/thoi-su">Tin khác trong ngày</a></p></div></div>
    <div class="c3">{teaser}</div><div id="footer">{footer}</div>""",
    """<table><tr><td><a href="/">Trang chủ</a></td><td><h1>{title}</h1><div class="time">{date}</div>
    <div><b>{lead}</b></div><div>{picture}{lines}<br><br>Theo Báo Mẫu</div></td></tr></table>
    <div class="copyright">{footer}</div>""",
]
FURNITURE = {
    "picture": '<figure><img src="/a.jpg"><figcaption>Quang cảnh nơi diễn ra sự việc.</figcaption></figure>',
    "teaser": '<div><h3><a href="/thoi-su">Những tin được đọc nhiều nhất tuần qua</a></h3>'
    "<p>Mười câu chuyện được bạn đọc quan tâm nhất trong bảy ngày vừa qua.</p></div>",
    "footer": "Cấm sao chép dưới mọi hình thức nếu không có sự chấp thuận bằng văn bản của tòa soạn.",
}


@dataclass
class Reply:
    """`body` is text, bytes, or an iterator of bytes to send without a length."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: object
    at: float


class Site:
    """One outlet. `routes` maps a path to a Reply, a text, or a function of the Request."""

    def __init__(self, articles=(), *, layout=0, address="127.0.0.1"):
        self.requests = []
        self._server = ThreadingHTTPServer((address, 0), _handler(self))
        self.host = f"{address}:{self._server.server_port}"
        self.url = f"http://{self.host}"
        self.feed_url = f"{self.url}/rss/home.rss"
        self.layout = layout
        self.articles = {}
        self.routes = {
            "/robots.txt": f"User-agent: *\nDisallow: /rieng/\nSitemap: {self.url}/sitemap.xml\n",
            "/rss/home.rss": self._feed,
            "/sitemap.xml": self._sitemap,
            "/": self._section,
            "/thoi-su": self._section,
        }
        for article in articles:
            self.publish(article)

    def publish(self, article, path=None):
        path = path or f"/thoi-su/bai-viet-trong-ngay-{100001 + len(self.articles)}.html"
        self.articles[path] = article
        self.routes[path] = article_page(article, layout=self.layout)
        return self.url + path

    def paths(self):
        return [request.path for request in self.requests]

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def _feed(self, request):
        version = f'"{len(self.articles)}"'
        if request.headers.get("If-None-Match") == version:
            return Reply(status=304)
        items = "".join(
            f"<item><title>{escape(article.get('title', ''))}</title>"
            f"<link>{self.url}{path}?utm_source=rss</link>"
            f"<pubDate>{_date(article, format_datetime)}</pubDate></item>"
            for path, article in self.articles.items()
        )
        return Reply(
            f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel>{items}</channel></rss>',
            headers={"Content-Type": "application/rss+xml", "ETag": version},
        )

    def _sitemap(self, request):
        urls = "".join(f"<url><loc>{self.url}{path}</loc></url>" for path in self.articles)
        return Reply(
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>',
            headers={"Content-Type": "application/xml"},
        )

    def _section(self, request):
        teasers = "".join(
            f'<div><h3><a href="{path}">{escape(article.get("title", ""))}</a></h3>'
            f"<p>{escape(article.get('summary', ''))}</p></div>"
            for path, article in self.articles.items()
        )
        return f"<html><head><title>Thời sự</title></head><body><h1>Thời sự</h1>{teasers}</body></html>"


@contextmanager
def news_sites(articles, *, outlets=3):
    """Deal the articles out in turn to `outlets` running sites, which differ by port."""
    articles = list(articles)
    with ExitStack() as stack:
        yield [stack.enter_context(Site(articles[n::outlets], layout=n)) for n in range(outlets)]


def allow_loopback(workspace):
    """What an operator puts in the settings so that the app may crawl these sites, and quickly."""
    change_settings(workspace, allowed_hosts=["127.0.0.1"], delay=0)


def article_page(article, *, layout=0):
    lines = [escape(line) for line in article["text"].splitlines() if line.strip()]
    title, lead = escape(article.get("title", "")), escape(article.get("summary", ""))
    body = LAYOUTS[layout % len(LAYOUTS)].format(
        title=title,
        date=_date(article, lambda moment: moment.isoformat()),
        lead=lead,
        signature="(Báo Mẫu) - " if lead else "",
        paragraphs="".join(f"<p>{line}</p>" for line in lines),
        lines="<br><br>".join(lines),
        **FURNITURE,
    )
    return (
        f'<!doctype html><html lang="vi"><head><meta charset="utf-8"><title>{title} | Báo Mẫu</title>'
        f"</head><body>{body}</body></html>"
    )


def _date(article, write):
    moment = parse_date(article.get("published") or "")
    return write(local_time(moment)) if moment else ""


def _handler(site):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            request = Request(self.path, self.headers, time.monotonic())
            site.requests.append(request)
            reply = site.routes.get(self.path.partition("?")[0], Reply("Không có trang này", 404))
            reply = reply(request) if callable(reply) else reply
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            headers = {"Content-Type": "text/html; charset=utf-8"}
            if isinstance(body, bytes):
                headers["Content-Length"], body = str(len(body)), [body]
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, value)
            try:
                self.end_headers()
                for part in body:
                    self.wfile.write(part)
            except OSError:
                pass  # The crawler hangs up on what is too large or too slow.

        def log_message(self, *arguments):
            pass

    return Handler
