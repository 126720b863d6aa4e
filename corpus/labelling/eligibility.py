"""Who may still label a pair, write from it or settle it.

The queues hand out work by these filters, and `work_left` counts by them, so that nothing is
waited for that nobody can be given.
"""

from typing import Any

from sqlalchemy import ColumnElement, Row, Select, and_, exists, func, or_, select

from corpus.labelling.members import is_annotator, is_invited, is_open
from corpus.pairs.final_labels import usable
from corpus.pairs.sources import PRESENT
from db.tables.labelling import assignments, round_items, rounds, sightings, votes
from db.tables.news import articles, occurrences
from db.tables.pairs import pairs
from db.tables.people import people
from db.tables.writing import prompts, writing_tasks

Id = ColumnElement[int] | int
# A prompt that so many people have skipped is offered to nobody else.
MOST_PROMPT_SKIPS = 2
# Being given one of these writing tasks tells what its parent's label is.
TELLS_THE_LABEL = ("square", "equalise")


def _asked_to_write() -> Select[int, int, str]:
    """Select each parent, person and kind of the writing tasks that were handed out."""
    task, prompt, round_ = writing_tasks.alias(), prompts.alias(), rounds.alias()
    return select(prompt.c.parent_id, task.c.person_id, round_.c.strategy).where(
        task.c.prompt_id == prompt.c.id, prompt.c.round_id == round_.c.id
    )


def _writers() -> list[Select[int, int]]:
    """Select each written pair with its author, and with everyone who was given the same task."""
    pair, asked = pairs.alias(), _asked_to_write()
    parent_id, person_id, kind = asked.selected_columns
    same_task = (pair.c.parent_id == parent_id, pair.c.kind == kind, pair.c.author_id.is_not(None))
    return [
        select(pair.c.id, pair.c.author_id).where(pair.c.author_id.is_not(None)),
        asked.with_only_columns(pair.c.id, person_id).where(*same_task),
    ]


def barred_people() -> list[Select[int, int]]:
    """Select (pair, person) wherever they have answered it, seen its labels, or know its aim."""
    given, vote, seen = assignments.alias(), votes.alias(), sightings.alias()
    return [
        select(given.c.pair_id, given.c.person_id).where(given.c.answer.is_not(None)),
        select(vote.c.pair_id, vote.c.person_id).where(vote.c.label.is_not(None)),
        select(seen.c.pair_id, seen.c.person_id),
        *_writers(),
    ]


def _is_in(listing: Select[*tuple[Any, ...]], *values: Any) -> ColumnElement[bool]:
    """Test whether `listing` has a row that begins with these values.

    Its tables must be aliases, so that they are not taken for those of the enclosing query.
    """
    alike = (
        column == value for column, value in zip(listing.selected_columns, values, strict=False)
    )
    return listing.where(*alike).correlate(round_items, prompts, pairs, people).exists()


def is_new_to(person: Id) -> ColumnElement[bool]:
    """Filter the items whose pair someone does not hold, and is not barred from."""
    held = assignments.alias()
    holds = select(held.c.pair_id, held.c.person_id).where(held.c.expires_at.is_not(None))
    return and_(*(~_is_in(one, round_items.c.pair_id, person) for one in (holds, *barred_people())))


def knows_the_aim(person: Id) -> ColumnElement[bool]:
    """Filter the items whose pair someone wrote, or was asked to write."""
    return or_(*(_is_in(one, round_items.c.pair_id, person) for one in _writers()))


def may_settle(person: Id) -> ColumnElement[bool]:
    """Filter the pairs that an adjudicator may decide, which are those that they did not write."""
    return pairs.c.author_id.is_distinct_from(person)


def someone_may_settle() -> ColumnElement[bool]:
    able = exists().where(people.c.active, ~is_annotator, may_settle(people.c.id))
    return or_(pairs.c.author_id.is_(None), able.correlate(pairs))


def has_lost_its_source(sentence_id: Id) -> ColumnElement[bool]:
    """Filter for a sentence that stood in articles, all of which have been removed."""
    places = select(occurrences.c.article_id).where(occurrences.c.sentence_id == sentence_id)
    places = places.correlate(pairs)
    return and_(places.exists(), ~places.join(articles).where(PRESENT).exists())


def can_be_rewritten() -> ColumnElement[bool]:
    """Filter the usable pairs whose sentences have not lost their articles.

    An imported pair outlasts an article that shares its sentence, but a rewrite of it would not.
    """
    sides = (pairs.c.sentence1_id, pairs.c.sentence2_id)
    return and_(usable(), *(~has_lost_its_source(side) for side in sides))


# The ids of the pairs that an open round is labelling or using as gold, and a filter for the rest.
IN_OPEN_ROUNDS = select(round_items.c.pair_id).join(rounds).where(is_open)
outside_open_rounds = ~exists().where(
    round_items.c.pair_id == pairs.c.id, round_items.c.round_id == rounds.c.id, is_open
).correlate(pairs)


def prompts_for(person_id: int, round_: Row[Any]) -> Select[int]:
    """Select the unwritten prompts of a round that someone may be given, if nobody holds them.

    Nobody labels what they were asked to write, so a prompt passes from one writer to the next
    only while that leaves enough annotators to label the result.
    """
    task, kind = writing_tasks.c, round_.strategy
    of_prompt = task.prompt_id == prompts.c.id
    skips = select(func.count()).where(of_prompt, task.skipped).scalar_subquery()
    asked = _asked_to_write()
    asked = asked.where(asked.selected_columns.strategy == kind)
    by_others = asked.where(asked.selected_columns.person_id != person_id)
    labellers = select(func.count()).where(is_annotator, is_invited, people.c.id != person_id)
    labellers = labellers.where(~_is_in(asked, prompts.c.parent_id, people.c.id))
    enough = labellers.correlate(prompts).scalar_subquery() >= max(1, round_.labels_per_pair - 1)
    free = (
        select(prompts.c.id)
        .join_from(prompts, pairs)
        .where(prompts.c.round_id == round_.id, can_be_rewritten(), skips < MOST_PROMPT_SKIPS)
        .where(
            ~exists().where(of_prompt, task.pair_id.is_not(None) | (task.person_id == person_id))
        )
        .where(or_(~_is_in(by_others, prompts.c.parent_id), enough))
    )
    return free.where(outside_open_rounds) if kind in TELLS_THE_LABEL else free
