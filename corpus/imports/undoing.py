"""Taking an import back. What it brought is retracted, not deleted."""

import time
from collections.abc import Collection, Set
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, delete, exists, func, select, update

from corpus.errors import UserError
from corpus.exports.downloads import discard_downloads
from corpus.imports.bases import refill_bases
from corpus.imports.history import PastImport, get_import, overlapping_imports
from corpus.imports.withdrawing import Withdrawal
from corpus.language import _
from corpus.pairs.erasing import erase_from_files, erase_sentences
from corpus.pairs.final_labels import usable
from corpus.pairs.sources import PRESENT
from corpus.pairs.takedowns import note_takedowns
from corpus.pairs.withholding import (
    IMPORT_STAGE,
    IMPORT_UNDONE,
    STANDING_IMPORTS,
    descendants,
    orphans,
    pairs_with,
    retract_articles,
    set_withheld,
)
from corpus.records import Progress, no_progress
from corpus.workspace import Workspace
from corpus.workspace.batches import batch
from corpus.workspace.drops import forget_drops
from db.bulk import Among, NotAmong
from db.tables.imports import group_names, import_claims
from db.tables.labelling import round_items, rounds, votes
from db.tables.pairs import groups, pairs
from db.tables.work import batches

UNDO_STAGE = "undo_import"
_OF_PAIRS = ("pairs", "labels")


@dataclass(frozen=True, slots=True)
class Undone:
    """The report of an undo: what leaves rounds, models' data and exports. It reveals no label."""

    id: int
    name: str
    dry_run: bool
    articles: int = 0
    # With those that were mined from the articles, or written from the pairs.
    pairs: int = 0
    final_labels: int = 0
    labels: int = 0
    # The import's pairs or articles that stay, since something else also brought them.
    kept: int = 0
    in_open_rounds: int = 0
    # Given in the app to the pairs that leave. They stay stored, and return with their pairs.
    labels_given_since: int = 0
    # The other imports that brought some of the same, each as its number and its name.
    also_brought_by: list[str] = field(default_factory=list)
    # Imported pairs that leave but keep their split, for a release or a rewrite that depends on it.
    keep_their_split: int = 0


def preview_undo(workspace: Workspace, import_id: int, released: Set[int]) -> Undone:
    """Return what undoing the import would do, and change nothing."""
    with workspace.read() as connection:
        past = _not_yet_undone(connection, import_id)
        if past.kind in _OF_PAIRS:
            return _PairUndo(connection, past, released).report
    with workspace.write() as connection, connection.begin_nested() as trial:
        report = _undo_articles(connection, past)
        trial.rollback()
    return report


def undo_import(
    workspace: Workspace, import_id: int, released: Set[int], progress: Progress = no_progress
) -> Undone:
    """Take back all that only this import brought, in one transaction.

    Its pairs lose their group and split, except those that are `released`.
    """
    reports: list[Undone] = []
    erased: list[str] = []
    with workspace.read() as connection:  # refused at once, and again after any wait for a batch
        _not_yet_undone(connection, import_id)
    with batch(workspace, UNDO_STAGE, details={"import": import_id}, progress=progress) as current:
        progress(_("Undoing the import"), 0, 0)
        with workspace.read() as connection:
            past = _not_yet_undone(connection, import_id)
            plan = _PairUndo(connection, past, released) if past.kind in _OF_PAIRS else None

        def take_back(connection: Connection) -> None:
            marked = update(batches).where(batches.c.id == import_id).values(undone_at=time.time())
            connection.execute(marked)
            if plan:
                plan.undo(connection, current.id)
            reports.append(plan.report if plan else _undo_articles(connection, past))
            forget_drops(connection, import_id)
            # The import may have been all that kept a sentence of an article that was taken down.
            erased.extend(erase_sentences(connection))

        current.last_steps.append(take_back)
    discard_downloads(workspace)
    if erased:
        erase_from_files(workspace, erased)
        note_takedowns(workspace)
    return replace(reports[0], dry_run=False)


def _not_yet_undone(connection: Connection, import_id: int) -> PastImport:
    past = get_import(connection, import_id)
    if past.undone_at:
        raise UserError(
            _(
                "Import {number} has already been undone. To get it back, import the file again.",
                number=import_id,
            )
        )
    return past


def _undo_articles(connection: Connection, past: PastImport) -> Undone:
    count, leaving = retract_articles(connection, past.id)
    return replace(_report(connection, past, leaving), articles=count, kept=past.articles - count)


