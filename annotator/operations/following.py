"""Following the rounds, and adding people to one."""

from dataclasses import asdict, dataclass, field

from annotator.operations.base import Call, Params, operation
from corpus.accounts.people import find_person, list_people
from corpus.labelling import rounds
from corpus.labelling.blindness import seen_in_round
from corpus.labelling.gold import gold_warnings
from corpus.labelling.members import labels_by_member
from corpus.labelling.practice import Score, practice_scores
from corpus.labelling.rounds import Round
from corpus.labelling.work_left import Pace, pace_of
from corpus.language import _
from corpus.workspace import Workspace


@dataclass(frozen=True)
class FollowedRound(Round):
    pace: Pace | None = None
    # Of a practice round, by name.
    scores: dict[str, Score] = field(default_factory=dict)


class WhichRounds(Params):
    only: int | None = None
    open_only: bool = False


@operation(role="adjudicator", reveals_labels=False)
def follow_rounds(call: Call, params: WhichRounds) -> list[FollowedRound]:
    """List the rounds, the oldest first, with their pace or their practice scores."""
    workspace = call.workspace
    return [
        FollowedRound(**asdict(one), pace=pace_of(workspace, one), scores=_scores(workspace, one))
        for one in rounds.list_rounds(workspace, **params.model_dump())
    ]


def _scores(workspace: Workspace, one: Round) -> dict[str, Score]:
    if not one.practice:
        return {}
    with workspace.read() as connection:
        scores = practice_scores(connection, one.id)
    ids = {person.name: person.id for person in list_people(workspace)}
    return {name: scores.get(ids[name], Score()) for name in labels_by_member(workspace, one.id)}


def round_warnings(workspace: Workspace, round_id: int) -> list[str]:
    """Say what keeps an open round's members from getting the pairs that it has for them."""
    members = list(labels_by_member(workspace, round_id))
    return [
        *gold_warnings(workspace, round_id),
        *sighting_warnings(workspace, round_id, members),
    ]


def sighting_warnings(workspace: Workspace, round_id: int, names: list[str]) -> list[str]:
    seen = seen_in_round(workspace, round_id) if names else {}
    return [
        _(
            "{name} has seen the labels of some of this round's pairs ({count:,}) or was asked to "
            "edit them, and will not be given those.",
            name=person.name,
            count=seen[person.id],
        )
        for person in list_people(workspace)
        if person.id in seen and person.name in names
    ]


class NewMembers(Params):
    round: int
    people: list[str]


@operation(role="administrator", reveals_labels=False)
def add_to_round(call: Call, params: NewMembers) -> None:
    """Add people to an open round."""
    ids = [find_person(call.workspace, name).id for name in params.people]
    rounds.add_members(call.workspace, params.round, ids)
