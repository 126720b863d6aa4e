"""What a file adds to what is stored. A dry run stops here."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import Connection

from corpus.compute.parallel import chunked
from corpus.formats.mapping.answers import Answer
from corpus.formats.mapping.notes import ColumnUse
from corpus.imports.ambiguous_names import AmbiguousNames
from corpus.imports.claims import Claim, Labels, labels_after
from corpus.imports.incoming import Entry, Incoming
from corpus.imports.stored import PAIRS_AT_ONCE, StoredLabels, stored_pairs, without_taken_down
from corpus.labelling.votes import free_slots
from corpus.language import N_
from corpus.pairs.storing import StoredPair
from corpus.workspace import Workspace
from vietnamese.spelling import fold

LABELS_PER_PAIR = 2

Placed = Sequence[tuple[StoredPair, Entry]]


@dataclass(slots=True)
class Imported:
    """The report of an import.

    `stored` counts the pairs that are new or gained a label or, in an import of labels, the labels.
    """

    rows: int
    dropped: dict[str, int]
    warnings: list[str]
    stored: int = 0
    new_pairs: int = 0
    labels: int = 0
    conflicts: int = 0
    withheld: int = 0
    annotators: list[str] = field(default_factory=list)
    round: str | None = None
    dry_run: bool = False
    file: str = ""
    # The pairs whose final label from an earlier import was replaced.
    corrected: int = 0
    columns: list[ColumnUse] = field(default_factory=list)
    label_words: dict[str, int | None] = field(default_factory=dict)
    # The base corpus that the labelled pairs belong to.
    base: str | None = None
    # The labels of nobody in particular that were stored. `labels` counts the annotators' own.
    final_labels: int = 0


class NewVote(NamedTuple):
    pair_id: int
    name_key: str
    answer: Answer
    # None revises a label from an earlier import.
    slot: int | None
    needed: int


@dataclass(slots=True)
class Changes:
    """What must be written for some pairs. Relations are in each pair's stored order."""

    claims: list[Claim] = field(default_factory=list)
    labels: list[tuple[int, Answer]] = field(default_factory=list)
    # All the imported labels of each pair for which adding one is not enough.
    relabelled: dict[int, Labels] = field(default_factory=dict)
    votes: list[NewVote] = field(default_factory=list)
    rulings: list[tuple[int, Answer]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.labels) + len(self.relabelled) + len(self.votes) + len(self.rulings)


