"""Large corpora of made-up sentences, as long as those of the news."""

import random
from collections.abc import Iterator
from itertools import combinations, count, islice
from pathlib import Path

from crawler.mining.demo import DEMO_FILE
from vietnamese.spelling import syllables

_WORDS = sorted(
    {word for word in syllables(DEMO_FILE.read_text(encoding="utf-8")) if word.isalpha()}
)


def made_up_pairs(pairs: int, *, sentences_per_topic: int = 2) -> Iterator[tuple[str, str]]:
    """Every two sentences of a topic are a pair."""
    rng = random.Random(0)

    def endless() -> Iterator[tuple[str, str]]:
        for _topic in count():
            own = rng.sample(_WORDS, 60)
            texts = [
                f"{' '.join(rng.sample(own, 28)).capitalize()}." for _ in range(sentences_per_topic)
            ]
            yield from combinations(texts, 2)

    return islice(endless(), pairs)


def write_rows(path: Path, header: str, rows: Iterator[tuple[object, ...]]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        print(*header.split(), sep="\t", file=file)
        file.writelines("\t".join(map(str, row)) + "\n" for row in rows)
    return path
