"""The small workspace that every history starts from, served in this process."""

import sqlite3
from contextlib import ExitStack, closing

from annotator.api.app import PREFIX
from corpus.accounts import tokens
from corpus.accounts.people import set_language
from corpus.workspace import DATABASE_FILE
from crawler.articles.article import Article
from crawler.articles.store import import_articles
from tests.support.builders import add_pairs
from tests.support.lab import joined
from tests.support.serving import client_for

ANNOTATORS = ("An", "Bình", "Chi")
ADJUDICATORS = ("Lan", "Minh")
PLACES = ("Huế", "Vinh", "Hội An", "Cần Thơ", "Đà Lạt", "Sa Pa")
WORDINGS = (
    "Tám xe hàng hoá đã rời {} sáng nay, khiến nhiều tiểu thương ở chợ lo lắng.",
    "Hàng hoá ở {} được chở đi trên tám chiếc xe từ lúc trời còn chưa sáng hẳn.",
    "Giá hàng hoá tại {} tăng nhẹ sau khi đoàn xe tải rời khỏi thành phố hôm qua.",
)
# Each outlet has an article on each half of the places, and each article one wording of them.
ARTICLES = {
    (f"https://bao{outlet}.example/tin-{half}.html", f"bao{outlet}.example"): [
        wording.format(place) for place in PLACES[half::2]
    ]
    for outlet, wording in enumerate(WORDINGS)
    for half in (0, 1)
}
MINED = [(WORDINGS[0].format(p), WORDINGS[1 + n % 2].format(p)) for n, p in enumerate(PLACES)]
MINED += [(WORDINGS[1].format(place), WORDINGS[2].format(place)) for place in PLACES[:2]]


class World:
    """One server for many histories, since starting one costs more than a history does."""

    def __init__(self, workspace):
        self.workspace, self._stack = workspace, ExitStack()
        self.people = {name: joined(workspace, name) for name in ANNOTATORS}
        self.people |= {name: joined(workspace, name, "administrator") for name in ADJUDICATORS}
        import_articles(
            workspace,
            [
                Article(tuple(texts), url, url, outlet=host)
                for (url, host), texts in ARTICLES.items()
            ],
        )
        self.mined = add_pairs(workspace, MINED, split="train", origin="mined")
        for person in self.people.values():
            set_language(workspace, person.id, "en")
        self._start = self._stack.enter_context(closing(sqlite3.connect(":memory:")))
        with self._file() as file:
            file.backup(self._start)
        self._client = self._stack.enter_context(client_for(workspace))
        self._tokens = {}

    def _file(self):
        return closing(sqlite3.connect(self.workspace.home / DATABASE_FILE))

    def reset(self):
        with self._file() as file:
            self._start.backup(file)
        for name in self.people:
            self.log_in(name)

    def log_in(self, name):
        self._tokens[name] = tokens.create_api_token(self.workspace, self.people[name].id, name="t")

    def call(self, name, route, body=None, *, expect=(200,)):
        method, path = route.split()
        headers = {"Authorization": f"Bearer {self._tokens[name]}"}
        reply = self._client.request(method, PREFIX + path, json=body, headers=headers)
        assert reply.status_code in expect, (route, body, reply.text)
        return reply

    def close(self):
        self._stack.close()
