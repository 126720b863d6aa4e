"""Storing what a writer sends: a new pair, a revision of it, or a skip."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from corpus.errors import UserError
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.labelling.eligibility import has_lost_its_source
from corpus.labelling.receipts import NEVER_GIVEN, Receipt, record_each, reused_id
from corpus.language import N_, _
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.spellings import respell, texts_of
from corpus.pairs.storing import NewPair, pair_writer
from corpus.pairs.withholding import REVISED
from corpus.workspace import Workspace
from corpus.workspace.batches import Batch, batch
from corpus.writing.kinds import KINDS
from corpus.writing.tasks import is_in_use, select_tasks, starting_text
from db.item_counts import recount_pairs
from db.tables.labelling import round_members, rounds
from db.tables.pairs import pairs
from db.tables.writing import writing_events, writing_tasks
from vietnamese.spelling import display_text, syllables, word_overlap

# How long to wait for an import or for mining. After that the sender tries again.
_PATIENCE_SECONDS = 10
_REMOVED = N_("This text has been removed from the corpus, so nothing was saved.")


@dataclass(frozen=True, slots=True)
class Writing:
    """One answer to a writing task. Sending one `op_id` again changes nothing."""

    op_id: str
    ticket: str
    sentence1: str = ""
    sentence2: str = ""
    skip: bool = False
    seconds: float | None = None


def check_rewrite(start: tuple[str, str], written: tuple[str, str]) -> None:
    """Refuse a pair that is empty, too long or unchanged. Case and punctuation are no change."""
    first, second = map(syllables, written)
    if not (first and second):
        raise UserError(_("A sentence is empty. Write both, or skip."))
    if max(map(len, written)) > MAX_SENTENCE_CHARACTERS:
        raise UserError(
            _("A sentence may have at most {count:,} characters.", count=MAX_SENTENCE_CHARACTERS)
        )
    if sorted([first, second]) == sorted(map(syllables, start)):
        raise UserError(_("No word has changed. Edit the text, or skip."))
    if first == second:
        raise UserError(_("The two sentences have the same words. Keep them different."))


def record_writing(
    workspace: Workspace, person_id: int, answers: Sequence[Writing]
) -> list[Receipt]:
    """Apply the answers in order. Each is committed by the time that its receipt is returned."""
    record = partial(_record, workspace, person_id)
    return record_each(workspace, person_id, "writing", answers, record)


def _record(workspace: Workspace, person_id: int, answer: Writing) -> Receipt:
    if answer.skip:
        with workspace.write() as connection:
            task, receipt = _look_up(connection, person_id, answer)
            if receipt is None:
                _answer_task(connection, person_id, task, answer, None)
        return receipt or Receipt(answer.op_id, "saved")
    # A batch holds the lock that a resend from another tab waits for.
    with batch(workspace, "writing", patience=_PATIENCE_SECONDS) as current:
        with workspace.read() as connection:
            task, receipt = _look_up(connection, person_id, answer)
        if receipt is None:
            pair_id = _store_pair(current, person_id, task, answer)
            current.last_steps.append(
                partial(_answer_task, person_id=person_id, task=task, answer=answer, pair=pair_id)
            )
    return receipt or Receipt(answer.op_id, "saved")


def _look_up(
    connection: Connection, person_id: int, answer: Writing
) -> tuple[Row[Any], Receipt | None]:
    """Return the answer's task, and its receipt if it was sent before."""
    own = select_tasks(person_id).where(writing_tasks.c.ticket == answer.ticket)
    task = connection.execute(own).first()
    if task is None:
        raise UserError(_(NEVER_GIVEN))
    earlier = connection.scalar(
        select(writing_events.c.task_id).where(
            writing_events.c.person_id == person_id, writing_events.c.operation_id == answer.op_id
        )
    )
    if earlier not in (None, task.task_id):
        raise reused_id()
    return task, Receipt(answer.op_id, "saved") if earlier else None


def _store_pair(current: Batch, person_id: int, task: Row[Any], answer: Writing) -> int:
    if not task.rewritable:
        raise UserError(_(_REMOVED))
    written = display_text(answer.sentence1), display_text(answer.sentence2)
    check_rewrite(starting_text(task), written)
    first, second = add_sentences(current, map(Sentence.of, written))
    with current.workspace.read() as connection:
        if connection.scalar(select(has_lost_its_source(first) | has_lost_its_source(second))):
            raise UserError(_(_REMOVED))
    making = {"parent_id": task.id, "author_id": person_id, "aim": KINDS[task.kind].intended_label}
    new = NewPair(first, second, word_overlap(*written), task.kind, texts=written, **making)
    with pair_writer(current, "written") as writer:
        [stored] = writer.add([new])
    if stored.joins_two_splits:
        raise UserError(_("The corpus has this sentence elsewhere. Word it differently."))
    if not stored.is_new and not _is_own_version(current.workspace, task, stored.id):
        raise UserError(_("The corpus has this pair already. Word it differently."))
    return stored.id


def _is_own_version(workspace: Workspace, task: Row[Any], pair_id: int) -> bool:
    versions = select(writing_events.c.pair_id).where(writing_events.c.task_id == task.task_id)
    with workspace.read() as connection:
        return pair_id in connection.scalars(versions).all()


def _answer_task(
    connection: Connection, person_id: int, task: Row[Any], answer: Writing, pair: int | None
) -> None:
    """Make `pair` the task's answer, or with None skip the task and withdraw what was written."""
    own = writing_tasks.c.id == task.task_id
    before = connection.scalar(select(writing_tasks.c.pair_id).where(own))
    written = display_text(answer.sentence1), display_text(answer.sentence2)
    changed = before != pair or (pair and texts_of(connection, pair) != written)
    # An earlier version may have been imported since, and so be no longer the writer's alone.
    if changed and any(connection.scalar(select(is_in_use(one))) for one in (before, pair) if one):
        raise UserError(_("Someone has been given this pair to label, so it cannot change."))
    if before and before != pair:
        connection.execute(update(pairs).where(pairs.c.id == before).values(withheld=REVISED))
    if pair and changed:
        earlier_version = update(pairs).where(pairs.c.id == pair, pairs.c.withheld == REVISED)
        connection.execute(earlier_version.values(withheld=None))
        respell(connection, pair, written)
    recount_pairs(connection, [one for one in (before, pair) if one])
    connection.execute(
        update(writing_tasks).where(own).values(pair_id=pair, skipped=not pair, expires_at=None)
    )
    connection.execute(
        insert(writing_events).values(
            operation_id=answer.op_id,
            person_id=person_id,
            task_id=task.task_id,
            pair_id=pair,
            seconds=answer.seconds,
            at=time.time(),
        )
    )
    if change := bool(pair) - bool(before):
        of_round = update(rounds).where(rounds.c.id == task.round_id)
        connection.execute(of_round.values(queued=rounds.c.queued + change))
        of_writer = update(round_members).where(
            round_members.c.round_id == task.round_id, round_members.c.person_id == person_id
        )
        connection.execute(of_writer.values(labelled=round_members.c.labelled + change))
