"""Fit the weights that turn the clues in a pair into its relation, and write weights.tsv.

It learns from model-labelled pairs of the even events of ViMs, and from the pairs written for this
project. The odd events are left for `benchmarks.relations` and `benchmarks.search` to measure on.

python -m benchmarks.fit_weights
"""

import csv
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold

from benchmarks.labelled import labelled_sample, news_sentences, read_table
from corpus.relations import flipped, label_of
from model.entailment.clues import Wordings, close_clues, longer_first
from model.entailment.judging import DEFAULT_MODEL, judge_directions
from model.entailment.reader import entailment_clues
from model.entailment.weighing import CONSTANT, NEGATIVES, WEIGHTS_FILE
from model.funnel.examining import vector_clues
from model.neural.encoding import DEFAULT_ENCODER
from vietnamese.gist import gist_of

PRACTICE_FILE = Path(__file__).parents[1] / "corpus" / "labelling" / "guideline" / "practice.tsv"
PENALTY = 4.0
# Calling containment a paraphrase is the mistake that costs a round most.
CONTAINMENT_WEIGHT = 1.5
RAISING = ("length_ratio", "covered", "cosine", "entailed")
KINDS = {"containment": "first_says_more", "same-topic": "different"}


def mined_pairs() -> list[tuple[str, str, str]]:
    texts = news_sentences()
    more = [
        row
        for row in read_table("search_labels.tsv")
        if {row["hash1"], row["hash2"]} <= texts.keys()
    ]
    rows = [row for row in labelled_sample("tune") + more if row["relation"] != "broken"]
    return [(texts[row["hash1"]], texts[row["hash2"]], row["relation"]) for row in rows]


def written_pairs() -> list[tuple[str, str, str]]:
    with PRACTICE_FILE.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        practice = [(row["sentence1"], row["sentence2"], row["relation"]) for row in rows]
    return practice + [
        (
            *longer_first(row["sentence1"], row["sentence2"]),
            "same" if row["label"] == "1" else KINDS.get(row["kind"], "contradiction"),
        )
        for row in read_table("hard_pairs.tsv")
    ]


def fit_paraphrase(names, scaled, relations):
    """Fit a logistic regression in which more of a difference never makes a paraphrase likelier."""
    labels = np.array([label_of(relation) for relation in relations])
    cost = np.where(np.char.endswith(relations, "says_more"), CONTAINMENT_WEIGHT, 1)
    signs = [(0, None) if name.endswith(RAISING) else (None, 0) for name in names]

    def loss(weights):
        odds = weights[0] + scaled @ weights[1:]
        misses = cost * (expit(odds) - labels)
        fit = (
            cost @ (np.logaddexp(0, odds) - labels * odds) + PENALTY * weights[1:] @ weights[1:] / 2
        )
        return fit, np.array([misses.sum(), *(misses @ scaled + PENALTY * weights[1:])])

    return minimize(loss, np.zeros(len(names) + 1), jac=True, bounds=[(None, None), *signs]).x


def fit_depth(depth, clues, relations):
    """Return the lines of weights.tsv for one depth, and print how well it cross-validates."""
    names, values = list(clues), np.column_stack(list(clues.values()))[: len(relations)]
    centre, scale = values.mean(axis=0), values.std(axis=0)
    scaled, negative = (values - centre) / scale, np.isin(relations, NEGATIVES)
    unseen = np.empty(len(relations))
    for train, test in KFold(6, shuffle=True, random_state=0).split(scaled):
        weights = fit_paraphrase(names, scaled[train], relations[train])
        unseen[test] = weights[0] + scaled[test] @ weights[1:]
    print(f"{depth:16}average precision {average_precision_score(~negative, unseen):.3f}")
    classes = [NEGATIVES.index(relation) for relation in relations[negative]]
    among = LogisticRegression(C=1 / PENALTY, max_iter=1000).fit(scaled[negative], classes)
    table = np.vstack(
        [fit_paraphrase(names, scaled, relations), np.column_stack([among.intercept_, among.coef_])]
    ).T
    slopes = table[1:] / scale[:, None]
    rows = zip([CONSTANT, *names], [table[0] - centre @ slopes, *slopes], strict=True)
    return ["\t".join([depth, name, *(f"{weight:z.4f}" for weight in row)]) for name, row in rows]


def main() -> None:
    mined = mined_pairs()
    rows = mined + written_pairs()
    ordered = [longer_first(first, second) for first, second, _relation in rows]
    relations = np.array(
        [flipped(row[2], row[0] != o[0]) for row, o in zip(rows, ordered, strict=True)]
    )
    gists = [(gist_of(longer).text, gist_of(shorter).text) for longer, shorter in ordered]
    up = judge_directions([both[::-1] for both in gists], model=DEFAULT_MODEL)
    down = judge_directions(gists, model=DEFAULT_MODEL)
    at = np.arange(0, 2 * len(rows), 2)
    words = Wordings(text for both in ordered for text in both).compare(at, at + 1)
    vectors = vector_clues(ordered[: len(mined)], DEFAULT_ENCODER)
    close = close_clues(ordered)
    # Before a pair is read the weights only rank mined pairs, so written ones would mislead them.
    lines = [
        "\t".join(["depth", "measure", "paraphrase", *NEGATIVES]),
        *fit_depth("words", words, relations[: len(mined)]),
        *fit_depth("vectors", vectors, relations[: len(mined)]),
        *fit_depth("one_direction", close | entailment_clues(up), relations),
        *fit_depth("both_directions", close | entailment_clues(up, down), relations),
    ]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")


if __name__ == "__main__":
    main()
