"""The labelled pairs that a model learns from or is measured on."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import func, select

from corpus.errors import UserError
from corpus.formats.reading import read_folds, read_pairs
from corpus.language import _
from corpus.pairs.final_labels import labelled_pairs, usable, verdicts
from corpus.records import Pair
from corpus.workspace import Workspace
from db.tables.pairs import groups
from db.tables.pairs import pairs as pairs_table
from vietnamese.spelling import sentence_key

FEWEST_OF_A_CLASS = 3

Fold = tuple[list[Pair], list[Pair]]


class TooFewLabels(UserError):
    """A class has too few pairs to learn from."""


@dataclass(frozen=True)
class Dataset:
    """Pairs to learn from, `reserved` ones only to test on, and any folds that came with them."""

    pairs: list[Pair]
    reserved: list[Pair] = field(default_factory=list)
    folds: list[Fold] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def workspace_dataset(workspace: Workspace) -> Dataset:
    return _without_test(labelled_pairs(workspace), [], [])


def count_labels(workspace: Workspace) -> Counter[int]:
    """Count the pairs of each class that the workspace has to train on."""
    verdict = verdicts()
    query = (
        select(verdict.c.label, func.count())
        .join_from(verdict, pairs_table, verdict.c.pair_id == pairs_table.c.id)
        .join(groups, pairs_table.c.group_id == groups.c.id)
        .where(verdict.c.label.is_not(None), usable(), groups.c.split != "test")
        .group_by(verdict.c.label)
    )
    with workspace.read() as connection:
        return Counter({label: count for label, count in connection.execute(query)})


def file_dataset(path: Path, *, every_row: bool = False) -> Dataset:
    """Read a file's labelled pairs. Rows marked as test are reserved, unless `every_row`.

    Beside a folder's own folds they are always reserved.
    """
    read = read_pairs(path)
    pairs, warnings = _labelled(read.pairs), list(read.warnings)
    if not pairs:
        raise UserError(
            _(
                "{file} has no labels. Add a column called label, with 1 for a paraphrase and 0 "
                "for any other pair.",
                file=path.name,
            )
        )
    if unlabelled := len(read.pairs) - len(pairs):
        warnings.append(_("Rows left out for having no label: {count:,}.", count=unlabelled))
    folds = [(_labelled(train.pairs), _labelled(test.pairs)) for train, test in read_folds(path)]
    if not folds and (every_row or all(pair.split == "test" for pair in pairs)):
        return Dataset(pairs, warnings=warnings)
    return _without_test(pairs, folds, warnings)


def check_trainable(pairs: Sequence[Pair]) -> None:
    counts = Counter(pair.label for pair in pairs)
    if min(counts[0], counts[1]) < FEWEST_OF_A_CLASS:
        raise TooFewLabels(
            _(
                "Too few labels to train on: {yes:,} {yes:paraphrase|paraphrases} and {no:,} other "
                "{no:pair|pairs}, where each class needs at least {fewest} outside the test "
                "pairs. Label or import more pairs of both classes.",
                yes=counts[1],
                no=counts[0],
                fewest=FEWEST_OF_A_CLASS,
            )
        )


def data_hash(pairs: Sequence[Pair]) -> str:
    """Hash labelled pairs, so that neither their order nor their direction matters."""
    rows = sorted(b"".join(sorted(sentence_keys(p))) + str(p.label).encode() for p in pairs)
    return hashlib.sha256(b"".join(rows)).hexdigest()


def sentence_keys(pair: Pair) -> tuple[bytes, bytes]:
    return sentence_key(pair.sentence1), sentence_key(pair.sentence2)


def _labelled(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.label is not None]


def _without_test(pairs: Sequence[Pair], folds: list[Fold], warnings: list[str]) -> Dataset:
    reserved = [pair for pair in pairs if pair.split == "test"]
    return Dataset([pair for pair in pairs if pair.split != "test"], reserved, folds, warnings)
