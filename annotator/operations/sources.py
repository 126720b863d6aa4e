"""Removing a source: excluding an outlet, and taking an article down."""

from annotator.operations.base import AsJob, Call, Params, operation
from corpus.language import N_
from crawler.articles import removal


class ExcludeParams(Params):
    outlet: str
    excluded: bool


@operation(
    role="administrator",
    reveals_labels=False,
    # Articles that came while the outlet was out are mined when it is back.
    job=AsJob(N_("Exclude an outlet, or take it back"), then="mine"),
)
def exclude(call: Call, params: ExcludeParams) -> removal.Excluded:
    """Withhold the pairs that depend on an outlet or its subdomains, or give them back."""
    return removal.set_excluded(call.workspace, **dict(params), progress=call.progress)


class TakedownParams(Params):
    article: str


@operation(role="administrator", reveals_labels=False, job=AsJob(N_("Take an article down")))
def takedown(call: Call, params: TakedownParams) -> removal.TakenDown:
    """Erase an article and its sentences for good, and withhold the pairs that depend on it."""
    return removal.take_down(call.workspace, params.article, progress=call.progress)
