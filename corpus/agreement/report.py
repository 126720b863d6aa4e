"""Agreement in the workspace: between each two people, overall, and broken down."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.accounts.people import Person, list_people
from corpus.agreement.labellers import Labeller, list_labellers
from corpus.agreement.recheck import Recheck, rechecks
from corpus.agreement.relations import RelationAgreement, relation_agreement
from corpus.agreement.statistics import Agreement, counts_by_item, krippendorffs_alpha, measure
from corpus.agreement.vote_pairs import SELECTIONS, blind_votes, pair_votes
from corpus.labelling.blindness import Disclosure
from corpus.labelling.rounds import list_rounds
from corpus.pairs.bands import BAND_NAMES
from corpus.workspace import Workspace

MOST_PERIODS = 30
_DAY = 86_400
_VIETNAM = 7 * 3600


@dataclass(frozen=True)
class Between:
    annotators: tuple[str, str]
    agreement: Agreement


class AgreementReport:
    """The agreement at one moment. Each figure is worked out when it is asked for."""

    def __init__(self, workspace: Workspace, round_id: int | None = None) -> None:
        self._workspace, self._round_id = workspace, round_id
        self._votes = blind_votes(workspace, round_id)
        self._vote_pairs = pair_votes(self._votes)
        self._names = {person.id: person.name for person in list_people(workspace)}

    @property
    def labels(self) -> int:
        return len(self._votes)

    def overall(self) -> Agreement:
        """Measure the agreement of everyone, by adding up the tables of each two people."""
        together = self._by(np.zeros(len(self._vote_pairs.first), np.int64))
        return together.get(0) or measure([[0, 0], [0, 0]])

    def between(self, *, most: int | None = None) -> list[Between]:
        """Compare each two people who share a pair. `most` keeps those who share the most."""
        first, second = self._vote_pairs.both("person_id")
        tables = list(self._vote_pairs.tables(first << 32 | second))
        kept = sorted(tables, key=lambda found: -found[2])[:most]
        return [
            Between((self._names[key >> 32], self._names[key & 0xFFFFFFFF]), measure(table))
            for key, table, _items in sorted(kept, key=lambda found: found[0])
        ]

    def only_two(self) -> tuple[str, str] | None:
        """Return their names, if the same two people labelled all the shared pairs."""
        people = self._vote_pairs.both("person_id")
        if not people.size or (people != people[:, :1]).any():
            return None
        return self._names[people[0, 0]], self._names[people[1, 0]]

    def alpha(self) -> float | None:
        return krippendorffs_alpha(counts_by_item(self._votes["pair_id"], self._votes["label"], 2))

    def by_round(self) -> dict[str, Agreement]:
        """Break the agreement down by the round of each two labels' later one."""
        names = {one.id: one.name for one in list_rounds(self._workspace)}
        later = self._vote_pairs.both("round_id").max(axis=0)
        return {names[key]: found for key, found in self._by(later).items()}

    def by_guideline(self) -> dict[str, Agreement]:
        """Break the agreement down by version. Imported labels have none, and are left out."""
        first, second = self._vote_pairs.both("guideline")
        shared = self._by(np.where(first == second, first, -1))
        return {str(key): found for key, found in shared.items() if key}

    def by_selection(self) -> dict[str, Agreement]:
        found = self._by(self._vote_pairs.both("selection").min(axis=0))
        return {SELECTIONS[key]: agreement for key, agreement in found.items()}

    def by_overlap(self) -> dict[str, Agreement]:
        found = self._by(self._vote_pairs.both("band")[0])
        return {BAND_NAMES[key]: agreement for key, agreement in found.items()}

    def by_day(self) -> dict[str, Agreement]:
        """Break it down by the second label's day in Vietnam, or by several days if many."""
        days = (self._vote_pairs.both("at").max(axis=0) + _VIETNAM) // _DAY
        worked, which = np.unique(days, return_inverse=True)
        step = len(worked) // MOST_PERIODS + 1
        return {
            datetime.fromtimestamp(day * _DAY, UTC).date().isoformat(): agreement
            for day, agreement in self._by(worked[which // step * step]).items()
        }

    def labellers(self) -> list[Labeller]:
        votes = self._votes
        own = votes if self._round_id is None else votes[votes["round_id"] == self._round_id]
        return list_labellers(self._workspace, own, self._round_id)

    def relations(self) -> RelationAgreement:
        return relation_agreement(self._votes)

    def rechecks(self) -> list[Recheck]:
        return rechecks(self._workspace, self._round_id)

    def as_json(self, viewer: Person | None = None) -> dict[str, Any]:
        """Return every figure. The confusions name only pairs that `viewer` may be shown."""
        relations, shown = asdict(self.relations()), Disclosure(self._workspace, viewer)
        for confusion in relations["confusions"]:
            confusion["pairs"] = [id_ for (id_,) in shown.rows(zip(confusion["pairs"]))]
        rechecked = self.rechecks()
        breakdowns = (self.by_round, self.by_guideline, self.by_selection, self.by_overlap)
        return {
            "pairs": [
                {"annotators": list(two.annotators), **asdict(two.agreement)}
                for two in self.between()
            ],
            "alpha": self.alpha(),
            "overall": asdict(self.overall()),
            **{
                by.__name__: {key: asdict(found) for key, found in by().items()}
                for by in (*breakdowns, self.by_day)
            },
            "people": [asdict(labeller) for labeller in self.labellers()],
            "relations": relations,
            "recheck": asdict(next(iter(rechecked), Recheck())),
            "rechecks": list(map(asdict, rechecked)),
        }

    def _by(self, keys: NDArray[np.int64]) -> dict[int, Agreement]:
        """Group the vote pairs by their keys and measure each group. A negative key is left out."""
        tables = self._vote_pairs.tables(keys)
        return {key: measure(table, items=items) for key, table, items in tables if key >= 0}
