"""How good a corpus of pairs is: its balance, repeats and leaks, and what gives a label away."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from corpus.errors import UserError
from corpus.formats.grid import ReadOptions
from corpus.formats.reading import read_folds, read_pairs
from corpus.language import _
from corpus.pairs.bands import (
    BAND_NAMES,
    HIGH_OVERLAP,
    LOW_OVERLAP,
    is_hard_negative,
    is_hard_paraphrase,
    is_near_copy,
)
from corpus.pairs.final_labels import labelled_pairs
from corpus.records import NEW, Pair
from corpus.reports import separation
from corpus.reports.separation import Flags, Floats
from corpus.reports.shortcuts import Cosines, CrossValidation, Shortcut, highest_auc, no_cosines
from corpus.workspace import Workspace
from vietnamese.punctuation import has_spaced_punctuation
from vietnamese.spelling import analyse, jaccard, wording_key

BINS = 10
# How many pairs are `paraphrases`, `others` and `unlabelled`.
ClassCounts = dict[str, int]


@dataclass(frozen=True)
class Audit:
    """An audit's figures. One is None if it cannot be measured, or a stored audit lacks it."""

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
    overlap_auc: float | None = None
    length_auc: float | None = None
    one_sentence_accuracy: float | None = None
    origin_auc: float | None = None
    # Nearly the same words, unless labelled as a non-paraphrase. The share is of all pairs.
    copies: int | None = None
    copy_share: float | None = None
    by_overlap: dict[str, ClassCounts] = field(default_factory=dict)
    by_origin: dict[str, ClassCounts] = field(default_factory=dict)
    # The highest AUC of the `shortcuts`, which are learners that understand nothing.
    shortcut_auc: float | None = None
    shortcuts: list[Shortcut] = field(default_factory=list)
    # The share of sentences that have a space before their punctuation, as vnPara's do.
    spaced_share: float | None = None

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Audit":
        return TypeAdapter(cls).validate_python(stored)


def audit_file(
    path: Path, options: ReadOptions | None = None, cosines: Cosines = no_cosines
) -> Audit:
    read = read_pairs(path, options)
    folds = [[train.pairs, test.pairs] for train, test in read_folds(path, options)]
    return audit_pairs(read.pairs, folds=folds, warnings=read.warnings, cosines=cosines)


def audit_workspace(
    workspace: Workspace, corpora: Sequence[str] = (), cosines: Cosines = no_cosines
) -> Audit:
    """Audit the named corpora: by default the new pairs or, while there are none, the base."""
    pairs = labelled_pairs(workspace, corpora or [NEW]) or labelled_pairs(workspace, corpora)
    if not pairs:
        raise UserError(_("No pair has a final label yet. Label some, or audit a file."))
    return audit_pairs(pairs, cosines=cosines)


def audit_pairs(
    pairs: Sequence[Pair],
    *,
    folds: Iterable[list[list[Pair]]] = (),
    warnings: Sequence[str] = (),
    cosines: Cosines = no_cosines,
) -> Audit:
    """Audit these pairs. Beside a base corpus, the shortcuts are sought in the new pairs alone."""
    labels_of: defaultdict[frozenset[bytes], set[int | None]] = defaultdict(set)
    overlaps = []
    identical = 0
    for pair in pairs:
        key1, words1, *_rest = analyse(pair.sentence1)
        key2, words2, *_rest = analyse(pair.sentence2)
        labels_of[frozenset((key1, key2))].add(pair.label)
        overlaps.append(jaccard(words1, words2))
        identical += key1 == key2
    wor, labels = np.array(overlaps), np.array([pair.label for pair in pairs], dtype=float)
    yes, no = labels == 1, labels == 0
    classes = {"paraphrases": yes, "others": no, "unlabelled": ~(yes | no)}
    labelled = [pair for pair in pairs if pair.label is not None]
    known_wor, known_yes = wor[yes | no], yes[yes | no]
    learners = CrossValidation(labelled)
    is_sampled = len(learners.pairs) < len(labelled)
    fold_of = separation.leak_free_folds(labelled) if is_sampled else learners.folds
    new = [pair for pair in labelled if pair.corpus == NEW]
    is_mixed = 0 < len(new) < len(labelled)
    shortcuts = (CrossValidation(new) if is_mixed else learners).shortcuts(cosines)

    def share(count: int) -> float | None:
        return count / len(labelled) if labelled else None

    def counts(inside: Flags) -> ClassCounts:
        return {name: int((inside & flags).sum()) for name, flags in classes.items()}

    low, high = wor < LOW_OVERLAP, wor > HIGH_OVERLAP
    hard = int(is_hard_paraphrase(wor, labels).sum()), int(is_hard_negative(wor, labels).sum())
    copies = int((is_near_copy(wor) & ~no).sum())
    origins = np.array([pair.origin for pair in pairs], dtype=object)
    spacing = [has_spaced_punctuation(s) for p in pairs for s in (p.sentence1, p.sentence2)]
    punctuated = [spaced for spaced in spacing if spaced is not None]
    return Audit(
        n=len(pairs),
        paraphrases=int(yes.sum()),
        others=int(no.sum()),
        paraphrase_share=share(int(yes.sum())),
        repeats=len(pairs) - len(labels_of),
        conflicts=sum(given >= {0, 1} for given in labels_of.values()),
        identical=identical,
        leaked_sentences=_leaked_sentences(pairs, folds),
        hard_paraphrases=hard[0],
        hard_negatives=hard[1],
        hard_share=share(sum(hard)),
        majority_accuracy=share(int(max(yes.sum(), no.sum()))),
        overlap_accuracy=separation.overlap_accuracy(known_wor, known_yes, fold_of),
        histogram={name: _histogram(wor[flags]) for name, flags in classes.items()},
        warnings=list(warnings),
        overlap_auc=separation.auc(known_wor, known_yes),
        length_auc=separation.length_auc(labelled, known_yes),
        one_sentence_accuracy=learners.one_sentence_accuracy(),
        origin_auc=separation.origin_auc(labelled, known_yes),
        copies=copies,
        copy_share=copies / len(pairs) if pairs else None,
        by_overlap=dict(zip(BAND_NAMES, map(counts, (low, ~(low | high), high)), strict=True)),
        by_origin={origin: counts(origins == origin) for origin in sorted(set(origins))},
        shortcut_auc=highest_auc(shortcuts),
        shortcuts=shortcuts,
        spaced_share=float(np.mean(punctuated)) if punctuated else None,
    )


def _histogram(wor: Floats) -> list[int]:
    bins = np.minimum((wor * BINS + 1e-9).astype(int), BINS - 1)
    return [int(count) for count in np.bincount(bins, minlength=BINS)]


def _leaked_sentences(pairs: Sequence[Pair], folds: Iterable[list[list[Pair]]]) -> int | None:
    by_split = defaultdict(list)
    for pair in pairs:
        by_split[pair.split or "train"].append(pair)
    divisions = [parts for parts in (list(by_split.values()), *folds) if len(parts) > 1]
    leaked: set[bytes] = set()
    for parts in divisions:
        seen: Counter[bytes] = Counter()
        for part in parts:
            seen.update({wording_key(s) for pair in part for s in (pair.sentence1, pair.sentence2)})
        leaked.update(key for key, count in seen.items() if count > 1)
    return len(leaked) if divisions else None
