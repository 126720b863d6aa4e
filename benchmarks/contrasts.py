"""How many of 100 pairs of each rule read well, on sentences that the rules were not tuned on.

python -m benchmarks.contrasts TO-READ.tsv

The sentences are those of the odd events of ViMs and, where they run out, of vnPara and the
treebank. Pairs without a reading in data/contrasts.tsv go to the file. Read each as `good`, as
`broken` (ungrammatical, absurd or at odds with itself) or as `mislabelled` (fluent, but the rule's
label is wrong), and add it to that table. A statement that is merely untrue is good. If you
change a rule because of what you read, mark its rows `tuned on`, and fresh sentences replace them.
"""

import csv
import sys
from collections import Counter
from itertools import chain, islice
from pathlib import Path

from benchmarks.labelled import read_table, sentence_hash
from benchmarks.real_data import data_folder, vims_half
from corpus.formats.reading import read_pairs
from model.base import sentences_of
from model.contrast.pairs import edited_by_rule
from model.resources.treebank import treebank_sentences
from vietnamese.edits import RULES
from vietnamese.sentences import split_sentences

PAIRS = 100


def main(to_read: str) -> None:
    paragraphs = (line for article in vims_half("odd") for line in article["text"].splitlines())
    sources = [
        {sentence for paragraph in paragraphs for sentence in split_sentences(paragraph)},
        set(sentences_of(read_pairs(data_folder() / "vnpara").pairs)),
        set(treebank_sentences(data_folder() / "treebank")),
    ]
    rows = read_table("contrasts.tsv")
    known = {(row["sentence"], row["edit"]): row["reading"] for row in rows}
    spent = {(row["rule"], row["sentence"]) for row in rows if row["reading"] == "tuned on"}
    with Path(to_read).open("w", encoding="utf-8", newline="") as file:
        for rule in RULES:
            readings: Counter[str] = Counter()
            made = chain.from_iterable(edited_by_rule(rule, source) for source in sources)
            fresh = (pair for pair in made if (rule, sentence_hash(pair[0])) not in spent)
            for pair in islice(fresh, PAIRS):
                hashes = tuple(map(sentence_hash, pair))
                readings[known.get(hashes, "unread")] += 1
                if hashes not in known:
                    csv.writer(file, delimiter="\t").writerow([rule, *hashes, *pair])
            counts = ", ".join(f"{count} {reading}" for reading, count in readings.most_common())
            print(f"{rule:12}{readings.total()} pairs: {counts}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
