"""The corpus against its target, and the step that the lead should take next."""

import datetime
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from filelock import FileLock

from annotator.operations.base import Call, Params, operation
from annotator.operations.jobs import start_job
from annotator.operations.rounds import OpenedRound, close_round, open_round
from corpus.accounts.people import Person, list_people
from corpus.adjudication.piles import waiting_pairs
from corpus.errors import UserError
from corpus.forecast.counts import labelling_state, last_crawl, read_counts
from corpus.forecast.estimate import Forecast, estimate
from corpus.forecast.hardness import measure_hardness
from corpus.forecast.steps import Situation, Step, StepName, next_step, round_size
from corpus.forecast.target import Target
from corpus.forecast.writing_plan import SHARES, writing_plan
from corpus.labelling.blindness import is_blind
from corpus.labelling.members import AWAY_SECONDS, labels_by_member, next_team
from corpus.labelling.practice import yet_to_pass
from corpus.labelling.rounds import Round, list_rounds
from corpus.labelling.work_left import DAY, Pace, pace_of
from corpus.language import _
from corpus.releases.shelf import is_released
from corpus.workspace import Workspace
from corpus.workspace.jobs import UNFINISHED, list_jobs
from corpus.writing.prompts import choose_prompts
from crawler.articles.overview import count_pairs
from crawler.mining.reading import has_unmined_articles
from model.search.findings import count_unused_finds, searched
from model.search.readiness import available_cosines
from model.selection.filling import can_fill_a_round

COLLECTING = ("crawl", "demo", "import_articles", "import_pages", "mine")
HOURS_BETWEEN_CRAWLS = 6
MOST_ARTICLES_A_CRAWL = 2000
# The first round opens once the search has found so many hard paraphrases, or has stopped.
FIRST_FINDS, MINUTES_FOR_FIRST_FINDS = 60, 60
# The longest wait for writing rounds that are not even half done.
DAYS_FOR_WRITING = 14
_NO_SEARCH_SINCE = "no-search-since.txt"


@dataclass(frozen=True)
class Outlook(Forecast):
    next: Step


@operation(role="administrator", reveals_labels=True)
def forecast(call: Call, params: Params) -> Outlook:
    """Compare the corpus with its target, and say what remains and what to do next."""
    found = _forecast(call.workspace)
    return Outlook(**vars(found), next=next_step(_situation(call, found)))


@operation(role="administrator", reveals_labels=False)
def set_target(call: Call, params: Target) -> Target:
    """Change those parts of the target that are given."""
    workspace = call.created_workspace()
    target = Target.load(workspace).model_copy(update=params.model_dump(exclude_unset=True))
    target.save(workspace)
    return target


class SuggestParams(Params):
    without_search: bool = False


@operation(role="administrator", reveals_labels=False)
def go_on_without_search(call: Call, params: Params) -> None:
    """Stop suggesting the search until the next labelling round has been opened."""
    (call.workspace.home / _NO_SEARCH_SINCE).write_text(str(time.time()), encoding="utf-8")


@operation(role="administrator", reveals_labels=False)
def stop_waiting(call: Call, params: Params) -> None:
    """Close the open rounds as they are, if the suggested step offers that."""
    with FileLock(call.workspace.home / "step.lock"):
        if (step := suggest_step(call).next).may_close:
            for one in list_rounds(call.workspace, open_only=True):
                if one.kind == ("writing" if step.step == "write" else "regular"):
                    close_round(call, {"round": one.id})


@dataclass(frozen=True)
class Suggestion:
    next: Step
    # None for a lead who labels in an open round, since it moves with the others' answers.
    forecast: Forecast | None


@operation(role="administrator", reveals_labels=False)
def suggest_step(call: Call, params: SuggestParams) -> Suggestion:
    """Say what to do next, in a way that tells a lead who labels nothing of anyone's answers."""
    blind = call.person and is_blind(call.workspace, call.person)
    found = None if blind else _forecast(call.workspace)
    situation = _situation(call, found)
    if params.without_search:
        situation = replace(situation, search="settled")
    return Suggestion(next_step(situation), found)


