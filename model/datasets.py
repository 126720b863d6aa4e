"""The labelled pairs that a model learns from or is measured on."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import func, select

from corpus.errors import UserError
from corpus.exports.selection import Selection
from corpus.exports.spool import Spool, spooled
from corpus.exports.tables import labelled_table
from corpus.formats.reading import read_folds, read_pairs
from corpus.language import _
from corpus.pairs.final_labels import labelled_pairs, usable, verdicts
from corpus.pairs.folds import Grouping
from corpus.records import TRAINING_ONLY, Pair
from corpus.reports.tally import tally
from corpus.workspace import Workspace
from db.tables.pairs import groups
from db.tables.pairs import pairs as pairs_table
from vietnamese.spelling import sentence_key

FEWEST_OF_A_CLASS = 3
FOLDS = 5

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

    def map(self, change: Callable[[list[Pair]], list[Pair]]) -> "Dataset":
        """Apply a function to each of its lists of pairs."""
        folds = [(change(train), change(test)) for train, test in self.folds]
        return Dataset(change(self.pairs), change(self.reserved), folds, self.warnings)

    def only(self, keep: Callable[[Pair], bool]) -> "Dataset":
        return self.map(lambda pairs: list(filter(keep, pairs)))


def exported_folds(workspace: Workspace) -> Dataset:
    """Return the workspace's labels as `sanh export folds` writes them."""
    if not tally(workspace).with_base:
        return Dataset([])
    with spooled(labelled_table(workspace, Selection())) as spool:
        return dataset_with_folds(spool)


def dataset_with_folds(spool: Spool, *, seed: int = 0, grouping: Grouping = "topic") -> Dataset:
    """Divide an export's pairs into its five folds, or into none if their groups are too few."""
    rows, pairs = list(spool), spool.pairs()
    try:
        fold_of, warnings = spool.folds(folds=FOLDS, seed=seed, grouping=grouping)
    except UserError as error:
        return _reserving_test(pairs, [], [str(error)])
    placed = [(p, fold_of(row)) for p, row in zip(pairs, rows, strict=True) if p.split != "test"]
    folds = [
        (train, [pair for pair in test if pair.origin not in TRAINING_ONLY])
        for train, test in split_by_fold(placed, FOLDS)
    ]
    return _reserving_test(pairs, folds, warnings)


def split_by_fold(placed: Sequence[tuple[Pair, int]], folds: int) -> list[Fold]:
    """Return each fold's training and test pairs, given each pair with the number of its fold."""
    return [
        ([pair for pair, at in placed if at != fold], [pair for pair, at in placed if at == fold])
        for fold in range(folds)
    ]


def corpus_sizes(pairs: Sequence[Pair]) -> dict[str, int]:
    """Count the pairs by their corpus, or by the file that they come from."""
    return dict(Counter(pair.corpus for pair in pairs))


def workspace_dataset(workspace: Workspace) -> Dataset:
    """Return the workspace's pairs that have a final label, without folds."""
    return _reserving_test(labelled_pairs(workspace), [], [])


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

    def labelled(pairs: Sequence[Pair]) -> list[Pair]:
        name = path.resolve().name
        return [replace(pair, corpus=name) for pair in pairs if pair.label is not None]

    pairs, warnings = labelled(read.pairs), list(read.warnings)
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
    folds = [(labelled(train.pairs), labelled(test.pairs)) for train, test in read_folds(path)]
    if not folds and (every_row or all(pair.split == "test" for pair in pairs)):
        return Dataset(pairs, warnings=warnings)
    return _reserving_test(pairs, folds, warnings)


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


def _reserving_test(pairs: Sequence[Pair], folds: list[Fold], warnings: list[str]) -> Dataset:
    reserved = [pair for pair in pairs if pair.split == "test"]
    return Dataset([pair for pair in pairs if pair.split != "test"], reserved, folds, warnings)
