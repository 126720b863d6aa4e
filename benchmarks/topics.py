"""Pairwise F1 of topics against the true events of ViMs, whole and thinned to small events."""

import random
from collections import Counter, defaultdict
from statistics import mean

import numpy as np

from benchmarks.real_data import vims_articles
from crawler.mining.linkage import group_articles
from crawler.mining.settings import MiningSettings
from crawler.mining.terms import count_terms, vector_matrix, weigh_terms
from crawler.text.dates import parse_date


def pairwise_f1(found, true) -> float:
    def together(labels):
        return sum(n * (n - 1) // 2 for n in Counter(labels).values())

    return 2 * together(zip(found, true, strict=True)) / (together(found) + together(true))


def topic_f1(articles, *, dated: bool = True) -> float:
    counts = [count_terms(a["title"], f"{a['summary']} {a['text']}") for a in articles]
    moments = [parse_date(a["published"] or "") if dated else None for a in articles]
    found = group_articles(
        vector_matrix(weigh_terms(counts)),
        np.array(moments, float) / 86_400,
        np.empty(0, np.int64),
        threshold=MiningSettings().topic_threshold,
    )
    return pairwise_f1(found.tolist(), [a["event"] for a in articles])


def small_events(articles, *, seed: int, events: int = 300):
    """Two or three articles of each of some events."""
    chance, by_event = random.Random(seed), defaultdict(list)
    for article in articles:
        by_event[article["event"]].append(article)
    chosen = chance.sample(list(by_event.values()), events)
    return [a for some in chosen for a in chance.sample(some, min(len(some), chance.randint(2, 3)))]


if __name__ == "__main__":
    everything = vims_articles()
    for dated in (True, False):
        print(f"dates {dated}: all of ViMs {topic_f1(everything, dated=dated):.3f}")
        for events in (300, 100, 30):
            samples = (small_events(everything, seed=seed, events=events) for seed in range(5))
            scores = [topic_f1(sample, dated=dated) for sample in samples]
            print(f"  {events} small events: mean {mean(scores):.3f}, lowest {min(scores):.3f}")
