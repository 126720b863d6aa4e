"""Grouping articles into topics: average linkage on a sparse graph, around the known topics."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crawler.mining.hashing import Indices, mix
from crawler.mining.neighbours import (
    Floats,
    distinct_pairs,
    likely_neighbours,
    row_products,
    strongest_in_rows,
)

# From this cosine up, an article is a reprint, and joins its original whatever its date.
REPRINT = 0.9
# Reports of one event come out within days, so similarity counts for less as they lie apart.
_DAYS_APART = (1.5, 4, 10, 21)
_SIMILARITY_KEPT = (1, 0.75, 0.4, 0)
# How alike reports of one event are differs by subject. An article's similarity to others is
# judged against that to its closest independent report, held within these bounds.
_CLOSEST_BOUNDS = (0.2, 0.45)
_CLOSEST_USUAL = 0.35
_CLOSEST_POWER = 0.35
_INDEPENDENT = 0.7
_TOPIC_TERMS = 2000


@dataclass(slots=True)
class _Topics:
    """Sums over each topic's articles. Only the rows of topics that may still grow are filled."""

    vectors: sparse.csr_array
    sizes: Floats
    days: Floats
    dated: Floats

    def similarity(self, first: Indices, second: Indices) -> Floats:
        mean = row_products(self.vectors, first, second) / (self.sizes[first] * self.sizes[second])
        day = self.days / np.where(self.dated > 0, self.dated, np.nan)
        return mean * _date_discount(day[first], day[second])

    def merged(self, into: Indices, *, keep: Indices) -> "_Topics":
        count = len(into)
        members = np.flatnonzero(np.isin(into, keep))
        joining = sparse.csr_array(
            (np.ones(len(members), np.float32), (into[members], members)), shape=(count, count)
        )
        vectors = strongest_in_rows(joining @ self.vectors, _TOPIC_TERMS)
        vectors.sort_indices()
        return _Topics(vectors, joining @ self.sizes, joining @ self.days, joining @ self.dated)


def group_articles(
    vectors: sparse.csr_array, days: Floats, known: Indices, *, threshold: float
) -> Indices:
    """Group the articles, and return for each row the first row of its topic.

    The first rows already have the topics `known`. Those never change or merge, since their pairs
    may lie in different splits. `days` are dates of publication, NaN where unknown.
    """
    count, first_new = len(days), len(known)
    earlier, later = likely_neighbours(vectors, days, first_new=first_new)
    cosine = row_products(vectors, earlier, later)

    original = np.arange(count)
    np.minimum.at(original, later[cosine >= REPRINT], earlier[cosine >= REPRINT])
    original = _roots(original)
    is_original = original == np.arange(count)

    weight = _scales(earlier, later, cosine, count, first_new) * is_original
    articles = _Topics(
        sparse.diags_array(weight.astype(np.float32)) @ vectors,
        is_original * 1.0,
        np.nan_to_num(days) * is_original,
        ~np.isnan(days) * 1.0 * is_original,
    )
    topic = np.arange(count)
    _, first_rows, inverse = np.unique(known, return_index=True, return_inverse=True)
    topic[:first_new] = first_rows[inverse]
    # Two topics can only be alike on average if some two of their articles are.
    close = cosine * _CLOSEST_USUAL / _CLOSEST_BOUNDS[0] >= threshold
    links = original[earlier[close]], original[later[close]]
    return _link(articles, topic, links, first_new, threshold)[original]


def _link(
    topics: _Topics, into: Indices, links: tuple[Indices, Indices], first_new: int, threshold: float
) -> Indices:
    """Merge all topics that are each other's closest, until none are close enough.

    For average linkage this gives the same topics as merging the one closest pair at a time.
    """
    count = len(into)
    topic = np.arange(count)
    first, second = links
    while True:
        topic = into[topic]
        first, second = distinct_pairs(into[first], into[second], count)
        first, second = first[second >= first_new], second[second >= first_new]
        if not len(first):
            return topic
        topics = topics.merged(into, keep=np.union1d(first, second))
        similarity = topics.similarity(first, second)
        # Ties are broken by a hash, or a chain of equals would take a pass for each link.
        order = np.lexsort((mix((first * count + second).astype(np.uint64)), -similarity))
        order = order[similarity[order] >= threshold]
        first, second = first[order], second[order]
        rank, best = np.arange(len(order)), np.full(count, len(order))
        np.minimum.at(best, first, rank)
        np.minimum.at(best, second, rank)
        mutual = (best[first] == rank) & (best[second] == rank)
        into = np.arange(count)
        into[second[mutual]] = first[mutual]


def _scales(earlier: Indices, later: Indices, cosine: Floats, count: int, first_new: int) -> Floats:
    """Weigh each article by how close its closest independent report is."""
    independent = np.where(cosine <= _INDEPENDENT, cosine, 0)
    closest = np.zeros(count)
    np.maximum.at(closest, earlier, independent)
    np.maximum.at(closest, later, independent)
    closest[:first_new] = _CLOSEST_USUAL
    return (_CLOSEST_USUAL / np.clip(closest, *_CLOSEST_BOUNDS)) ** _CLOSEST_POWER


def _date_discount(first: Floats, second: Floats) -> Floats:
    return np.asarray(
        np.interp(np.nan_to_num(np.abs(first - second)), _DAYS_APART, _SIMILARITY_KEPT)
    )


def _roots(parent: Indices) -> Indices:
    while not np.array_equal(above := parent[parent], parent):
        parent = above
    return parent
