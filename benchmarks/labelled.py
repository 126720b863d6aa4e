"""Model-labelled pairs of news, kept as hashes because the news text may not be passed on.

python -m benchmarks.labelled    reports how far the two readings of the sample agree
"""

import csv
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.metrics import cohen_kappa_score

from benchmarks.real_data import baomoi_articles, vims_articles, write_articles
from corpus.relations import label_of
from crawler.articles.article import Article, article_sentences
from crawler.articles.files import read_articles
from crawler.outlets.catalogue import outlets_by_host
from vietnamese.spelling import sentence_key

DATA = Path(__file__).with_name("data")
# The tables of mined pairs, on all of which the search's weights are fitted.
READINGS = (
    *("relations.tsv", "search_labels.tsv", "search_finds.tsv", "default_round_even.tsv"),
    *("default_round_odd.tsv", "writing_trial.tsv", "baomoi_labels.tsv"),
)


def sentence_hash(text: str) -> str:
    return sentence_key(text).hex()


def read_table(name: str) -> list[dict[str, str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def sentences_by_hash(articles: list[dict[str, str]]) -> dict[str, str]:
    """Return the sentences of these articles, split as an import splits them."""
    with TemporaryDirectory() as folder:
        file = write_articles(Path(folder, "articles.jsonl"), articles)
        found = list(read_articles(file).articles(outlets_by_host())[0])
    read = (article for article in found if isinstance(article, Article))
    return {sentence_hash(text): text for article in read for text in article_sentences(article)}


@cache
def news_sentences() -> dict[str, str]:
    """Return every sentence of ViMs and Báo Mới by its hash."""
    return sentences_by_hash(vims_articles()) | sentences_by_hash(baomoi_articles())


def mined_pairs(texts: dict[str, str]) -> list[tuple[str, str, str]]:
    """Return the labelled pairs of these sentences, each with its relation."""
    found = {}
    for row in (row for name in READINGS for row in read_table(name)):
        hashes, relation = (row["hash1"], row["hash2"]), row.get("relation") or row["reading"]
        if relation != "broken" and texts.keys() >= set(hashes):
            labelled = *map(texts.get, hashes), "same" if relation == "copy" else relation
            found.setdefault(frozenset(hashes), labelled)
    return list(found.values())


def labelled_sample(half: str | None = None) -> list[dict[str, str]]:
    """Return the sample's rows with `sentence1` and `sentence2`. `half` is tune or report.

    A pair whose sentences are no longer split as they were is left out.
    """
    texts = news_sentences()
    return [
        row | {"sentence1": texts[row["hash1"]], "sentence2": texts[row["hash2"]]}
        for row in read_table("relations.tsv")
        if half in (None, row["half"]) and {row["hash1"], row["hash2"]} <= texts.keys()
    ]


def main() -> None:
    rows = read_table("relations.tsv")
    relations = [[row[name] for row in rows] for name in ("first_reading", "second_reading")]
    binary = [list(map(label_of, reading)) for reading in relations]
    print(f"{len(rows)} pairs, of which {len(labelled_sample())} are found in ViMs")
    for name, (first, second) in {"paraphrase or not": binary, "relation": relations}.items():
        agreed = sum(one == other for one, other in zip(first, second, strict=True))
        print(f"{name}: {agreed} agree, kappa {cohen_kappa_score(first, second):.3f}")
    confused = Counter(
        tuple(sorted(two)) for two in zip(*relations, strict=True) if len(set(two)) > 1
    )
    for two, count in confused.most_common(3):
        print(f"{' against '.join(two)}: {count}")


if __name__ == "__main__":
    main()