class TakeParams(SuggestParams):
    step: StepName


@operation(role="administrator", reveals_labels=False)
def take_step(call: Call, params: TakeParams) -> list[OpenedRound]:
    """Take the suggested step, and return any rounds that it opened. Pressing twice is safe."""
    with FileLock(call.workspace.home / "step.lock"):
        suggested = suggest_step(call, {"without_search": params.without_search})
        if suggested.next.step != params.step or suggested.next.under_way:
            return []
        if params.step == "crawl":
            start_job(call, "crawl", {"limit": MOST_ARTICLES_A_CRAWL})
        elif params.step in ("mine", "search"):
            start_job(call, "mine" if params.step == "mine" else "funnel")
        elif params.step == "practise":
            return [open_round(call, {"practice": True, "practice_set": "shipped"})]
        elif params.step in ("close", "write", "round"):
            return _next_rounds(call, params.step, round_size(suggested.forecast))
        return []


@operation(role="administrator", reveals_labels=False)
def open_suggested_rounds(call: Call, params: Params) -> list[OpenedRound]:
    """Take the suggested step if it is to open rounds, with or without a search before them."""
    step = suggest_step(call, {"without_search": True}).next
    if step.step not in ("practise", "round", "write") or step.under_way:
        instead = f"{step.title}. {step.why}"
        raise UserError(_("It is not time for a new round. {why}", why=instead))
    return take_step(call, {"step": step.step, "without_search": True})


def _next_rounds(call: Call, step: StepName, size: int) -> list[OpenedRound]:
    """Close the finished rounds, and open the next for the same people as the last."""
    rounds = list_rounds(call.workspace)
    last = _last_regular(rounds)
    options: dict[str, Any] = {}
    writers = _writers(call.workspace, last) if last else []
    if last:
        options = {"labels_per_pair": last.labels_per_pair, "relations": last.relations}
        options["people"] = None if last.everyone else _team(call.workspace)
    for one in rounds:
        # A practice round stays open for newcomers, unless it is what keeps the lead blind.
        # So does a recheck that is under way, which holds nobody else up.
        goes_on = one.practice or (one.recheck and one.done < one.size)
        stays = goes_on and not (step == "close" and _is_member(call, one))
        if one.is_open and not stays:
            close_round(call, {"round": one.id})
    if step == "close":
        return []
    opened = []
    for kind, count in writing_plan(call.workspace, size).items() if step == "write" else ():
        task = {"write": kind, "size": count, "people": writers}
        # One kind may have nothing left to rewrite while another has.
        with suppress(UserError):
            opened.append(open_round(call, options | task))
    return opened or [open_round(call, options | {"size": size})]


def _forecast(workspace: Workspace) -> Forecast:
    today = datetime.datetime.now().astimezone().date()
    # A page must not wait for the encoder. Retraining and the audit leave their vectors behind.
    hardness = measure_hardness(workspace, available_cosines(workspace, encode=False))
    counts = read_counts(workspace)
    counts = replace(counts, shortcut_auc=hardness.auc, cosine_tried=hardness.with_cosines)
    return estimate(Target.load(workspace), counts, today=today)


