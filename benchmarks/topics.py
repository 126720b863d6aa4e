"""Pairwise F1 of topics against the true events of ViMs, in collections of several shapes.

The settings and the table of common terms come from the even-numbered events, so the figures on
the odd ones are the fair ones.
"""

import random
from collections import Counter, defaultdict
from statistics import mean

import numpy as np

from benchmarks.common_terms import is_even
from benchmarks.real_data import vims_articles
from crawler.articles.article import Article, numbered_sentences
from crawler.mining.linkage import group_articles
from crawler.mining.settings import MiningSettings
from crawler.mining.terms import term_vector, vector_matrix
from crawler.mining.usable import ArticleSentence
from crawler.text.paragraphs import clean_paragraphs
from vietnamese.spelling import fold
from vietnamese.timestamps import parse_date

# Each stands for a crawl with that keyword.
THEMES = ("cầu thủ", "công an", "máy bay", "obama", "ca sĩ", "doanh nghiệp", "bệnh viện", "ms804")


def pairwise_f1(found, true) -> float:
    def together(labels):
        return sum(n * (n - 1) // 2 for n in Counter(labels).values())

    pairs = together(found) + together(true)
    return 2 * together(zip(found, true, strict=True)) / pairs if pairs else 1.0


def with_vector(article):
    paragraphs = clean_paragraphs([article["summary"], *article["text"].splitlines()])
    sentences = [ArticleSentence(0, *one) for one in numbered_sentences(Article(tuple(paragraphs)))]
    return article | {"vector": term_vector(article["title"], sentences)}


def topic_f1(articles, *, dated: bool = True) -> float:
    moments = [parse_date(a["published"] or "") if dated else None for a in articles]
    found = group_articles(
        vector_matrix([a["vector"] for a in articles]),
        np.array(moments, float) / 86_400,
        np.empty(0, np.int64),
        threshold=MiningSettings().topic_threshold,
    )
    return pairwise_f1(found.tolist(), [a["event"] for a in articles])


def single_events(articles):
    by_event = defaultdict(list)
    for article in articles:
        by_event[article["event"]].append(article)
    return list(by_event.values())


def small_events(articles, *, seed: int):
    """Return two or three articles of each event."""
    chance, events = random.Random(seed), single_events(articles)
    return [a for some in events for a in chance.sample(some, min(len(some), chance.randint(2, 3)))]


def themes(articles):
    texts = [fold(f"{a['title']} {a['summary']} {a['text']}") for a in articles]
    return [[a for a, text in zip(articles, texts, strict=True) if t in text] for t in THEMES]


if __name__ == "__main__":
    everything = list(map(with_vector, vims_articles()))
    odd = [article for article in everything if not is_even(article)]
    collections = {
        "all of ViMs": [everything],
        "the odd events": [odd],
        "odd events cut to two or three articles": [small_events(odd, seed=n) for n in range(5)],
        "each odd event alone": single_events(odd),
        "odd events, the articles with one keyword": themes(odd),
    }
    for title, samples in collections.items():
        for dated in (True, False):
            scores = [topic_f1(sample, dated=dated) for sample in samples]
            print(f"{title}, dated {dated}: mean {mean(scores):.3f}, lowest {min(scores):.3f}")