class _PairUndo:
    """What undoing an import of pairs or labels takes, worked out before the transaction."""

    def __init__(self, connection: Connection, past: PastImport, released: Set[int]) -> None:
        claims, others = import_claims.c, import_claims.alias()
        by_others = exists().where(others.c.pair_id == pairs.c.id, others.c.batch_id != past.id)
        imports = select(batches.c.id).where(batches.c.stage == IMPORT_STAGE)
        only_by_it = select(pairs.c.id).where(
            pairs.c.id.in_(select(claims.pair_id).where(claims.batch_id == past.id)),
            ~by_others.where(others.c.batch_id.in_(STANDING_IMPORTS)),
        )
        imported = only_by_it.where(pairs.c.batch_id.in_(imports), pairs.c.origin != "mined")
        was_mined = by_others.where(others.c.batch_id.not_in(imports))
        self._mined = connection.scalars(imported.where(was_mined)).all()
        self._leaving = connection.scalars(imported.where(~was_mined)).all()
        parents = select(pairs.c.parent_id).where(pairs.c.parent_id.is_not(None))
        rewritten = connection.execute(parents.add_columns(pairs.c.id))
        leaving = set(self._leaving)
        pinned = released | {parent for parent, child in rewritten if child not in leaving}
        self._ungrouped = sorted(leaving - pinned)
        self._withdrawal = Withdrawal(connection, past.id)
        # A mined pair leaves too if only this import kept it after its articles had gone.
        gone = pairs_with(connection, orphans(connection, ~PRESENT))
        gone.intersection_update(connection.scalars(only_by_it.where(usable())) if gone else ())
        gone.update(self._leaving)
        kept = past.pairs - len(gone)
        gone.update(descendants(connection, gone))
        self.report = replace(
            _report(connection, past, gone),
            final_labels=self._withdrawal.final_labels,
            labels=len(self._withdrawal.votes),
            kept=kept,
            keep_their_split=len(leaving & pinned),
        )

    def undo(self, connection: Connection, batch_id: int) -> None:
        self._withdrawal.apply(connection, batch_id)
        refill_bases(connection)
        mined = update(pairs).where(Among(pairs.c.id, self._mined))
        connection.execute(mined.values(origin="mined"))
        set_withheld(connection, self._leaving, IMPORT_UNDONE)
        _ungroup(connection, self._ungrouped)
        # What stays is now credited to the first of the other imports that brought it.
        claim = import_claims.c
        for table, same in (
            (pairs, [claim.pair_id == pairs.c.id]),
            (votes, [claim.pair_id == votes.c.pair_id, claim.person_id == votes.c.person_id]),
        ):
            heir = select(func.min(claim.batch_id)).where(
                claim.batch_id.in_(STANDING_IMPORTS), *same
            )
            own = update(table).where(table.c.batch_id == self.report.id)
            kept = own.where(heir.scalar_subquery().is_not(None))
            connection.execute(kept.values(batch_id=heir.scalar_subquery()))


def _ungroup(connection: Connection, pair_ids: Collection[int]) -> None:
    """Take the pairs out of their groups, and free the names of the groups that are left empty."""
    connection.execute(update(pairs).where(Among(pairs.c.id, pair_ids)).values(group_id=None))
    in_use = select(groups.c.root_id).join_from(pairs, groups).correlate(None)
    empty = select(groups.c.id).where(NotAmong(groups.c.root_id, in_use))
    connection.execute(delete(group_names).where(group_names.c.group_id.in_(empty)))


def _report(connection: Connection, past: PastImport, leaving: Collection[int]) -> Undone:
    in_the_app = select(votes.c.pair_id).where(votes.c.batch_id.is_(None), votes.c.label >= 0)
    queued = select(round_items.c.pair_id).join(rounds).where(rounds.c.closed_at.is_(None))
    return Undone(
        past.id,
        past.name,
        dry_run=True,
        pairs=len(leaving),
        in_open_rounds=sum(pair in leaving for pair in set(connection.scalars(queued))),
        labels_given_since=sum(pair in leaving for pair in connection.scalars(in_the_app)),
        also_brought_by=overlapping_imports(connection, past),
    )


def consequences(undone: Undone) -> list[str]:
    """Return what an undo does, in sentences."""
    counted = (
        (undone.articles, _("Articles that leave: {count:,}.")),
        (undone.pairs, _("Pairs that leave rounds, models' data and exports: {count:,}.")),
        (undone.in_open_rounds, _("Of those, pairs in open rounds: {count:,}.")),
        (undone.final_labels, _("Imported final labels that are withdrawn: {count:,}.")),
        (undone.labels, _("Imported annotators' labels that are withdrawn: {count:,}.")),
        (
            undone.keep_their_split,
            _("Pairs that keep their split, for a release or a rewrite that used them: {count:,}."),
        ),
        (undone.kept, _("What stays, because something else also brought it: {count:,}.")),
        (
            undone.labels_given_since,
            _(
                "Labels given in the app to the pairs that leave: {count:,}. They stay stored, "
                "leave the exports, and return if the pairs are brought again."
            ),
        ),
    )
    lines = [message.format(count=count) for count, message in counted if count]
    if undone.also_brought_by:
        names = ", ".join(undone.also_brought_by)
        lines.append(_("For that to leave too, also undo: {names}.", names=names))
    always = _("Releases and models that were already made stay as they are.")
    return [*(lines or [_("Nothing leaves.")]), always]
