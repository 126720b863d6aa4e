"""Rounds: which pairs are labelled, how often and by whom."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Connection, Row, case, exists, func, insert, or_, select, update

from corpus.errors import NotFound, UserError
from corpus.labelling.gold import MOST_KNOWN_PAIRS, draw_known_pairs, gold_wanted, hides_sources
from corpus.labelling.members import enrol, every_annotator, is_open
from corpus.labelling.practice import shipped_pairs
from corpus.labelling.round_items import add_pairs
from corpus.labelling.round_names import round_title
from corpus.labelling.slots import is_leased
from corpus.language import _
from corpus.records import Pick
from corpus.workspace import Workspace
from corpus.workspace.batches import visible
from db.bulk import insert_rows
from db.item_counts import NOBODY
from db.tables.labelling import assignments, practice_pairs, round_items, rounds, rulings
from db.tables.people import people
from vietnamese.spelling import display_text, fold

LARGEST_ROUND = 1_000_000
MOST_LABELS_PER_PAIR = 10
SETTLED_PRACTICE_SIZE = 20
LARGEST_GOLD_SHARE = 0.5
LONGEST_NAME = 100
USUAL_TEAM = 2


class RoundSettings(BaseModel):
    """What a lead chooses for a round, in the app, the command line and the API alike."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = ""
    # The pairs wanted in all, if more than those that the round opens with.
    size: int | None = None
    strategy: str | None = None
    labels_per_pair: int = 2
    hints: bool = False
    highlight: bool = True
    gold_share: float = 0.0
    practice: bool = False
    # By default the workspace's settled pairs, and the shipped set where it has none.
    practice_set: Literal["shipped", "settled"] | None = None
    # False asks for a plain yes or no.
    relations: bool = True


class RoundOptions(RoundSettings):
    # People's ids. None opens the round to every annotator, those who join later included.
    members: list[int] | None = None


@dataclass(frozen=True, slots=True)
class Round:
    id: int
    name: str
    kind: str
    is_open: bool
    size: int
    strategy: str | None
    labels_per_pair: int
    everyone: bool
    hints: bool
    highlight: bool
    relations: bool
    gold_share: float
    opened_at: float
    closed_at: float | None
    # The pairs put in so far; of those, the ones that nobody has taken, and the ones that have
    # all their labels or an adjudicator's decision.
    queued: int
    untouched: int
    done: int
    # Whether it offers the source paragraph.
    sources: bool = True
    # No more pairs were found for it, so it ends at `queued` unless new ones come.
    ran_short: bool = False

    @property
    def expected(self) -> int:
        """The number of pairs that it will end with."""
        return self.queued if self.ran_short else self.size

    @property
    def practice(self) -> bool:
        return self.kind == "practice"

    @property
    def recheck(self) -> bool:
        return self.kind == "recheck"

    @property
    def writing(self) -> bool:
        """Whether people write pairs in it. `strategy` is then the kind of task."""
        return self.kind == "writing"


def check_size(size: int | None, *, largest: int) -> None:
    if size is not None and not 1 <= size <= largest:
        raise UserError(_("Ask for 1 to {count:,} pairs.", count=largest))


def check_options(options: RoundOptions) -> None:
    check_size(options.size, largest=MOST_KNOWN_PAIRS if options.practice else LARGEST_ROUND)
    if not 1 <= options.labels_per_pair <= MOST_LABELS_PER_PAIR:
        raise UserError(_("Ask for 1 to {count} labels a pair.", count=MOST_LABELS_PER_PAIR))
    if not 0 <= options.gold_share <= LARGEST_GOLD_SHARE:
        raise UserError(_("Give the share of gold pairs as a fraction from 0 to 0.5."))
    if len(display_text(options.name)) > LONGEST_NAME:
        raise UserError(
            _("Give the round a name of at most {count} characters.", count=LONGEST_NAME)
        )
    if options.practice_set and not options.practice:
        raise UserError(_("Only a practice round has a practice set."))
    if options.gold_share and (options.hints or options.practice):
        raise UserError(
            _("Hints and practice feedback would give gold pairs away. Choose one or the other.")
        )


def _check_team(workspace: Workspace, options: RoundOptions) -> None:
    needed = 1 if options.practice else options.labels_per_pair
    with workspace.read() as connection:
        if options.members is None:
            # A round for everyone may open before its two annotators have been invited.
            team = max(len(every_annotator(connection)) or needed, USUAL_TEAM)
        else:
            named = select(people.c.id).where(people.c.id.in_(options.members), people.c.active)
            team = len(connection.scalars(named).all())
    if team < needed:
        raise UserError(
            _(
                "This round needs at least {count} people. Name more, or ask for fewer labels.",
                count=needed,
            )
        )


def open_round(
    workspace: Workspace, picks: Sequence[Pick] = (), *, options: RoundOptions | None = None
) -> Round:
    """Open a round on `picks`. A practice round finds its own pairs."""
    options = options or RoundOptions()
    check_options(options)
    if not (options.practice or picks):
        raise UserError(_("No pair is left to label. Collect and mine articles, or import pairs."))
    _check_team(workspace, options)
    size = options.size or len(picks)
    known, shipped = _known_pairs(workspace, options, size)
    if options.practice:
        size = len(known or shipped)
    pattern = _("Practice {number}") if options.practice else _("Round {number}")
    with workspace.write() as connection:
        round_id = insert_round(
            connection,
            free_name(connection, options.name, pattern),
            options.members,
            kind="practice" if options.practice else "regular",
            size=size,
            queued=size if options.practice else 0,
            strategy=None if options.practice else options.strategy,
            labels_per_pair=options.labels_per_pair,
            hints=options.hints,
            highlight=options.highlight,
            relations=options.relations,
            gold_share=options.gold_share,
        )
        insert_known_pairs(connection, round_id, known, "practice" if options.practice else "gold")
        if shipped:
            connection.execute(insert(practice_pairs).values(round_id=round_id), shipped)
    add_pairs(workspace, round_id, picks)
    return get_round(workspace, round_id)


