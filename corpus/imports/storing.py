"""Writing a file's pairs and labels: all of them, or none."""

import math
from collections.abc import Sequence
from functools import partial

from sqlalchemy import bindparam, update

from corpus.compute.parallel import chunked
from corpus.formats.mapping.rows import Lineage
from corpus.imports.bases import name_bases
from corpus.imports.changes import Comparison, Imported
from corpus.imports.corrected_pairs import as_corrected
from corpus.imports.incoming import Entry, Incoming
from corpus.imports.label_writer import LabelWriter
from corpus.imports.stored import PAIRS_AT_ONCE, without_taken_down
from corpus.language import _
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.storing import NewPair, StoredPair, pair_writer
from corpus.pairs.withholding import IMPORT_STAGE
from corpus.records import TESTED_ON_REQUEST, Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import ROWS_PER_WRITE, Batch, batch, short_write
from db.tables.pairs import pairs

# What stands in place of a file's name for the pairs of a request.
REQUEST = "API"
_ENTRIES_PER_STEP = 5000


def store_import(
    workspace: Workspace,
    incoming: Incoming,
    *,
    citation: str = "",
    base: str = "",
    replaces: bool = False,
    progress: Progress = no_progress,
    patience: float = math.inf,
) -> Imported:
    """Store what was read. `citation` is what a release's card says of where it comes from.

    With a `base`, the labelled pairs become that base corpus.
    """
    details = {"layouts": sorted(incoming.layouts), "citation": citation}
    comparison, parents = Comparison(incoming, replaces=replaces, base=base), _Parents(incoming)
    source = incoming.source
    with batch(
        workspace, IMPORT_STAGE, source, details=details, progress=progress, patience=patience
    ) as now:
        labels = LabelWriter(now, incoming)
        with pair_writer(now, "imported", shares_numbers=source == REQUEST) as writer:
            allowed = without_taken_down(workspace, incoming)
            for step, entries in enumerate(chunked(allowed, _ENTRIES_PER_STEP)):
                progress(_("Storing pairs"), step * _ENTRIES_PER_STEP, incoming.spool.pair_count)
                stored = writer.add(_new_pairs(now, entries))
                parents.note(stored, entries)
                for placed in chunked(zip(stored, entries, strict=True), PAIRS_AT_ONCE):
                    # Compared within the write, since people may be labelling these pairs.
                    with short_write(workspace) as connection:
                        labels.write(connection, comparison.changes(connection, placed))
        parents.store(workspace)
        bases = comparison.listed_bases
        now.last_steps.append(partial(name_bases, import_id=now.id, base=base, bases=bases))
        result = comparison.result()
        # A file that is imported again would count the same rows once more.
        now.dropped.update(result.dropped if result.stored else {})
    result.round = labels.round_name
    if result.withheld:
        result.warnings.append(
            _(
                "Pairs stored but withheld, because each would link two splits (such as training "
                "and test data): {count:,}.",
                count=result.withheld,
            )
        )
    return result


def _new_pairs(current: Batch, entries: Sequence[Entry]) -> list[NewPair]:
    rows = [entry.row for entry in entries]
    both = (
        (
            Sentence(r.key1, r.text1, r.search_text1, r.wording1),
            Sentence(r.key2, r.text2, r.search_text2, r.wording2),
        )
        for r in rows
    )
    ids = add_sentences(current, (sentence for two in both for sentence in two))
    with current.workspace.read() as connection:
        sides = as_corrected(connection, list(zip(ids[::2], ids[1::2], strict=True)))
    return [
        NewPair(
            first,
            second,
            row.wor,
            kind=Lineage(*row.lineage).kind or None if row.lineage else None,
            group_name=row.group,
            split=row.split or ("train" if row.origin == TESTED_ON_REQUEST else None),
            # Only this workspace's own mining makes mined pairs.
            origin=row.origin if first != second and row.origin != "mined" else None,
            texts=(row.text1, row.text2),
        )
        for row, (first, second) in zip(rows, sides, strict=True)
    ]


class _Parents:
    """Gives each new written pair of Sánh's own export its parent, if that is in the file too."""

    def __init__(self, incoming: Incoming) -> None:
        self._wanted = incoming.parents
        self._stored_ids: dict[str, int] = {}
        self._children: list[tuple[int, str]] = []

    def note(self, stored: Sequence[StoredPair], entries: Sequence[Entry]) -> None:
        for pair, entry in zip(stored, entries, strict=True):
            if entry.row.lineage:
                own, parent, *_others = entry.row.lineage
                if own and own in self._wanted:
                    self._stored_ids[own] = pair.id
                if parent and pair.is_new:
                    self._children.append((pair.id, parent))

    def store(self, workspace: Workspace) -> None:
        # A parent is always older than its children.
        links = (
            {"child": child, "parent_id": self._stored_ids[parent]}
            for child, parent in self._children
            if self._stored_ids.get(parent, child) < child
        )
        for some in chunked(links, ROWS_PER_WRITE):
            with short_write(workspace) as connection:
                connection.execute(update(pairs).where(pairs.c.id == bindparam("child")), some)
