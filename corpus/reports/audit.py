"""How good a corpus of pairs is: balance, repeats, leaks, and how far word overlap alone gets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.reading import read_folds, read_pairs
from corpus.language import _
from corpus.pairs.bands import HIGH_OVERLAP, LOW_OVERLAP
from corpus.pairs.final_labels import labelled_pairs
from corpus.pairs.folds import make_folds
from corpus.records import Pair
from corpus.text.spelling import analyse, jaccard, sentence_key
from corpus.workspace import Workspace

BINS = 10
# Above this accuracy of word overlap, a corpus can hardly tell a good model from a poor one.
EASY = 0.9

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Audit:
    """Shares are of the labelled pairs, and None without any."""

    n: int
    paraphrases: int
    others: int
    paraphrase_share: float | None
    # Rows beyond a pair's first, pairs with both labels, and sentences paired with themselves.
    repeats: int
    conflicts: int
    identical: int
    # Sentences on both sides of a split. None where the data has no splits.
    leaked_sentences: int | None
    hard_paraphrases: int
    hard_negatives: int
    hard_share: float | None
    majority_accuracy: float | None
    # Of a threshold on word overlap, over five leak-free folds.
    overlap_accuracy: float | None
    # Pairs by tenths of word overlap: `paraphrases`, `others`, `unlabelled`.
    histogram: dict[str, list[int]]
    warnings: list[str]


def audit_file(path: Path, options: ReadOptions | None = None) -> Audit:
    read = read_pairs(path, options)
    folds = [[train.pairs, test.pairs] for train, test in read_folds(path)]
    return audit_pairs(read.pairs, folds=folds, warnings=read.warnings)


def audit_workspace(workspace: Workspace) -> Audit:
    if not (pairs := labelled_pairs(workspace)):
        raise UserError(_("No pair has a final label yet. Label some, or audit a file."))
    return audit_pairs(pairs)


def audit_pairs(
    pairs: Sequence[Pair],
    *,
    folds: Iterable[list[list[Pair]]] = (),
    warnings: Sequence[str] = (),
) -> Audit:
    labels_of: defaultdict[frozenset[bytes], set[int | None]] = defaultdict(set)
    overlaps = []
    identical = 0
    for pair in pairs:
        (key1, words1, _bare), (key2, words2, _bare) = map(
            analyse, (pair.sentence1, pair.sentence2)
        )
        labels_of[frozenset((key1, key2))].add(pair.label)
        overlaps.append(jaccard(words1, words2))
        identical += key1 == key2
    wor, labels = np.array(overlaps), np.array([pair.label for pair in pairs], dtype=float)
    yes, no = labels == 1, labels == 0
    hard = int((wor[yes] < LOW_OVERLAP).sum()), int((wor[no] > HIGH_OVERLAP).sum())
    classes = int(yes.sum()), int(no.sum())

    def share(count: int) -> float | None:
        return count / sum(classes) if any(classes) else None

    labelled = [pair for pair in pairs if pair.label is not None]
    return Audit(
        n=len(pairs),
        paraphrases=classes[0],
        others=classes[1],
        paraphrase_share=share(classes[0]),
        repeats=len(pairs) - len(labels_of),
        conflicts=sum(given >= {0, 1} for given in labels_of.values()),
        identical=identical,
        leaked_sentences=_leaked_sentences(pairs, folds),
        hard_paraphrases=hard[0],
        hard_negatives=hard[1],
        hard_share=share(sum(hard)),
        majority_accuracy=share(max(classes)),
        overlap_accuracy=_overlap_accuracy(labelled, wor[yes | no], yes[yes | no]),
        histogram={
            "paraphrases": histogram(wor[yes]),
            "others": histogram(wor[no]),
            "unlabelled": histogram(wor[~(yes | no)]),
        },
        warnings=list(warnings),
    )


def histogram(wor: Floats) -> list[int]:
    bins = np.minimum((wor * BINS + 1e-9).astype(int), BINS - 1)
    return [int(count) for count in np.bincount(bins, minlength=BINS)]


def best_threshold(wor: Floats, yes: Flags) -> float:
    """The lowest overlap to call a paraphrase, chosen for accuracy on these pairs."""
    values, which = np.unique(wor, return_inverse=True)
    gains = np.concatenate([[0], np.cumsum(np.bincount(which, np.where(yes, -1, 1)))])
    cuts = np.concatenate([[0], (values[1:] + values[:-1]) / 2, [1.01]])
    return float(cuts[gains.argmax()])


def findings(audit: Audit) -> list[str]:
    """What a reader of the figures should take away."""
    found = []
    if audit.overlap_accuracy is not None and audit.overlap_accuracy >= EASY:
        found.append(
            _(
                "Word overlap alone gets {accuracy:.1%} right, so this corpus is easy. Add hard "
                "pairs.",
                accuracy=audit.overlap_accuracy,
            )
        )
    if audit.majority_accuracy is not None and audit.majority_accuracy > 0.7:
        found.append(_("One class holds {share:.0%} of the pairs.", share=audit.majority_accuracy))
    if audit.leaked_sentences:
        found.append(_("The splits leak, so test scores will be too high."))
    if audit.conflicts:
        found.append(_("Some pairs have both labels. Importing sends them to an adjudicator."))
    return found


def _overlap_accuracy(pairs: Sequence[Pair], wor: Floats, yes: Flags) -> float | None:
    try:
        fold_of = np.array(make_folds(pairs).fold_of)
    except UserError:
        return None
    right = 0
    for tested in (fold_of == fold for fold in np.unique(fold_of)):
        threshold = best_threshold(wor[~tested], yes[~tested])
        right += int(((wor[tested] >= threshold) == yes[tested]).sum())
    return right / len(pairs)


def _leaked_sentences(pairs: Sequence[Pair], folds: Iterable[list[list[Pair]]]) -> int | None:
    by_split = defaultdict(list)
    for pair in pairs:
        by_split[pair.split or "train"].append(pair)
    divisions = [parts for parts in (list(by_split.values()), *folds) if len(parts) > 1]
    leaked: set[bytes] = set()
    for parts in divisions:
        seen: Counter[bytes] = Counter()
        for part in parts:
            seen.update(
                {sentence_key(s) for pair in part for s in (pair.sentence1, pair.sentence2)}
            )
        leaked.update(key for key, count in seen.items() if count > 1)
    return len(leaked) if divisions else None
