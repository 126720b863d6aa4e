"""Fit the weights that turn the features of a pair into its relation, and write weights.tsv.

It learns from model-labelled pairs of ViMs and of a quarter of Báo Mới's topics, and from the pairs
written for this project. The rest of Báo Mới is left for `benchmarks.hard_corpus` to measure on.

python -m benchmarks.fit_weights
"""

import csv
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold

from benchmarks.labelled import mined_pairs, news_sentences, read_table
from corpus.pairs.folds import group_pairs
from corpus.records import Pair
from corpus.relations import flipped, label_of
from model.entailment.features import SyllableSets, longer_first, word_features
from model.entailment.judging import DEFAULT_MODEL, judge_directions
from model.entailment.reader import entailment_features
from model.entailment.weighing import CONSTANT, NEGATIVES, STATE, WEIGHTS_FILE
from model.neural.encoding import DEFAULT_ENCODER, encoder_name
from model.search.examining import vector_features
from vietnamese.gist import gist_of

PRACTICE_FILE = Path(__file__).parents[1] / "corpus" / "labelling" / "guideline" / "practice.tsv"
PENALTY, STATE_PENALTY = 4.0, 200.0
# Calling containment a paraphrase is the mistake that costs a round most.
CONTAINMENT_WEIGHT = 1.5
# The few written pairs are the only ones with a small, decisive difference in other words.
WRITTEN_WEIGHT = 3
RAISING = ("length_ratio", "covered", "cosine", "entailed")
KINDS = {"containment": "first_says_more", "same-topic": "different"}


def square_pairs() -> list[tuple[str, str, str]]:
    """Return the new pairs of model-written squares, which are kept as edits to their parents."""
    texts, found = news_sentences(), []
    for row in read_table("baomoi_squares.tsv"):
        if texts.keys() >= {row["hash1"], row["hash2"]}:
            a, b = texts[row["hash1"]], texts[row["hash2"]]
            a2, b2 = a.replace(row["old1"], row["new1"], 1), b.replace(row["old2"], row["new2"], 1)
            found += [(a2, b2, "same"), (a, b2, "contradiction"), (a2, b, "contradiction")]
    return found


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
    free = scaled.shape[1] - len(names)
    penalty = np.repeat([0, PENALTY, STATE_PENALTY], [1, len(names), free])

    def loss(weights):
        odds = weights[0] + scaled @ weights[1:]
        misses = cost * (expit(odds) - labels)
        fit = cost @ (np.logaddexp(0, odds) - labels * odds) + penalty @ weights**2 / 2
        return fit, np.append(misses.sum(), misses @ scaled) + penalty * weights

    bounds = [(None, None), *signs, *[(None, None)] * free]
    return minimize(loss, np.zeros(len(penalty)), jac=True, bounds=bounds).x


def fit_depth(depth, features, relations, groups, mined):
    """Return the lines of weights.tsv for one depth, and cross-validate on the `mined` pairs."""
    states = [name for name in features if name.endswith(STATE)]
    names, count = [name for name in features if name not in states], len(relations)
    values = np.column_stack([features[name] for name in (*names, *states)])[:count]
    centre, scale = values.mean(axis=0), values.std(axis=0)
    scaled, negative = (values - centre) / scale, np.isin(relations, NEGATIVES)
    unseen = np.empty(count)
    for train, test in GroupKFold(5).split(scaled, groups=groups[:count]):
        weights = fit_paraphrase(names, scaled[train], relations[train])
        unseen[test] = weights[0] + scaled[test] @ weights[1:]
    precision = average_precision_score(~negative[:mined], unseen[:mined])
    print(f"average precision {precision:.3f}  {depth}")
    classes = [NEGATIVES.index(relation) for relation in relations[negative]]
    among = LogisticRegression(C=1 / PENALTY, max_iter=1000)
    among.fit(scaled[negative, : len(names)], classes)
    table = np.zeros((1 + values.shape[1], 1 + len(NEGATIVES)))
    table[:, 0] = fit_paraphrase(names, scaled, relations)
    table[: 1 + len(names), 1:] = np.vstack([among.intercept_, among.coef_.T])
    slopes = table[1:] / scale[:, None]
    heads = np.split(slopes[len(names) :, 0], len(states)) if states else []
    rows = [table[0] - centre @ slopes, *slopes[: len(names)], *heads]
    return [
        "\t".join([depth, name, *(f"{weight:z.4f}" for weight in row)])
        for name, row in zip([CONSTANT, *names, *states], rows, strict=True)
    ]


def without(ending, features):
    return {name: column for name, column in features.items() if not name.endswith(ending)}


def main() -> None:
    mined = mined_pairs(news_sentences())
    rows = mined + square_pairs() + WRITTEN_WEIGHT * written_pairs()
    ordered = [longer_first(first, second) for first, second, _relation in rows]
    relations = np.array(
        [flipped(row[2], row[0] != o[0]) for row, o in zip(rows, ordered, strict=True)]
    )
    gists = [(gist_of(longer).text, gist_of(shorter).text) for longer, shorter in ordered]
    up = judge_directions([both[::-1] for both in gists], model=DEFAULT_MODEL)
    down = judge_directions(gists, model=DEFAULT_MODEL)
    at = np.arange(0, 2 * len(rows), 2)
    words = SyllableSets(text for both in ordered for text in both).compare(at, at + 1)
    vectors = vector_features(ordered[: len(mined)], DEFAULT_ENCODER)
    close = word_features(ordered)
    groups = np.array(group_pairs([Pair(*both) for both in ordered]))
    # Before a pair is read the weights only rank mined pairs, so written ones would mislead them.
    unread = {
        "words": words,
        "vectors": without("cosine", vectors),
        f"vectors {encoder_name(DEFAULT_ENCODER)}": vectors,
    }
    lines = ["\t".join(["depth", "measure", "paraphrase", *NEGATIVES])]
    for depth, features in unread.items():
        lines += fit_depth(depth, features, relations[: len(mined)], groups, len(mined))
    for depth, judged in (("one_direction", [up]), ("both_directions", [up, down])):
        features = close | entailment_features(*judged)
        lines += fit_depth(depth, without(STATE, features), relations, groups, len(mined))
        lines += fit_depth(f"{depth} {DEFAULT_MODEL}", features, relations, groups, len(mined))
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")


if __name__ == "__main__":
    main()
