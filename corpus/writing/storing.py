"""Storing what a writer sends: a new pair or square, a revision of it, or a skip."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Row, exists, insert, or_, select, update

from corpus.errors import UserError
from corpus.formats.limits import MAX_SENTENCE_CHARACTERS
from corpus.labelling.eligibility import has_lost_its_source
from corpus.labelling.members import count_answer
from corpus.labelling.receipts import NEVER_GIVEN, Receipt, record_each, reused_id
from corpus.labelling.round_items import count_queued
from corpus.language import N_, _
from corpus.pairs.sentences import Sentence, add_sentences
from corpus.pairs.spellings import respell, texts_of
from corpus.pairs.squares import SQUARE, is_made_from
from corpus.pairs.storing import NewPair, pair_writer
from corpus.pairs.withholding import REVISED
from corpus.records import Label
from corpus.workspace import Workspace
from corpus.workspace.batches import Batch, batch
from corpus.writing.kinds import KINDS
from corpus.writing.tasks import is_in_use, select_tasks, starting_text
from db.item_counts import recount_pairs
from db.tables.pairs import pairs
from db.tables.writing import writing_events, writing_tasks
from vietnamese.spelling import display_text, syllables, word_overlap

# How long to wait for an import or for mining. After that the sender tries again.
_PATIENCE_SECONDS = 10
_REMOVED = N_("This text has been removed from the corpus, so nothing was saved.")
BOTH_MUST_CHANGE = N_("Change the same fact in both sentences, or skip.")
Texts = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Writing:
    """One answer to a writing task. Sending one `op_id` again changes nothing."""

    op_id: str
    ticket: str
    sentence1: str = ""
    sentence2: str = ""
    skip: bool = False
    seconds: float | None = None


def check_rewrite(start: Texts, written: Texts) -> None:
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
            if task := _task_to_answer(connection, person_id, answer):
                _answer_task(connection, task, answer, {})
    else:
        # A batch holds the lock that a resend from another tab waits for.
        with batch(workspace, "writing", patience=_PATIENCE_SECONDS) as current:
            with workspace.read() as connection:
                task = _task_to_answer(connection, person_id, answer)
            if task:
                made = _store_pairs(current, task, answer)
                current.last_steps.append(
                    partial(_answer_task, task=task, answer=answer, made=made)
                )
    return Receipt(answer.op_id, "saved")


def _task_to_answer(connection: Connection, person_id: int, answer: Writing) -> Row[Any] | None:
    """Return the answer's task, or None if this very answer is stored already."""
    own = select_tasks(person_id).where(writing_tasks.c.ticket == answer.ticket)
    task = connection.execute(own).first()
    if task is None:
        raise UserError(_(NEVER_GIVEN))
    sent = select(writing_events.c.task_id).filter_by(
        person_id=person_id, operation_id=answer.op_id
    )
    earlier = connection.scalar(sent)
    if earlier not in (None, task.task_id):
        raise reused_id()
    return None if earlier else task


def _aims(task: Row[Any], answer: Writing) -> dict[Texts, Label]:
    """Return the pairs that an answer makes, its own first, and the label that each aims at."""
    start = starting_text(task)
    written = display_text(answer.sentence1), display_text(answer.sentence2)
    check_rewrite(start, written)
    aims = {written: KINDS[task.kind].intended_label}
    return aims | _crossed_pairs(start, written) if task.kind == SQUARE else aims


def _crossed_pairs(start: Texts, written: Texts) -> dict[Texts, Label]:
    """Return a square's two non-paraphrases, each of an old sentence and a new one."""
    if any(syllables(new) == syllables(old) for new in written for old in start):
        raise UserError(_(BOTH_MUST_CHANGE))
    return {(start[0], written[1]): 0, (written[0], start[1]): 0}