def _situation(call: Call, found: Forecast | None) -> Situation:
    """Without a forecast, the caller is labelling, and nothing that depends on a label is read."""
    workspace = call.workspace
    rounds = list_rounds(workspace)
    worked = [one for one in rounds if one.kind == "regular" or one.writing]
    last = _last_regular(rounds)
    crawls = [job.created_at for job in list_jobs(workspace, kinds=["crawl"], limit=1)]
    crawled_at = max([last_crawl(workspace), *crawls])
    has_candidates = can_fill_a_round(workspace)
    paces = {one: pace for one in worked if (pace := pace_of(workspace, one)) and pace.labels_left}
    labelling = [pace for one, pace in paces.items() if not one.writing]
    lacking = max(0, last.labels_per_pair - len(_team(workspace))) if last else 0
    own = [one for one in rounds if one.is_open and not one.practice and _is_member(call, one)]
    lately = time.time() - AWAY_SECONDS
    rechecks = any(one.recheck and one.done < one.size and one.opened_at > lately for one in own)
    situation = Situation(
        pairs=count_pairs(workspace),
        has_candidates=has_candidates,
        has_unmined_articles=has_unmined_articles(workspace),
        is_collecting=bool(list_jobs(workspace, kinds=COLLECTING, states=UNFINISHED, limit=1)),
        crawled_lately=crawled_at > time.time() - 3600 * HOURS_BETWEEN_CRAWLS,
        search=_search_state(workspace, since=last.opened_at if last else 0),
        annotators=sum(one.role == "annotator" for one in _joined(workspace)),
        practised=any(one.practice for one in rounds),
        unpractised=[] if last else yet_to_pass(workspace),
        had_a_round=last is not None,
        labelling="busy" if rechecks else labelling_state(workspace),
        is_writing=_waits_for_writers(
            [one for one in rounds if one.writing and one.is_open], paces
        ),
        waiting_for=sorted({name for pace in labelling for name in pace.waiting_for}),
        people_lacking=max((pace.people_lacking for pace in labelling), default=lacking),
        writers=_writers(workspace, last) if last else [],
        has_sentences_to_rewrite=has_candidates or not last or _can_rewrite(workspace),
        wrote_last=bool(worked) and worked[-1].writing,
        must_close=found is None and bool(own),
    )
    if found is None:
        return situation
    return replace(
        situation, forecast=found, to_settle=_to_settle(call), is_released=is_released(workspace)
    )


def _search_state(workspace: Workspace, *, since: float) -> Any:
    """A search that failed or was turned down is suggested again only after the next round."""
    jobs = [j for j in list_jobs(workspace, kinds=["funnel"], limit=1) if j.created_at > since]
    patience = time.time() - 60 * MINUTES_FOR_FIRST_FINDS
    if any(job.person_id and not job.finished and job.created_at > patience for job in jobs):
        return "warming_up" if count_unused_finds(workspace) < FIRST_FINDS else "settled"
    declined = workspace.home / _NO_SEARCH_SINCE
    is_declined = declined.exists() and float(declined.read_text(encoding="utf-8") or 0) > since
    return "settled" if jobs or is_declined or searched(workspace) else "not_started"


def _waits_for_writers(writing: list[Round], paces: dict[Round, Pace]) -> bool:
    """Writers may stay away, so even work that can be done is not waited for for ever."""
    done = sum(one.done for one in writing)
    left = sum(paces[one].labels_left for one in writing if one in paces)
    patience = AWAY_SECONDS if done >= left else DAYS_FOR_WRITING * DAY
    return left > 0 and writing[-1].opened_at > time.time() - patience


def _can_rewrite(workspace: Workspace) -> bool:
    with workspace.read() as connection:
        return any(choose_prompts(connection, kind, 1) for kind in SHARES)


def _to_settle(call: Call) -> int:
    """Count the pairs that the lead may decide, which are not those that they wrote."""
    able = [call.person] if call.person else _joined(call.workspace)
    ids = [person.id for person in able if person.can("adjudicator")] or [0]  # 0 is nobody
    return len({pair for id_ in ids for pair in waiting_pairs(call.workspace, id_, "unsettled")})


def _last_regular(rounds: list[Round]) -> Round | None:
    return next((one for one in reversed(rounds) if one.kind == "regular"), None)


def _joined(workspace: Workspace) -> list[Person]:
    return [one for one in list_people(workspace) if one.active and one.has_password]


def _team(workspace: Workspace) -> list[str]:
    with workspace.read() as connection:
        return list(next_team(connection).values())


def _is_member(call: Call, one: Round) -> bool:
    return call.person is not None and call.person.name in labels_by_member(call.workspace, one.id)


def _writers(workspace: Workspace, last: Round) -> list[str]:
    """Return the annotators if they can label for each other, or else everyone else."""
    team = _team(workspace)
    if len(team) >= max(2, last.labels_per_pair):
        return team
    return [person.name for person in _joined(workspace) if person.name not in team]
