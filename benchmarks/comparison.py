"""`sanh compare` on vnPara, with the mined pairs of the model-labelled rounds as the new pairs.

python -m benchmarks.comparison FOLDER

FOLDER gets the workspace and the tables. A pair's group is its event in ViMs.
"""

import sys
from pathlib import Path

from benchmarks.labelled import read_table, sentence_hash
from benchmarks.real_data import data_folder, vims_articles, write_articles
from benchmarks.running import timed
from corpus.relations import RELATIONS
from crawler.articles.article import Article, article_sentences
from crawler.articles.files import read_articles
from crawler.outlets.catalogue import outlets_by_host
from tests.support.tables import write_tsv

ROUNDS = ("default_round_even.tsv", "default_round_odd.tsv", "writing_trial.tsv")


def sentences_and_events(folder: Path) -> dict[str, tuple[str, str]]:
    """Return each sentence of ViMs with its event, by its hash."""
    given = vims_articles()
    file = read_articles(write_articles(folder / "articles.jsonl", given))
    return {
        sentence_hash(text): (text, source["event"])
        for source, article in zip(given, file.articles(outlets_by_host())[0], strict=True)
        if isinstance(article, Article)
        for text in article_sentences(article)
    }


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    known, home = sentences_and_events(folder), folder / "home"
    read = [row for name in ROUNDS for row in read_table(name) if row["reading"] in RELATIONS]
    rows = [
        (known[row["hash1"]][0], known[row["hash2"]][0], row["reading"], known[row["hash1"]][1])
        for row in read
        if {row["hash1"], row["hash2"]} <= known.keys()
    ]
    print(f"{len(rows)} of {len(read)} pairs are found in ViMs")
    new = write_tsv(folder / "new.tsv", rows, ("sentence1", "sentence2", "relation", "group"))
    timed(home, "resources", "--from", data_folder())
    timed(home, "import", "pairs", data_folder() / "vnpara")
    timed(home, "import", "pairs", new)
    print(timed(home, "compare", "--out", folder / "tables"))
    print((folder / "tables" / "tables.md").read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
