"""The `entail` scorer and the conflict rules on the labelled sample, beside plain entailment.

The plain scorer takes the weaker direction of entailment between the whole sentences.
Nothing was tuned on the half called report.

python -m benchmarks.relations [tune|report]
"""

import sys
from dataclasses import astuple

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.labelled import labelled_sample
from corpus.records import Pair
from corpus.relations import label_of
from model.entailment.judging import judge_pairs, mutual_entailment
from model.scorers import make_scorer
from vietnamese.conflicts import find_conflicts


def main(half: str = "report") -> None:
    rows = [row for row in labelled_sample(half) if row["relation"] != "broken"]
    pairs = [Pair(row["sentence1"], row["sentence2"]) for row in rows]
    truth = np.array([row["relation"] for row in rows])
    yes = np.array([label_of(relation) for relation in truth], dtype=bool)
    contained, contradicting = np.char.endswith(truth, "says_more"), truth == "contradiction"
    print(
        f"{len(rows)} pairs: {yes.sum()} paraphrases, {contained.sum()} of containment, "
        f"{contradicting.sum()} contradictions"
    )
    clash = np.array([any(c.is_clash for c in find_conflicts(*astuple(p)[:2])) for p in pairs])
    print(
        f"the rules report a clash in {clash[yes].sum()} paraphrases, {clash[contained].sum()} of "
        f"containment and {clash[contradicting].sum()} contradictions"
    )
    scorer = make_scorer("entail")
    for name, score in (
        ("entail", scorer.score),
        ("plain entail", lambda p: mutual_entailment(judge_pairs(p))),
    ):
        said = (scores := score(pairs)) >= 0.5
        print(
            f"{name:14}accepts {said[contained].sum()} of containment and "
            f"{said[~yes & ~contained].sum()} other non-paraphrases, misses {(~said[yes]).sum()} "
            f"paraphrases; average precision {average_precision_score(yes, scores):.2f}",
            flush=True,
        )
    print(f"entail names the relation of {(scorer.relations(pairs) == truth).sum()} pairs right")


if __name__ == "__main__":
    main(*sys.argv[1:])
