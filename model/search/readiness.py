"""Whether the search can run without a download, and whether the open rounds need it to."""

from dataclasses import dataclass
from functools import partial

from filelock import FileLock, Timeout
from sqlalchemy import func, select

from corpus.labelling.rounds import list_rounds
from corpus.records import Progress, no_progress
from corpus.reports.shortcuts import Cosines, no_cosines
from corpus.workspace import Workspace
from db.tables.pairs import pairs
from model.llm.settings import LlmSettings
from model.neural.cosines import cached_cosines, pair_cosines
from model.neural.downloads import is_downloaded
from model.neural.encoding import encoder_name
from model.search.findings import count_unused_finds, searched
from model.search.settings import SearchSettings

# Of the two default models together.
DOWNLOAD_MEGABYTES = 1100
# A round takes about a quarter of its pairs from the hard paraphrases, and should have a choice.
_FINDS_PER_WAITING_PAIR = 0.3


@dataclass(frozen=True)
class Readiness:
    searched: bool
    models_here: bool
    # Whether it goes on by itself. The lead agrees to that by starting the first search.
    automatic: bool


def search_readiness(workspace: Workspace) -> Readiness:
    settings, started = SearchSettings.load(workspace), searched(workspace)
    language_model = LlmSettings.load(workspace)
    # Its requests may cost money, so only a person starts a search that makes them.
    asks_server = language_model.is_on and language_model.in_search
    here = is_downloaded(encoder_name(settings.encoder))
    here = here and (asks_server or is_downloaded(settings.entailment_model))
    return Readiness(started, here, settings.automatic and started and here and not asks_server)


def available_cosines(
    workspace: Workspace | None, *, encode: bool, progress: Progress = no_progress
) -> Cosines:
    """Return a function for cosines that downloads nothing. Unless `encode`, it runs no model."""
    encoder = (SearchSettings.load(workspace) if workspace else SearchSettings()).encoder
    if not is_downloaded(encoder_name(encoder)):
        return no_cosines
    if encode:
        return partial(pair_cosines, encoder=encoder, progress=progress)
    return partial(cached_cosines, encoder=encoder)


def rounds_need_finds(workspace: Workspace) -> bool:
    """Say whether open rounds have more pairs to hand out than the unused finds can supply."""
    waiting = sum(
        one.size - one.queued + one.untouched
        for one in list_rounds(workspace, open_only=True)
        if one.kind == "regular" and one.strategy not in (None, "random")
    )
    return waiting > 0 and count_unused_finds(workspace) < _FINDS_PER_WAITING_PAIR * waiting


def newest_pair(workspace: Workspace) -> int:
    with workspace.read() as connection:
        return connection.scalar(select(func.max(pairs.c.id))) or 0


def search_lock(workspace: Workspace) -> FileLock:
    """Return the lock that a running search holds. Two at once would read the same pairs."""
    return FileLock(workspace.home / "search.lock")


def is_searching(workspace: Workspace) -> bool:
    try:
        with search_lock(workspace).acquire(blocking=False):
            return False
    except Timeout:
        return True