def insert_round(
    connection: Connection, name: str, members: Collection[int] | None, **columns: object
) -> int:
    """Store an open round and return its id. Without `members` it is for every annotator."""
    opened = insert(rounds).values(
        name=name, everyone=members is None, opened_at=time.time(), **columns
    )
    round_id: int = connection.scalars(opened.returning(rounds.c.id)).one()
    enrol(connection, round_id, members or ())
    return round_id


def insert_known_pairs(
    connection: Connection, round_id: int, known: Sequence[Row[Any]], strategy: str
) -> None:
    """Put pairs into a round together with their right `label` and `relation`."""
    columns = ("round_id", "strategy", "position", "pair_id", "answer", "relation")
    rows = [(round_id, strategy, n, p.id, p.label, p.relation) for n, p in enumerate(known)]
    insert_rows(connection, round_items, columns, rows)


def _known_pairs(
    workspace: Workspace, options: RoundOptions, size: int
) -> tuple[list[Row[Any]], list[dict[str, str]]]:
    """Return a new round's pairs with a known answer: the workspace's own, or the shipped ones."""
    if not (options.gold_share or options.practice):
        return [], []
    known = []
    with workspace.read() as connection:
        if options.gold_share:
            team = options.members or every_annotator(connection)
            known = draw_known_pairs(connection, gold_wanted(options.gold_share, size), new_to=team)
        elif options.practice_set != "shipped":
            known = draw_known_pairs(connection, size or SETTLED_PRACTICE_SIZE)
    if known:
        return known, []
    if options.practice and options.practice_set != "settled":
        return [], shipped_pairs(options.size)
    raise UserError(
        _(
            "Practice and gold pairs need a known label, and no such pair is outside the open "
            "rounds. Import labelled pairs, or label a small round and close it."
        )
    )


def taken_names(connection: Connection) -> set[str]:
    stored = connection.scalars(select(rounds.c.name)).all()
    return {fold(one) for name in stored for one in (name, round_title(name))}


def free_name(connection: Connection, wanted: str, pattern: str) -> str:
    """Return the name that was asked for, or else `pattern` with the first free number."""
    taken = taken_names(connection)
    if name := display_text(wanted):
        if fold(name) in taken:
            raise UserError(
                _("A round is already called “{name}”. Choose another name.", name=name)
            )
        return name
    return next(name for n in count(1) if fold(name := pattern.format(number=n)) not in taken)


def list_rounds(
    workspace: Workspace, *, only: int | None = None, open_only: bool = False
) -> list[Round]:
    """Return the rounds, the oldest first, with those that hold imported labels."""
    item = round_items.c
    ruled = exists().where(rulings.c.pair_id == item.pair_id)
    shows_sources = (~hides_sources(rounds.c.id)).label("sources")
    chosen = select(rounds, is_open.label("is_open"), shows_sources)
    chosen = chosen.where(visible(rounds)).order_by(rounds.c.id)
    answered = exists().where(assignments.c.item_id == item.id, assignments.c.answer.is_not(None))
    is_done = or_(item.labels >= item.needed, (item.free <= 0) & ruled)
    counts = (
        select(
            item.round_id,
            func.count().filter(item.free > 0, item.holder == NOBODY),
            func.count().filter(case((item.answer.is_(None), is_done), else_=answered)),
        )
        .where(or_(item.answer.is_(None), item.strategy == "recheck"))
        .group_by(item.round_id)
    )
    if only is not None:
        chosen = chosen.where(rounds.c.id == only)
    if open_only:
        chosen = chosen.where(is_open)
    counts = counts.where(item.round_id.in_(chosen.with_only_columns(rounds.c.id)))
    with workspace.read() as connection:
        counted = {round_id: rest for round_id, *rest in connection.execute(counts)}
        return [_round(row, *counted.get(row.id, (0, 0))) for row in connection.execute(chosen)]


def _round(row: Row[Any], untouched: int, done: int) -> Round:
    stored = {name: value for name, value in row._asdict().items() if name != "batch_id"}
    return Round(**stored, untouched=untouched, done=row.queued if row.kind == "writing" else done)


def get_round(workspace: Workspace, round_id: int) -> Round:
    for found in list_rounds(workspace, only=round_id):
        return found
    raise NotFound(_("There is no round number {number}.", number=round_id))


def find_round(workspace: Workspace, name: str) -> Round:
    for found in list_rounds(workspace):
        if fold(display_text(name)) in (fold(found.name), fold(round_title(found.name))):
            return found
    raise NotFound(_("No round is called “{name}”. `sanh round list` shows them all.", name=name))


def add_members(workspace: Workspace, round_id: int, person_ids: Collection[int]) -> None:
    _require_open(get_round(workspace, round_id))
    with workspace.write() as connection:
        enrol(connection, round_id, person_ids)


def close_round(workspace: Workspace, round_id: int) -> Round:
    """Close a round. Its labels can no longer change, and its other pairs are free again."""
    _require_open(get_round(workspace, round_id))
    own_item = select(round_items.c.round_id).where(round_items.c.id == assignments.c.item_id)
    leases = update(assignments).where(is_leased, own_item.scalar_subquery() == round_id)
    with workspace.write() as connection:
        connection.execute(update(rounds).filter_by(id=round_id).values(closed_at=time.time()))
        connection.execute(leases.values(expires_at=None))
    return get_round(workspace, round_id)


def _require_open(found: Round) -> None:
    if not found.is_open:
        raise UserError(_("The round “{name}” is closed already.", name=found.name))
