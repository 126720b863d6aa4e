"""Handing out cases. A case is a pair to decide, with what each person said of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field
from sqlalchemy import Connection, exists, select

from corpus.adjudication import leases
from corpus.adjudication.opinions import Opinion, opinions_on
from corpus.adjudication.piles import Pile, Reason, chosen_pair, waiting_pairs
from corpus.adjudication.rulings import UNDECIDED, decision_name
from corpus.errors import NotFound
from corpus.labelling.blindness import note_seen
from corpus.labelling.guidelines import latest_version
from corpus.language import _
from corpus.pairs.final_labels import select_pairs
from corpus.pairs.sources import Source, sources_of
from corpus.text.differences import Span, differences
from corpus.workspace import Workspace
from db.tables.labelling import round_items, rounds, sightings
from db.tables.pairs import pairs


@dataclass(frozen=True, slots=True)
class Case:
    pair: int
    reason: Reason
    sentence1: str
    sentence2: str
    differences: tuple[list[Span], list[Span]]
    opinions: list[Opinion]
    # Whether the screen offers the relations, or only yes and no.
    asks_relation: bool
    # The decision that stands, to be sent back as `replaces`.
    decision: str
    findings: Sequence[str] = ()
    # The version of the text that is shown, to be sent back with the decision.
    correction: int = 0


class Cases(BaseModel):
    cases: list[Case] = Field(serialization_alias="pairs")
    gone: list[int] = Field(description="The pairs in `have` that are settled, or another's now.")
    waiting: int = Field(description="The size of the pile.")
    elsewhere: int = Field(description="How many of those are leased to other adjudicators.")
    guideline: int = Field(description="The guideline's current version.")
    withdrawn: list[int] = Field([], description="Those of `gone` that were removed or corrected.")


def take_cases(
    workspace: Workspace,
    person_id: int,
    *,
    pile: Pile = "unsettled",
    pair: int | None = None,
    count: int = 10,
    have: Collection[int] = (),
    release: Collection[int] = (),
) -> Cases:
    """Lease up to `count` cases beside `have`, from a pile or for the one `pair`.

    The leases on `have` are renewed, and those on `release` are given up. Whoever is shown a case
    never gets its pair to label.
    """
    if pair is None:
        waiting = waiting_pairs(workspace, person_id, pile)
    else:
        waiting = chosen_pair(workspace, person_id, pair)
    with workspace.write() as connection:
        own, others = leases.leased_pairs(connection, person_id)
        # Someone who asks for one pair, or reads old decisions, is not sharing out work.
        elsewhere = others & waiting.keys() if pair is None and pile != "decided" else set()
        passed = {*have, *release, *elsewhere}
        chosen = [pair_id for pair_id in waiting if pair_id not in passed][:count]
        withdrawn = leases.withdrawn_cases(connection, person_id, have)
        kept = (waiting.keys() & have).difference(elsewhere, withdrawn)
        opinions = opinions_on(connection, chosen)
        leases.release(connection, person_id, own.intersection(release))
        leases.renew(connection, person_id, kept.difference(release))
        leases.lease(connection, person_id, {p: _decision(opinions[p]) for p in chosen})
        cases = _cases(connection, {p: waiting[p] for p in chosen}, opinions)
    note_seen(workspace, person_id, chosen)
    return Cases(
        cases=cases,
        gone=[pair_id for pair_id in have if pair_id not in kept],
        waiting=len(waiting),
        elsewhere=len(elsewhere),
        guideline=latest_version(workspace),
        withdrawn=withdrawn,
    )


def withdrawn_cases(workspace: Workspace, person_id: int, pair_ids: Collection[int]) -> list[int]:
    with workspace.read(snapshot=False) as connection:
        return leases.withdrawn_cases(connection, person_id, pair_ids)


def _decision(opinions: list[Opinion]) -> str:
    rulings = (decision_name(o.answer, o.relation) for o in opinions if o.is_ruling)
    return next(rulings, UNDECIDED)


def _cases(
    connection: Connection, reasons: Mapping[int, Reason], opinions: Mapping[int, list[Opinion]]
) -> list[Case]:
    in_round = (
        select(round_items.c.id)
        .join(rounds)
        .where(round_items.c.pair_id == pairs.c.id, round_items.c.answer.is_(None))
    )
    # A pair is decided with yes or no only if all of its rounds asked for no more.
    asks = exists(in_round.where(rounds.c.relations)) | ~exists(in_round)
    correction = leases.latest_correction(pairs.c.id).label("correction")
    query = select_pairs(asks.label("asks"), correction).where(pairs.c.id.in_(reasons))
    rows = {row.id: row for row in connection.execute(query)}
    cases = []
    for pair_id, reason in reasons.items():
        row, said = rows[pair_id], opinions[pair_id]
        case = Case(
            pair_id,
            reason,
            row.sentence1,
            row.sentence2,
            differences(row.sentence1, row.sentence2),
            opinions=said,
            asks_relation=bool(row.asks) or any(opinion.relation for opinion in said),
            decision=_decision(said),
            correction=row.correction,
        )
        cases.append(case)
    return cases


def case_sources(workspace: Workspace, person_id: int, pair_id: int) -> list[Source | None]:
    """Return where the sentences of a pair that this person has been shown were published."""
    shown = exists().where(sightings.c.pair_id == pair_id, sightings.c.person_id == person_id)
    with workspace.read() as connection:
        if not connection.scalar(select(shown)):
            raise NotFound(_("Pair {number} is not among your cases.", number=pair_id))
        return sources_of(connection, pair_id)
