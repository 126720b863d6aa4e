"""Count the terms that are common in news, and write the table that grouping weighs terms by.

Only the even-numbered events of ViMs are counted, so that the odd ones can measure the result.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from benchmarks.real_data import vims_articles
from crawler.mining.terms import COMMON_TERMS
from vietnamese.spelling import syllables

# A term of one or two events tells of those events, and not of the language.
FEWEST_EVENTS = 3


def is_even(article) -> bool:
    return int(article["event"].rpartition("_")[2]) % 2 == 0


if __name__ == "__main__":
    terms_of = defaultdict(set)
    for article in filter(is_even, vims_articles()):
        for text in (article["title"], f"{article['summary']} {article['text']}"):
            words = syllables(text)
            terms_of[article["event"]].update(words, map(" ".join, pairwise(words)))
    events = Counter(term for terms in terms_of.values() for term in terms)
    rows = sorted((term, count) for term, count in events.items() if count >= FEWEST_EVENTS)
    lines = [f"term\tevents of {len(terms_of)}", *(f"{term}\t{count}" for term, count in rows)]
    COMMON_TERMS.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")
