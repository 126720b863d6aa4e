"""The corpus against its target, and the step that the lead should take next."""

import datetime
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from filelock import FileLock

from annotator.operations.base import Call, Params, operation
from annotator.operations.jobs import start_job
from annotator.operations.rounds import close_round, open_round
from corpus.accounts.people import list_people
from corpus.adjudication.piles import waiting_pairs
from corpus.errors import UserError
from corpus.forecast.counts import has_labelling_left, read_counts
from corpus.forecast.estimate import Forecast, estimate
from corpus.forecast.steps import Situation, Step, StepName, next_step, round_size
from corpus.forecast.target import Target
from corpus.labelling.blindness import is_blind
from corpus.labelling.members import AWAY_SECONDS, labels_by_member
from corpus.labelling.rounds import Round, list_rounds
from corpus.releases.shelf import list_releases
from corpus.workspace import Workspace
from corpus.workspace.jobs import UNFINISHED, list_jobs
from crawler.articles.overview import count_pairs
from crawler.mining.reading import has_unmined_articles
from model.funnel.findings import search_stock, searched

COLLECTING = ("crawl", "demo", "import_articles", "import_pages", "mine")
HOURS_BETWEEN_CRAWLS = 6
MOST_ARTICLES_A_CRAWL = 2000
# The first round opens once the search has found so many hard paraphrases, or has stopped.
FIRST_FINDS = 60
# Shares of a round. As many keep the meaning as change it, or "was edited" would tell the label.
WRITING_SHARES = {"equalise": 0.125, "reword": 0.125, "twist": 0.25}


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
def take_step(call: Call, params: TakeParams) -> list[str]:
    """Take the suggested step and return any warnings. A second press finds it taken already."""
    with FileLock(call.workspace.home / "step.lock"):
        suggested = suggest_step(call, {"without_search": params.without_search})
        if suggested.next.step != params.step or suggested.next.under_way:
            return []
        if params.step == "crawl":
            start_job(call, "crawl", {"limit": MOST_ARTICLES_A_CRAWL})
        elif params.step in ("mine", "search"):
            start_job(call, "mine" if params.step == "mine" else "funnel")
        elif params.step == "practise":
            return open_round(call, {"practice": True, "practice_set": "shipped"}).warnings
        elif params.step in ("close", "write", "round"):
            return _next_rounds(call, params.step, round_size(suggested.forecast))
        return []


def _next_rounds(call: Call, step: StepName, size: int) -> list[str]:
    """Close the finished rounds, and open the next for the same people as the last."""
    rounds = list_rounds(call.workspace)
    last = _last_regular(rounds)
    options: dict[str, Any] = {}
    if last:
        options = {"labels_per_pair": last.labels_per_pair, "relations": last.relations}
        options["people"] = None if last.everyone else _members(call.workspace, last)
    for one in rounds:
        # A practice round stays open for newcomers, unless it is what keeps the lead blind.
        stays = one.practice and not (step == "close" and _is_member(call, one))
        if one.is_open and not stays:
            close_round(call, {"round": one.id})
    if step == "close":
        return []
    opened = []
    if step == "write" and last:
        writers = (
            options if _team_can_write(call.workspace, last) else {"people": [call.caller.name]}
        )
        for kind, share in WRITING_SHARES.items():
            # One kind may have nothing left to rewrite while another has.
            with suppress(UserError):
                opened.append(
                    open_round(call, writers | {"write": kind, "size": round(share * size)})
                )
    opened = opened or [open_round(call, options | {"size": size})]
    return list(dict.fromkeys(warning for one in opened for warning in one.warnings))


def _forecast(workspace: Workspace) -> Forecast:
    today = datetime.datetime.now().astimezone().date()
    return estimate(Target.load(workspace), read_counts(workspace), today=today)


def _situation(call: Call, found: Forecast | None) -> Situation:
    """Without a forecast, the caller is labelling, and nothing that depends on a label is read."""
    workspace, now = call.workspace, time.time()
    rounds = list_rounds(workspace)
    worked = [one for one in rounds if one.kind == "regular" or one.writing]
    last = _last_regular(rounds)
    crawls = list_jobs(workspace, kinds=["crawl"], limit=1)
    joined = [one for one in list_people(workspace) if one.active and one.has_password]
    situation = Situation(
        pairs=count_pairs(workspace),
        has_unmined_articles=has_unmined_articles(workspace),
        is_collecting=bool(list_jobs(workspace, kinds=COLLECTING, states=UNFINISHED, limit=1)),
        crawled_lately=any(job.created_at > now - 3600 * HOURS_BETWEEN_CRAWLS for job in crawls),
        search=_search_state(workspace),
        annotators=sum(one.role == "annotator" for one in joined),
        practised=any(one.practice for one in rounds),
        had_a_round=last is not None,
        is_labelling=has_labelling_left(workspace),
        # Writers may skip so much that a round never fills, so it is not waited for for ever.
        is_writing=any(
            one.writing
            and one.is_open
            and one.done < one.size
            and one.opened_at > now - AWAY_SECONDS
            for one in rounds
        ),
        can_write=last is not None
        and (_team_can_write(workspace, last) or not _is_member(call, last)),
        wrote_last=bool(worked) and worked[-1].writing,
        must_close=found is None and any(one.is_open and _is_member(call, one) for one in worked),
    )
    if found is None:
        return situation
    newest = next(iter(list_releases(workspace)), {})
    return replace(
        situation,
        forecast=found,
        to_settle=len(waiting_pairs(workspace, call.person.id if call.person else 0, "unsettled")),
        is_released=newest.get("final_labels") == found.corpus.labelled,
    )


def _search_state(workspace: Workspace) -> Any:
    """A search that failed or was cancelled is not pressed on the lead again."""
    jobs = list_jobs(workspace, kinds=["funnel"], limit=1)
    if jobs and not jobs[0].finished and search_stock(workspace).unused_paraphrases < FIRST_FINDS:
        return "warming_up"
    return "settled" if jobs or searched(workspace) else "not_started"


def _last_regular(rounds: list[Round]) -> Round | None:
    return next((one for one in reversed(rounds) if one.kind == "regular"), None)


def _members(workspace: Workspace, one: Round) -> list[str]:
    named = labels_by_member(workspace, one.id)
    return [
        person.name for person in list_people(workspace) if person.active and person.name in named
    ]


def _is_member(call: Call, one: Round) -> bool:
    return call.person is not None and call.person.name in labels_by_member(call.workspace, one.id)


def _team_can_write(workspace: Workspace, last: Round) -> bool:
    """Nobody labels their own pair, so a team needs one person more than a pair has labels."""
    return len(_members(workspace, last)) > last.labels_per_pair