class Comparison:
    """Works out the changes some pairs at a time, and keeps the count.

    With `replaces`, a label corrects the labels of earlier imports, where it would dispute them.
    """

    def __init__(self, incoming: Incoming, *, replaces: bool = False, base: str = "") -> None:
        self._incoming, self._replaces = incoming, replaces
        notes, self._dropped = incoming.notes, incoming.notes.dropped
        self._result = Imported(len(incoming.spool), {}, notes.warnings, file=incoming.source)
        self._result.base = base or None
        self._result.annotators = list(incoming.names.values())
        self._result.columns, self._result.label_words = notes.columns, notes.label_words
        self._stored, self._changes = StoredLabels(None, []), Changes()
        self._ambiguous: AmbiguousNames | None = None
        # The pairs that the column `corpus` of Sánh's own export puts in each base corpus.
        self.listed_bases: dict[str, list[int]] = {}

    def changes(self, connection: Connection | None, placed: Placed) -> Changes:
        self._ambiguous = self._ambiguous or AmbiguousNames(connection, self._incoming)
        known = [pair.id for pair, _entry in placed if not pair.is_new]
        self._stored, self._changes = StoredLabels(connection, known), Changes()
        changes, result = self._changes, self._result
        for pair, entry in placed:
            before, claims = len(changes), len(changes.claims)
            self._compare(pair.id, entry.turned() if pair.swapped else entry)
            if len(changes.claims) == claims:
                changes.claims.append(Claim(pair.id, "pair"))
            if entry.labels and not result.base and (name := entry.base):
                self.listed_bases.setdefault(name, []).append(pair.id)
            result.new_pairs += pair.is_new or pair.was_undone
            result.withheld += pair.joins_two_splits
            if not self._incoming.as_votes:
                adds = pair.is_new or pair.was_undone or len(changes) > before
                result.stored += adds
                self._dropped["already_stored"] += not adds
        result.labels += len(changes.votes)
        result.final_labels += len(changes) - len(changes.votes)
        return changes

    def result(self) -> Imported:
        self._result.dropped = dict(+self._dropped)
        if self._incoming.as_votes:
            self._result.stored = self._result.labels
        for name, pair_ids in self.listed_bases.items():
            message = N_(
                "The column corpus puts {count:,} {count:pair|pairs} in the base corpus {name}. To "
                "have only new pairs, undo this import and leave that column out with --ignore."
            )
            self._incoming.notes.warn(message, count=len(pair_ids), name=name)
        return self._result

    def _compare(self, pair_id: int, entry: Entry) -> None:
        cast = self._stored.votes.get(pair_id, {})
        # The same people's labels again are a new version of the same sheet.
        is_revision = not cast.keys().isdisjoint(entry.votes)
        if entry.votes:
            self._compare_votes(pair_id, entry)
        labels = list(entry.labels.values())
        if entry.settled and self._needs_ruling(pair_id, entry, entry.settled):
            self._compare_ruling(pair_id, entry, entry.settled)
        elif entry.settled:
            labels = [entry.settled]
        elif self._replaces and len(labels) == 1 and self._needs_ruling(pair_id, entry, labels[0]):
            self._compare_ruling(pair_id, entry, labels.pop())
        elif self._incoming.one_vote_is_final and cast.keys() <= entry.votes.keys():
            labels = labels or ([] if entry.row.waits else list(entry.votes.values()))
        if labels:
            self._compare_labels(pair_id, entry, labels, replaces=self._replaces or is_revision)

    def _compare_labels(
        self, pair_id: int, entry: Entry, answers: list[Answer], *, replaces: bool
    ) -> None:
        changes, final = self._changes, self._stored.final.get(pair_id)
        now = before = self._stored.imported.get(pair_id, {})
        for position, answer in enumerate(answers):
            claim = Claim(pair_id, "label", answer, replaces=replaces and not position)
            changes.claims.append(claim)
            now = labels_after(now, answer, replaces=claim.replaces)
        if self._contradicts_base(pair_id, answers, replaces=replaces):
            message = N_("{place}: the base corpus keeps its published label for this pair.")
            self._conflict(entry, message)
            return
        if now == before or (not before and final is not None and answers == [Answer(final)]):
            return
        if before.items() <= now.items():
            changes.labels += [(pair_id, now[label]) for label in now if label not in before]
        else:
            changes.relabelled[pair_id] = now
        self._result.corrected += not before.keys() <= now.keys()
        if not (added := now.keys() - before.keys()):
            return
        if final is not None and added != {final} and pair_id in self._stored.decided_by_people:
            if not entry.votes:
                message = N_("{place}: the workspace has the other label for this pair.")
                self._conflict(entry, message)
        elif before and len(now) > 1:
            message = N_(
                "{place}: an earlier import gave this pair the other label, so it waits for an "
                "adjudicator. If this file corrects that one, import it again with --replace."
            )
            self._conflict(entry, message)
        else:
            self._result.conflicts += len(now) > 1

    def _contradicts_base(self, pair_id: int, answers: list[Answer], *, replaces: bool) -> bool:
        """Say whether a label is not the published one, which only its own corpus can correct."""
        if pair_id not in self._stored.published:
            return False
        corpus, label = self._stored.published[pair_id]
        corrects = replaces and fold(corpus) == fold(self._result.base or "")
        return not corrects and any(answer.label != label for answer in answers)

    def _needs_ruling(self, pair_id: int, entry: Entry, settled: Answer) -> bool:
        """Say whether the label must overrule imported votes, or an earlier ruling."""
        cast = self._stored.votes.get(pair_id, {})
        votes = {key: vote.answer for key, vote in cast.items() if vote.is_imported} | entry.votes
        ruled = pair_id in self._stored.rulings
        return ruled or any(not settled.adds_nothing_to(vote) for vote in votes.values())

    def _compare_ruling(self, pair_id: int, entry: Entry, settled: Answer) -> None:
        earlier = self._stored.rulings.get(pair_id)
        if earlier and not earlier.is_imported:
            if earlier.answer.label != settled.label:
                message = N_(
                    "{place}: an adjudicator decided otherwise in the app, and that stands."
                )
                self._conflict(entry, message)
            return
        self._changes.claims.append(Claim(pair_id, "ruling", settled))
        if not (earlier and settled.adds_nothing_to(earlier.answer)):
            self._changes.rulings.append((pair_id, settled))
            self._result.corrected += self._stored.final.get(pair_id) == 1 - settled.label

    def _compare_votes(self, pair_id: int, entry: Entry) -> None:
        cast = self._stored.votes.get(pair_id, {})
        needed = self._stored.asked.get(pair_id) or max(LABELS_PER_PAIR, len({*cast, *entry.votes}))
        free = free_slots(needed, (vote.slot for vote in cast.values()))
        for key, answer in entry.votes.items():
            earlier = cast.get(key)
            if earlier and answer.adds_nothing_to(earlier.answer):
                self._dropped["already_stored"] += self._incoming.as_votes
            elif earlier and not earlier.is_imported:
                self._dropped["labelled_in_the_app"] += 1
                continue
            elif earlier or free:
                if self._ambiguous and not self._replaces:
                    self._ambiguous.check_label(key, is_a_change=bool(earlier))
                slot = None if earlier else free.pop(0)
                self._changes.votes.append(NewVote(pair_id, key, answer, slot, needed))
            else:
                self._dropped["pair_has_its_labels"] += 1
                continue
            self._changes.claims.append(Claim(pair_id, "vote", answer, key))

    def _conflict(self, entry: Entry, message: str) -> None:
        self._result.conflicts += 1
        self._incoming.notes.warn(message, place=self._incoming.place(entry.row))


def dry_run(
    workspace: Workspace | None, incoming: Incoming, *, replaces: bool = False, base: str = ""
) -> Imported:
    """Return what importing would report, except `withheld`, which depends on the splits drawn."""
    comparison = Comparison(incoming, replaces=replaces, base=base)
    for entries in chunked(without_taken_down(workspace, incoming), PAIRS_AT_ONCE):
        with workspace.read() if workspace else nullcontext() as connection:
            placed = list(zip(stored_pairs(connection, entries), entries, strict=True))
            comparison.changes(connection, placed)
    return replace(comparison.result(), dry_run=True)
