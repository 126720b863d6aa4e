"""Model-labelled pairs of news, kept as hashes because the news text may not be passed on.

python -m benchmarks.labelled    reports how far the two readings of the sample agree
"""

import csv
from collections import Counter
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.metrics import cohen_kappa_score

from benchmarks.real_data import baomoi_articles, data_folder, write_articles
from crawler.articles.article import Article, article_sentences
from crawler.articles.files import read_articles
from crawler.outlets.catalogue import outlets_by_host
from vietnamese.spelling import sentence_key

DATA = Path(__file__).with_name("data")
PARAPHRASES = ("same", "nearly_same")


def sentence_hash(text: str) -> str:
    return sentence_key(text).hex()


def read_table(name: str) -> list[dict[str, str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def news_sentences() -> dict[str, str]:
    """Return every sentence of ViMs and Báo Mới by its hash."""
    with TemporaryDirectory() as folder:
        files = data_folder() / "vims" / "articles.jsonl", Path(folder, "articles.jsonl")
        write_articles(files[1], baomoi_articles())
        found = [
            one for file in files for one in read_articles(file).articles(outlets_by_host())[0]
        ]
    read = (article for article in found if isinstance(article, Article))
    return {sentence_hash(text): text for article in read for text in article_sentences(article)}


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
    binary = [[relation in PARAPHRASES for relation in reading] for reading in relations]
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
