"""Running the search for as long as the user allows. Every step is stored when it ends."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np
from filelock import Timeout

from corpus.compute.isolation import map_skipping_failures, set_aside_warnings
from corpus.compute.parallel import chunked
from corpus.language import _
from corpus.pairs.bands import is_hard_paraphrase
from corpus.records import Pair, Progress, no_progress
from corpus.workspace import Workspace
from model.base import HARMLESS_PAIR
from model.entailment.reader import Reader, Verdict
from model.llm.failures import CapReached
from model.neural.encoding import get_encoder_ready
from model.search.candidates import Candidates, load_candidates
from model.search.examining import VectorScore, score_by_vectors, store_readings
from model.search.queues import Queue, Schedule
from model.search.ranking import Ranker
from model.search.readers import reader_for
from model.search.readiness import newest_pair, search_lock
from model.search.settings import SearchSettings

# A score by vectors costs a tenth of a reading.
SCORED_PER_READING = 2.5
# The ranker learns between cycles. They start small, so that the first finds come soon.
_FIRST_CYCLE, _LONGEST_CYCLE = 32, 256
_SCORED_PER_STEP = 256
_SECONDS_PER_STEP = 8
_READINGS_RECALLED = 2000

Clock = Callable[[], float]
Result = TypeVar("Result")


@dataclass
class SearchRun:
    """How many pairs a run compared by vectors, read, and found to be hard paraphrases."""

    encoded: int = 0
    checked: int = 0
    seconds: float = 0.0
    found: int = 0
    newest_pair: int = 0
    warnings: list[str] = field(default_factory=list)
    # The ids of the pairs on which the rules or a model failed.
    set_aside: list[int] = field(default_factory=list)


def run_search(
    workspace: Workspace,
    *,
    seconds: float,
    spent: float = 0,
    progress: Progress = no_progress,
    clock: Clock = time.monotonic,
) -> SearchRun:
    """Search until `seconds` are used, of which an interrupted run has `spent` some already.

    Waiting for another search, downloading and loading use none of them.
    """
    settings = SearchSettings.load(workspace)
    reader, run = reader_for(workspace), SearchRun(newest_pair=newest_pair(workspace))

    def report(stage: str) -> None:
        progress(stage, round(min(clock() - start, seconds)), round(seconds))

    def time_left() -> float:
        return start + seconds - clock()

    def report_pause(stage: str) -> None:
        # A job's progress is also its record of the time spent, should it be interrupted again.
        progress(stage, *((round(spent), round(seconds)) if spent else (0, 0)))

    with _turn_to_search(workspace, report_pause):
        start = clock() - spent
        report(_("Ranking the candidates by their words, seconds"))
        candidates = load_candidates(workspace, reader.name)
        run.set_aside += candidates.set_aside
        if np.isnan(candidates.meaning).any():
            schedule, paused = Schedule(candidates), clock()
            report_pause(_("Loading the sentence encoder"))
            get_encoder_ready(settings.encoder, progress)
            report_pause(_("Loading the model that reads pairs"))
            reader.get_ready(progress)
            start += clock() - paused
            search = _Search(
                workspace, candidates, settings.encoder, reader, run, report, time_left
            )
            try:
                search.read(np.flatnonzero(candidates.disputed).tolist(), thoroughly=True)
                search.follow(schedule)
            except CapReached as cap:
                run.warnings.append(str(cap))
    run.warnings += [*reader.warnings(), *set_aside_warnings(run.set_aside)]
    run.seconds = round(clock() - start, 1)
    return run


def _turn_to_search(
    workspace: Workspace, report: Callable[[str], None]
) -> AbstractContextManager[object]:
    while True:
        with suppress(Timeout):
            return search_lock(workspace).acquire(timeout=1)
        report(_("Waiting for another search to end"))


class _Search:
    """The state of one run. Pairs are named by their position in `candidates`."""

    def __init__(
        self,
        workspace: Workspace,
        candidates: Candidates,
        encoder: str,
        reader: Reader,
        run: SearchRun,
        report: Callable[[str], None],
        seconds_left: Clock,
    ) -> None:
        self._workspace, self._candidates, self._encoder = workspace, candidates, encoder
        self._reader, self._report, self._seconds_left = reader, report, seconds_left
        self._scores: dict[int, VectorScore] = {}
        self._failed: set[int] = set()
        self._ranker, self._step, self._pace = Ranker(), 2, 0.0
        self._run = run

    def follow(self, schedule: Schedule) -> None:
        """Shortlist, rank and read pairs in cycles, until the time is up or none is left."""
        earlier = np.flatnonzero(~np.isnan(self._candidates.meaning))[-_READINGS_RECALLED:].tolist()
        if self._score(earlier):
            for index in filter(self._scores.__contains__, earlier):
                self._teach(index)
        size = _FIRST_CYCLE
        while self._seconds_left() > 0 and (turns := schedule.turns(size)):
            wanted = Counter(turns)
            for queue, count in wanted.items():
                queue.fill_shortlist(
                    round(SCORED_PER_READING * (queue.taken + count)) - queue.taken
                )
            if not self._score([index for queue in wanted for index in queue.shortlist]):
                return
            self._ranker.refit()
            chosen = {queue: iter(self._best(queue, count)) for queue, count in wanted.items()}
            self.read([index for queue in turns for index in islice(chosen[queue], 1)])
            # A cycle is scored by vectors first, so its readings should fit in the time left.
            fitting = int(0.8 * self._pace * self._seconds_left())
            size = max(_FIRST_CYCLE // 4, min(2 * size, _LONGEST_CYCLE, fitting))

    def _best(self, queue: Queue, count: int) -> list[int]:
        for index in self._failed.intersection(queue.shortlist):
            del queue.shortlist[index]
        if not (listed := list(queue.shortlist)):
            return []
        scores = [self._scores[index] for index in listed]
        topics = self._candidates.topic[listed].tolist()
        return queue.take(count, self._ranker.probabilities(scores, topics))

    def read(self, indices: Sequence[int], *, thoroughly: bool = False) -> None:
        """Read the unread pairs among these, in steps that suit this machine, while time lasts."""
        candidates, stage = self._candidates, _("Checking entailment, seconds")
        read = partial(
            self._reader.read, thoroughly=thoroughly, progress=lambda *_inner: self._report(stage)
        )
        unread = [index for index in dict.fromkeys(indices) if np.isnan(candidates.meaning[index])]
        while (
            unread
            and self._score(some := unread[: self._step])
            and (left := self._seconds_left()) > 0
        ):
            del unread[: len(some)]
            self._report(stage)
            self._record({n: one for n, one in self._try_on(read, some).items() if one})
            self._run.checked += len(some)
            self._pace = len(some) / max(left - (left := self._seconds_left()), 1e-3)
            self._step = max(2, min(2 * self._step, int(self._pace * min(_SECONDS_PER_STEP, left))))

    def _record(self, verdicts: dict[int, Verdict]) -> None:
        candidates, found = self._candidates, {}
        for index, verdict in verdicts.items():
            reading = self._scores[index].reading.with_verdict(verdict, self._reader)
            found[int(candidates.ids[index])], candidates.meaning[index] = reading, verdict.meaning
            is_paraphrase = verdict.meaning >= 0.5
            self._run.found += bool(is_hard_paraphrase(candidates.wor[index], is_paraphrase))
            self._teach(index)
        store_readings(self._workspace, found)

    def _score(self, indices: Sequence[int]) -> bool:
        """Score by vectors the pairs that have no score yet, and say whether the time sufficed."""
        stage = _("Comparing sentence vectors, seconds")
        score = partial(
            score_by_vectors, encoder=self._encoder, progress=lambda *_inner: self._report(stage)
        )
        unseen = [index for index in dict.fromkeys(indices) if index not in self._scores]
        for some in chunked(unseen, _SCORED_PER_STEP):
            if self._seconds_left() <= 0:
                return False
            scores = self._try_on(score, some)
            self._scores |= scores
            found = {int(self._candidates.ids[n]): one.reading for n, one in scores.items()}
            self._run.encoded += store_readings(self._workspace, found)
        return True

    def _try_on(
        self, work: Callable[[Sequence[Pair]], Sequence[Result]], indices: Sequence[int]
    ) -> dict[int, Result]:
        """Do the work on these pairs, and set aside those on which it fails."""
        pairs = {n: self._candidates.pair(n) for n in indices if n not in self._failed}
        results, failed = map_skipping_failures(work, pairs, control=HARMLESS_PAIR)
        self._failed.update(failed)
        self._run.set_aside += self._candidates.ids[failed].tolist()
        return results

    def _teach(self, index: int) -> None:
        # Which pairs are disputed depends on people's labels, so those teach nothing.
        if not self._candidates.disputed[index]:
            topic, meaning = self._candidates.topic[index], self._candidates.meaning[index]
            self._ranker.teach(self._scores[index], int(topic), float(meaning))
