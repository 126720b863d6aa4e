"""Storing what a writer sends: a new pair, a revision of it, or a skip."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from corpus.errors import Unavailable, UserError
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.labelling.labels import Receipt, reused_id
from corpus.language import _
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.storing import NewPair, pair_writer
from corpus.workspace import Workspace
from corpus.workspace.batches import Batch, batch
from corpus.writing.tasks import select_tasks, starting_text, was_handed_out
from db.item_counts import recount_pairs
from db.tables.labelling import round_members, rounds
from db.tables.pairs import pairs
from db.tables.writing import writing_events, writing_tasks
from vietnamese.spelling import display_text, syllables, word_overlap

# Why an earlier version of a written pair is withheld.
REVISED = "revised"
# How long to wait for an import or for mining. After that the sender tries again.
_PATIENCE_SECONDS = 10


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
    receipts = []
    for answer in answers:
        try:
            receipts.append(_record(workspace, person_id, answer))
        except Unavailable:
            raise
        except UserError as refusal:
            receipts.append(Receipt(answer.op_id, "refused", str(refusal)))
    return receipts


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
        raise UserError(_("An answer was not saved, because its pair was never given to you."))
    earlier = connection.scalar(
        select(writing_events.c.task_id).where(
            writing_events.c.person_id == person_id, writing_events.c.operation_id == answer.op_id
        )
    )
    if earlier is None:
        return task, None
    same_task = earlier == task.task_id
    return task, Receipt(answer.op_id, "saved") if same_task else reused_id(answer.op_id)


def _store_pair(current: Batch, person_id: int, task: Row[Any], answer: Writing) -> int:
    if task.withheld:
        raise UserError(_("This text has been removed from the corpus, so nothing was saved."))
    written = display_text(answer.sentence1), display_text(answer.sentence2)
    check_rewrite(starting_text(task), written)
    first, second = add_sentences(current, map(Sentence.of, written))
    new = NewPair(
        first, second, word_overlap(*written), task.kind, parent_id=task.id, author_id=person_id
    )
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
    if before and before != pair:
        if connection.scalar(select(was_handed_out(before))):
            raise UserError(_("Someone has been given this pair to label, so it cannot change."))
        connection.execute(update(pairs).where(pairs.c.id == before).values(withheld=REVISED))
    if pair:
        earlier_version = update(pairs).where(pairs.c.id == pair, pairs.c.withheld == REVISED)
        connection.execute(earlier_version.values(withheld=None))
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