def _store_pairs(current: Batch, task: Row[Any], answer: Writing) -> dict[int, Texts]:
    if not task.rewritable:
        raise UserError(_(_REMOVED))
    aims = _aims(task, answer)
    texts = list(dict.fromkeys(chain(*aims)))
    ids = dict(zip(texts, add_sentences(current, map(Sentence.of, texts)), strict=True))
    with current.workspace.read() as connection:
        if connection.scalar(select(or_(*map(has_lost_its_source, ids.values())))):
            raise UserError(_(_REMOVED))
        of_others = is_made_from(task.id), pairs.c.author_id != task.person_id
        if task.kind == SQUARE and connection.scalar(select(exists().where(*of_others))):
            raise UserError(_("Someone else has made a square of this pair meanwhile."))
    making = {"parent_id": task.id, "author_id": task.person_id}
    new = [
        NewPair(ids[a], ids[b], word_overlap(a, b), task.kind, texts=(a, b), aim=aim, **making)
        for (a, b), aim in aims.items()
    ]
    with pair_writer(current, "written") as writer:
        stored = writer.add(new)
    if any(one.joins_two_splits for one in stored):
        raise UserError(_("The corpus has this sentence elsewhere. Word it differently."))
    if not all(one.is_new or _is_own_version(current.workspace, task, one.id) for one in stored):
        raise UserError(_("The corpus has this pair already. Word it differently."))
    return {one.id: both for one, both in zip(stored, aims, strict=True)}


def _is_own_version(workspace: Workspace, task: Row[Any], pair_id: int) -> bool:
    """Say whether the pair came of an earlier answer to this very task."""
    versions = select(writing_events.c.pair_id).where(writing_events.c.task_id == task.task_id)
    if task.kind == SQUARE:
        versions = select(pairs.c.id).filter_by(
            parent_id=task.id, kind=SQUARE, author_id=task.person_id
        )
    with workspace.read() as connection:
        return pair_id in connection.scalars(versions).all()


def _standing_pairs(connection: Connection, task: Row[Any], made: Collection[int]) -> list[int]:
    """Return the pairs that the task's last answer made, its own first."""
    own = connection.scalar(select(writing_tasks.c.pair_id).filter_by(id=task.task_id))
    if own is None or task.kind != SQUARE:
        return [own] if own else []
    others = select(pairs.c.id).where(is_made_from(task.id), pairs.c.author_id == task.person_id)
    return [own, *(one for one in connection.scalars(others) if one != own and one not in made)]


def _answer_task(
    connection: Connection, task: Row[Any], answer: Writing, made: dict[int, Texts]
) -> None:
    """Make these pairs the task's answer, or with none skip it and withdraw what was written."""
    earlier = _standing_pairs(connection, task, made)
    before, pair = next(iter(earlier), None), next(iter(made), None)
    changed = before != pair or (pair and texts_of(connection, pair) != made[pair])
    touched = [*earlier, *made]
    if changed:
        # `made` is checked too: it may be an earlier version that was imported since.
        if any(connection.scalar(select(is_in_use(one))) for one in touched):
            raise UserError(_("Someone has been given this pair to label, so it cannot change."))
        replaced = pairs.c.id.in_([one for one in earlier if one not in made])
        connection.execute(update(pairs).where(replaced).values(withheld=REVISED))
        earlier_version = update(pairs).where(pairs.c.id.in_(made), pairs.c.withheld == REVISED)
        connection.execute(earlier_version.values(withheld=None))
        for pair_id, texts in made.items():
            respell(connection, pair_id, texts)
    recount_pairs(connection, touched)
    answered = update(writing_tasks).filter_by(id=task.task_id)
    connection.execute(answered.values(pair_id=pair, skipped=not pair, expires_at=None))
    connection.execute(
        insert(writing_events).values(
            operation_id=answer.op_id,
            person_id=task.person_id,
            task_id=task.task_id,
            pair_id=pair,
            seconds=answer.seconds,
            at=time.time(),
        )
    )
    if change := bool(pair) - bool(before):
        count_queued(connection, task.round_id, change)
        count_answer(connection, task.round_id, task.person_id, change)
