"""Importing and mining ViMs, and larger collections made from it.

In each further copy of ViMs, all but the commonest syllables are swapped with others of like
frequency. That gives distinct text and distinct events with the statistics of real news.

python -m benchmarks.mining [crawl] [scale] [large]
"""

import json
import random
import re
import sys
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from benchmarks.real_data import vims_articles
from benchmarks.running import timed
from corpus.compute.parallel import chunked
from tests.support.news_site import news_sites
from vietnamese.timestamps import local_time, parse_date

COMMON_SYLLABLES = 60
DAYS_BETWEEN_COPIES = 30
_SYLLABLE = re.compile(r"[^\W\d_]+")
Article = dict[str, str]


def copies(*, dated: bool) -> Iterator[Article]:
    fields = ("title", "summary", "text")
    articles = [
        a | {f: unicodedata.normalize("NFC", a[f]) for f in fields} for a in vims_articles()
    ]
    ranked = Counter(word for a in articles for word in _SYLLABLE.findall(a["text"].lower()))
    for copy in count():
        rng, swap = random.Random(copy), {}
        for band in chunked([word for word, _n in ranked.most_common()[COMMON_SYLLABLES:]], 300):
            for old, new in zip(band, rng.sample(band, len(band)) if copy else band, strict=True):
                swap |= {old.upper(): new.upper(), old.title(): new.title(), old: new}
        for number, article in enumerate(articles):
            made = {
                f: _SYLLABLE.sub(lambda m, s=swap: s.get(m[0], m[0]), article[f]) for f in fields
            }
            made["url"] = f"https://bao{number % 15}.example/{copy}/{number}.html"
            if dated and (moment := parse_date(article["published"])):
                shifted = moment + copy * DAYS_BETWEEN_COPIES * 86_400
                made["published"] = local_time(shifted).isoformat()
            yield made


def import_and_mine(home: Path, articles: Iterator[Article], title: str) -> float:
    source = home.with_suffix(".jsonl")
    with source.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(article, ensure_ascii=False) + "\n" for article in articles)
    stored, mined = timed(home, "import", "articles", source), timed(home, "mine")
    print(
        f"{title}: {stored.result['stored']:,} articles, {mined.result['topics']:,} topics, "
        f"{mined.result['candidates']:,} candidates; import {stored}; mine {mined}",
        flush=True,
    )
    return stored.seconds + mined.seconds


def crawl(folder: Path) -> None:
    with news_sites(vims_articles(), outlets=6) as sites:
        crawled = timed(folder / "crawl", "crawl", "--delay", 0, *(site.feed_url for site in sites))
    print(f"crawl {crawled}: {crawled.result}\nmine: {timed(folder / 'crawl', 'mine').result}")


def scale(folder: Path) -> None:
    size = len(vims_articles())
    for title, dated in (("dated", True), ("undated", False)):
        once = import_and_mine(folder / f"{title}1", islice(copies(dated=dated), size), title)
        source, home = copies(dated=dated), folder / f"{title}10"
        tenfold = import_and_mine(home, islice(source, 10 * size), f"{title} x10")
        more = import_and_mine(home, islice(source, 200), "a day more")
        print(f"{title}: x10 takes {tenfold / once:.1f} times as long; a day {more / tenfold:.0%}")


def large(folder: Path) -> None:
    import_and_mine(folder / "large", islice(copies(dated=True), 65_000), "large")


if __name__ == "__main__":
    for part in (crawl, scale, large):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
