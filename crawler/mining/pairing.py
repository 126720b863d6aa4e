"""The candidate pairs of one topic: sentences of different articles that share enough words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from crawler.mining.copies import find_copies
from crawler.mining.usable import ArticleSentence
from vietnamese.spelling import syllables

# A story told in hundreds of articles would give millions of pairs. Ordinary ones stay far below.
PARTNERS_PER_SENTENCE = 200
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, slots=True)
class TopicArticle:
    id: int
    sentences: list[ArticleSentence]
    # The sentences that may be paired.
    usable: frozenset[int]
    is_new: bool


@dataclass(frozen=True, slots=True)
class Paired:
    """A topic's `pairs` as (sentence, sentence, overlap), and its `copies` with their originals."""

    topic_id: int
    pairs: list[tuple[int, int, float]]
    copies: dict[int, int]
    dropped: Counter[str]


@dataclass(slots=True)
class _Wording:
    """A sentence, with all that differ from it in punctuation alone."""

    id: int
    words: set[str]
    is_new: bool
    articles: list[int] = field(default_factory=list)


def pair_topic(topic_id: int, articles: Sequence[TopicArticle], *, min_overlap: float) -> Paired:
    """Find the pairs that a topic's new articles add. Those come last in `articles`."""
    words = {s.id: syllables(s.text) for article in articles for s in article.sentences}
    copies = find_copies(
        [[word for s in article.sentences for word in words[s.id]] for article in articles],
        first_new=sum(not article.is_new for article in articles),
    )
    dropped: Counter[str] = Counter()
    wordings: dict[str, _Wording] = {}
    for index, article in enumerate(articles):
        for id_ in (s.id for s in article.sentences if s.id in article.usable):
            if index in copies:
                dropped["in_a_copied_article"] += 1
                continue
            wording = wordings.setdefault(
                "".join(words[id_]), _Wording(id_, set(words[id_]), article.is_new)
            )
            dropped["repeated_sentence"] += article.is_new and bool(wording.articles)
            wording.articles.append(index)
    pairs = list(_close_pairs(list(wordings.values()), min_overlap, dropped))
    copy_ids = {articles[copy].id: articles[original].id for copy, original in copies.items()}
    return Paired(topic_id, pairs, copy_ids, dropped)


def _close_pairs(
    wordings: list[_Wording], min_overlap: float, dropped: Counter[str]
) -> Iterator[tuple[int, int, float]]:
    if len(wordings) < 2:
        return
    has_word = _incidence(wording.words for wording in wordings)
    in_article = _incidence(wording.articles for wording in wordings)
    sizes, ids = np.diff(has_word.indptr), np.array([wording.id for wording in wordings])
    step = max(1, _CELLS_AT_ONCE // len(wordings))
    for start in range(sum(not wording.is_new for wording in wordings), len(wordings), step):
        end = min(start + step, len(wordings))
        shared = (has_word[start:end] @ has_word[:end].T).toarray()
        overlap = np.tril(shared / (sizes[start:end, None] + sizes[:end] - shared), start - 1)
        # Two sentences of one article make no pair, even if another article has one of them too.
        overlap[(in_article[start:end] @ in_article[:end].T).nonzero()] = 0
        overlap[overlap < min_overlap] = 0
        for row in np.flatnonzero(np.count_nonzero(overlap, axis=1) > PARTNERS_PER_SENTENCE):
            beyond = np.argsort(-overlap[row], kind="stable")[PARTNERS_PER_SENTENCE:]
            dropped["too_many_partners"] += int(np.count_nonzero(overlap[row, beyond]))
            overlap[row, beyond] = 0
        later, earlier = overlap.nonzero()
        columns = (ids[earlier], ids[start + later], overlap[later, earlier])
        yield from zip(*(column.tolist() for column in columns), strict=True)


def _incidence(rows: Iterable[Iterable[object]]) -> sparse.csr_array:
    """Return a matrix with a column for each item, and a 1 where a row has it."""
    column_of: dict[object, int] = {}
    columns, ends = [], [0]
    for row in rows:
        columns += [column_of.setdefault(item, len(column_of)) for item in row]
        ends.append(len(columns))
    return sparse.csr_array((np.ones(len(columns), np.int32), columns, ends))
